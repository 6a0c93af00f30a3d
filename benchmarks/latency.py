"""Times one image through a run's model, and through its ONNX file. Arguments: RUN FILE.onnx."""

import sys
from statistics import median
from timeit import repeat

import numpy as np
import onnxruntime
import torch

from cilrepro.api import load_run

run, file = sys.argv[1:]
model, session = load_run(run).load_model(), onnxruntime.InferenceSession(file)
image = np.random.default_rng(0).integers(256, size=(1, model.size, model.size, 3), dtype=np.uint8)
calls = {
    "predict": torch.no_grad()(lambda: model.scored(torch.from_numpy(image))),
    "ONNX Runtime": lambda: session.run(None, {"images": image}),
}
for name, call in calls.items():
    print(f"{name}: {1000 * median(repeat(call, number=1, repeat=40)):.1f} ms")
