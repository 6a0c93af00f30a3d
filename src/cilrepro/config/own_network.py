"""Builds a method before its run, to find out what network and features it has.

The run itself reports any other mistake in the method, with its log.
"""

from contextlib import suppress
from copy import copy
from typing import Any, TypeVar

import torch
from torch import Tensor

from cilrepro.core import Method, Setup
from cilrepro.core.loading import load_method
from cilrepro.data.images import ImageFormat
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import UserError
from cilrepro.pretrained.source import BackboneSource
from cilrepro.training.building import build_method
from cilrepro.training.classifiers import ClassifierSettings
from cilrepro.training.features import predict_with_features
from cilrepro.training.hardware import Hardware
from cilrepro.weights.info import BackboneInfo

T = TypeVar("T")


def brings_own_network(
    method: str,
    settings: dict[str, Any],
    data: DatasetInfo,
    task_sizes: list[int],
    external: BackboneInfo | None = None,
) -> bool:
    """True if it is built, and predicts, without calling `setup.network` or reading `backbone`."""
    read: set[str] = set()

    class Watched(load_method(method)):  # type: ignore[misc]
        def __init__(self, settings: Method.Settings, setup: Setup) -> None:
            super().__init__(_noting(settings, read), _noting(setup, read))

    try:
        model = _build(Watched, settings, data, task_sizes, external)
    except Exception:
        return False
    with suppress(Exception), torch.random.fork_rng(devices=[]), torch.no_grad():
        model.predict(_blank_images(data))
    return not read & {"backbone", "external"}  # `setup.network` reads one of these


def check_features(
    method: str,
    settings: dict[str, Any],
    data: DatasetInfo,
    task_sizes: list[int],
    external: BackboneInfo | None = None,
) -> None:
    """Refuses a `classifier` for a method whose features cannot be found."""
    if ClassifierSettings.of(kind := load_method(method), settings).classifier == "own":
        return
    try:
        model = _build(kind, settings, data, task_sizes, external)
        with torch.random.fork_rng(devices=[]), torch.no_grad():
            predict_with_features(model, _blank_images(data))
    except UserError:
        raise
    except Exception:
        return


def check_backbone(
    method: str,
    settings: dict[str, Any],
    data: DatasetInfo,
    task_sizes: list[int],
    external: BackboneInfo,
) -> None:
    """Refuses a method that cannot be built on this timm model or file."""
    try:
        _build(load_method(method), settings, data, task_sizes, external)
    except UserError as error:
        raise UserError(f"{method} cannot use {external.name}. {error}") from None
    except Exception:
        return


def _build(
    kind: type[Method],
    settings: dict[str, Any],
    data: DatasetInfo,
    task_sizes: list[int],
    external: BackboneInfo | None,
) -> Method:
    pixels, cpu = ImageFormat((data.size, data.size, 3), data.size), Hardware(torch.device("cpu"))
    counts = [max(1, data.train_images // len(data.classes))] * sum(task_sizes)
    source = BackboneSource(external, pretrained=False) if external else None
    with torch.random.fork_rng(devices=[]):
        return build_method(kind, settings, 0, cpu, pixels, task_sizes, counts, source).eval()


def _blank_images(data: DatasetInfo) -> Tensor:
    return torch.zeros((2, data.size, data.size, 3), dtype=torch.uint8)


def _noting(value: T, read: set[str]) -> T:
    """A copy of `value` that adds the name of each attribute that is read to `read`."""

    class Noting(type(value)):  # type: ignore[misc]
        def __getattribute__(self, name: str) -> Any:
            read.add(name)
            return super().__getattribute__(name)

    object.__setattr__(value := copy(value), "__class__", Noting)
    return value
