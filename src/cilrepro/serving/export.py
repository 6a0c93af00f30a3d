"""Writes a model as one ONNX file, and holds that file to the model's own answers."""

import json
import logging
import warnings
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn.functional import interpolate

from cilrepro.config.prepared import find_prepared
from cilrepro.datasets.scaling import WIDE
from cilrepro.errors import Failed, UserError
from cilrepro.files import write_atomic
from cilrepro.models.network import Network
from cilrepro.serving.classifier import NO_SCORE, Classifier
from cilrepro.training.task_sequence import task_splits

_TOLERANCE, _TRIED = 0.01, 8  # of a score; and the images of each kind that the check runs
_MOST_BYTES = 2**31 - 2**20  # that ONNX puts into one file


class _Exported(nn.Module):
    def __init__(self, model: Classifier) -> None:
        super().__init__()
        self.model = model

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        outputs, scores, _ = self.model.scored(images)
        index = outputs.argmax(dim=1)
        return index, scores.gather(1, index[:, None])[:, 0]


def export(model: Classifier, out: Path) -> None:
    """`model` is in fp32 on the CPU, and is not used afterwards. Nothing is written on failure."""
    if not all(map(find_spec, ("onnx", "onnxscript", "onnxruntime"))):
        raise UserError(
            "export needs the extra 'onnx'. In cilrepro's folder: pip install '.[onnx]'"
        )
    _check_target(out)
    if model.score_state is None:
        raise UserError(f"{NO_SCORE}\nTrain it again, or export it where its images are.")
    images = _trial_images(model)
    with torch.no_grad():
        outputs, scores, _ = model.scored(images)
    for network in (each for each in model.modules() if isinstance(each, Network)):
        if (
            network.scaling
            and (info := model.spec.backbone)
            and info.size
            and info.size != model.size
        ):
            network.scaling = partial(_resized, _weights(model.size, info.size, info.interpolation))
    content = _convert(model, images[:2])
    _check_answers(content, images.numpy(), outputs, scores)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(out, content)


def _check_target(out: Path) -> None:
    if out.suffix != ".onnx" or out.is_dir():
        raise UserError(f"{out} is not the name of an ONNX file. Give one, as in --out model.onnx.")


def _convert(model: Classifier, example: Tensor) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            program = torch.onnx.export(
                _Exported(model).eval(),
                (example,),
                input_names=["images"],
                output_names=["index", "score"],
                dynamic_shapes={"images": {0: "count"}},
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise Failed(
            f"torch cannot export the predict of {model.spec.method}: {cause}\nIt must not branch "
            "on a tensor's values, and must count a batch by its shape and not by len()."
        ) from None
    assert program
    graph = program.model.graph
    if (
        sum(each.const_value.nbytes for each in graph.initializers.values() if each.const_value)
        > _MOST_BYTES
    ):
        raise UserError("The model is larger than the 2 GB that one ONNX file can hold.")
    parts: list[Any] = [*graph.all_nodes(), *graph.inputs, *graph.initializers.values(), graph]
    for part in parts:
        part.metadata_props.clear()  # stack traces, with this machine's paths
    for value in (value for node in graph.all_nodes() for value in node.outputs):
        if value.name in ("index", "score") and not value.is_graph_output():
            value.name += " inside"  # torch names a value after its operation
    scaling = model.spec.data.scaling
    facts = {
        "classes": model.classes,
        "size": model.size,
        **scaling.model_dump(exclude={"crop_wide"}),
    }
    facts["resample"] = Image.Resampling[scaling.interpolation.upper()].value  # Pillow's number
    facts["wide"] = 1e9 if scaling.crop_wide else WIDE
    if short_side := model.spec.data.short_side:
        facts["crop_pct"] = scaling.crop_pct * model.size / short_side
    program.model.metadata_props.update({key: json.dumps(value) for key, value in facts.items()})
    return program.model_proto.SerializeToString()


def _weights(side: int, size: int, mode: str) -> Tensor:
    """Pillow's scaling of one axis, as a matrix, which every runtime computes alike."""
    return interpolate(torch.eye(side)[None, None], (side, size), mode=mode, antialias=True)[0, 0]


def _resized(weights: Tensor, images: Tensor) -> Tensor:
    x = images.permute(0, 3, 1, 2).float()
    for _ in ("rows", "columns"):
        x = ((x @ weights).clamp(0, 255) + 0.5).floor().transpose(2, 3)
    return x.permute(0, 2, 3, 1)


def _trial_images(model: Classifier) -> Tensor:
    """Smooth random pictures, and some of the run's test images if they are at hand."""
    coarse = 255 * torch.rand(_TRIED, 3, 4, 4, generator=torch.Generator().manual_seed(0))
    images = [interpolate(coarse, model.size, mode="bilinear").permute(0, 2, 3, 1).byte()]
    places = find_prepared((data for data, _ in model.spec.task_images()), model.run.path)
    for tests in list(filter(None, task_splits(model.spec, places, "test")))[-2:]:
        images.append(tests.images[:: -(-len(tests) // _TRIED)])
    return torch.cat(images).contiguous()


def _check_answers(content: bytes, images: np.ndarray, outputs: Tensor, scores: Tensor) -> None:
    """Where two classes tie but for rounding, either is right."""
    import onnxruntime

    try:
        session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])
        parts = [session.run(None, {"images": part}) for part in (images[:1], images[1:])]
    except Exception as error:  # its errors share no base class
        raise Failed(f"ONNX Runtime cannot run the exported model: {error}") from None
    index, score = (torch.from_numpy(np.concatenate(each)) for each in zip(*parts, strict=True))
    behind = outputs.amax(dim=1) - outputs.gather(1, index[:, None])[:, 0]
    same = behind <= 1e-3 * (outputs.amax(dim=1) - outputs.amin(dim=1))
    same &= (score - scores.amax(dim=1)).abs() <= _TOLERANCE
    if not same.all():
        raise Failed(
            f"The exported model answers {int((~same).sum())} of {len(same)} images otherwise than "
            "`predict` does, so no file was written."
        )
