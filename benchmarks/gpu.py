"""Runs the GPU tests, then times MITM on resnet18 at batch 32. Writes both into a folder."""

import argparse
import json
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from time import perf_counter

import torch
from loops import load_images, plain_steps, runner_steps

from cilrepro.core import Setup
from cilrepro.data.tasks import class_counts, image_format, select
from cilrepro.datasets.images import ImageSet
from cilrepro.evaluation.evaluator import Evaluator
from cilrepro.models.norms import fold_batch_norm
from cilrepro.training import cuda_graphs
from cilrepro.training.cuda_streams import interleave
from cilrepro.training.hardware import Hardware, NumericSettings, find_device

WARM_UP = cuda_graphs.WARM_UP * 157 + 20  # an epoch has one short batch, with a graph of its own


def rate(steps: Iterator[object], warm_up: int, timed: int) -> float:
    def seconds_after(count: int) -> float:
        deque(islice(steps, count), maxlen=0)
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        return perf_counter()

    start = seconds_after(warm_up)
    return timed / (seconds_after(timed) - start)


def training(data: ImageSet, hardware: Hardware, runs: int) -> float:
    """Steps a second, summed over the runs."""
    each = [runner_steps("mitm", data, hardware, runs) for _ in range(runs)]
    warm_up, timed = (WARM_UP, 600) if hardware.capture else (20, 100)
    return rate(interleave(each, hardware.device, runs), warm_up * runs, timed)


def evaluation(data: ImageSet, hardware: Hardware, backbone: str = "resnet18") -> float:
    """Test images a second, as in a run: at its precision, folding batch norm for each pass."""
    hardware.tune(numerics := NumericSettings())
    classes = list(range(len(data.classes)))
    setup = Setup([len(classes)], backbone, seed=0, bf16=hardware.bf16(numerics))
    network = hardware.place(setup.network().eval())
    test = select(data.test, classes, 0, image_format(data), hardware.device)
    evaluator = Evaluator(test, class_counts(data.test, classes), [len(classes)])

    def passes() -> Iterator[object]:
        while True:
            with nullcontext() if hardware.compile else fold_batch_norm(network):
                correct = evaluator.correct(lambda x: network(x).logits, 1)
            yield correct

    return len(data.test.labels) * rate(passes(), 3, 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--data", help="CIFAR-100's path; default: noise of the same shape")
    options = parser.parse_args()
    device = find_device("cuda")
    options.out.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "pytest", "-qn12", "--tb=short", "-m", "gpu"]
    tests = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    (options.out / "tests.txt").write_text(tests.stdout)
    print(tests.stdout[-9000:], flush=True)

    data = load_images(options.data)
    results: dict[str, object] = {"device": Hardware(device).name, "torch": torch.__version__}

    def report(name: str, value: float) -> None:
        results[name] = round(value, 1)
        print(f"{name}: {value:.1f}", flush=True)
        (options.out / "speed.json").write_text(json.dumps(results, indent=2))

    torch.backends.cudnn.benchmark = True
    report("steps/s, plain loop", rate(plain_steps("mitm", data, device), 160, 150))
    report("steps/s, runner, eager", training(data, Hardware(device, capture=False), 1))
    for label, compile in (("captured", False), ("captured and compiled", True)):
        hardware = Hardware(device, compile=compile)
        for runs in (1, 4):
            report(f"steps/s, runner, {label}, {runs} at a time", training(data, hardware, runs))
        report(
            "test images/s, compiled" if compile else "test images/s", evaluation(data, hardware)
        )
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
