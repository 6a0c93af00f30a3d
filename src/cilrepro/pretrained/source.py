"""Builds a timm model or a user's own backbone, with its weights or for stored ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from cilrepro.data.seeding import seeded
from cilrepro.errors import UserError, describe_exception
from cilrepro.files import digest
from cilrepro.models.tensor_hash import tensor_hash
from cilrepro.pretrained.external import ExternalBackbone, timm_backbone
from cilrepro.syntax import local_modules, parse
from cilrepro.user_files import import_user_file
from cilrepro.weights.info import BackboneInfo
from cilrepro.weights.places import recall
from cilrepro.weights.timm_files import weights_file

_CONSTANTS = {"INPUT_SIZE": "size", "MEAN": "mean", "STD": "std", "INTERPOLATION": "interpolation"}
_CONSTANTS |= {"CROP_PCT": "crop_pct"}


@dataclass(frozen=True)
class BackboneSource:
    info: BackboneInfo
    pretrained: bool = True  # False where a stored model's weights will be loaded into it
    file: Path | None = None  # a copy of a user's file, which serves when not `pretrained`
    feature_cache: Path | None = None  # the folder for frozen networks' features

    def locate(self) -> Path:
        """The weights or the user's file, downloaded if need be. Raises if they have changed."""
        return weights_file(self.info) if self.info.code is None else _unchanged_file(self.info)

    def build(self, size: int) -> ExternalBackbone:
        """`size` is the side of the run's images."""
        info = self.info
        if info.code is None:
            return timm_backbone(info, self.locate() if self.pretrained else None)
        file = self.locate() if self.pretrained else self.file or recall(info)
        model = _call_build(file, self.pretrained)
        return ExternalBackbone(model, _feature_dim(model, file, info.size or size), info)


def describe_file(file: Path) -> BackboneInfo:
    """A file whose weights are random is hashed with those of one fixed seed."""
    with seeded("backbone"):
        module = import_user_file(file)
        weights = tensor_hash(_call_build(file, pretrained=True).state_dict())
    facts: dict[str, Any] = {"name": file.name, "weights": weights, "code": code_of(file)}
    facts |= {key: vars(module)[name] for name, key in _CONSTANTS.items() if name in vars(module)}
    return BackboneInfo.parse(facts, f"the constants of {file}")


def loads_weights(file: Path) -> bool:
    """Whether most of the weights that a user's file gives are the same under any seed."""
    states = []
    for seed in range(2):
        with seeded("backbone", seed):
            states.append(list(_call_build(file, pretrained=True).parameters()))
    varied = [(a, b) for a, b in zip(*states, strict=True) if a.min() < a.max()]
    return sum(a.numel() if torch.equal(a, b) else -a.numel() for a, b in varied) > 0


def code_of(file: Path) -> str:
    files = local_modules(file)
    return digest({name: parse(each.read_bytes()).hash for name, each in files.items()})


def _unchanged_file(info: BackboneInfo) -> Path:
    file = recall(info)
    if code_of(file) != info.code or describe_file(file).weights != info.weights:
        raise UserError(
            f"{file}, or the weights that it gives, changed after this run was planned.\n"
            "Repeat the command. If it draws random numbers, it must take them from torch."
        )
    return file


def _call_build(file: Path, pretrained: bool) -> nn.Module:
    example = "It needs `def build(pretrained):`, which returns a torch.nn.Module."
    with torch.random.fork_rng(devices=[]):  # only the first import runs it
        build = getattr(import_user_file(file), "build", None)
    if not callable(build):
        raise UserError(f"The backbone's file {file} has no function build. {example}")
    try:
        model = build(pretrained=pretrained)
    except Exception as error:
        raise UserError(f"{file} cannot build it. {describe_exception(error, str(file))}") from None
    if not isinstance(model, nn.Module):
        raise UserError(f"In {file}: build returns a {type(model).__name__}. {example}")
    return model


def _feature_dim(model: nn.Module, file: Path, size: int) -> int:
    rule = f"It must map images of shape (2, 3, {size}, {size}) to features of shape (2, width)."
    try:
        with torch.no_grad():
            features = model.eval()(torch.zeros(2, size, size, 3).permute(0, 3, 1, 2))
    except Exception as error:
        problem = describe_exception(error, str(file))
        raise UserError(f"The backbone of {file} fails. {problem}\n{rule}") from None
    if not isinstance(features, Tensor) or features.dim() != 2 or len(features) != 2:
        found = tuple(features.shape) if isinstance(features, Tensor) else type(features).__name__
        raise UserError(f"The backbone of {file} returns {found}. {rule}")
    return features.shape[1]
