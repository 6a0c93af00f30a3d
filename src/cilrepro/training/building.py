"""Builds a method: to train it, to load a stored model into it, or to look at it."""

from collections.abc import Sequence
from typing import Any

from cilrepro.core import Method, OnlineSettings, Setup
from cilrepro.data.images import ImageFormat, Images
from cilrepro.pretrained.source import BackboneSource
from cilrepro.training.hardware import Hardware, NumericSettings


def build_method(
    kind: type[Method],
    settings: dict[str, Any],
    seed: int,
    hardware: Hardware,
    pixels: ImageFormat,
    task_sizes: list[int],
    class_counts: Sequence[int],
    external: BackboneSource | None = None,
    auxiliary: Images | None = None,
) -> Method:
    """`settings` are all of a run's. The method gets its own, and is placed on the device."""
    own = kind.Settings.pick(settings)
    setup = Setup(
        task_sizes=task_sizes if kind.incremental else [sum(task_sizes)],
        backbone=own.backbone,
        seed=seed,
        bf16=hardware.bf16(NumericSettings.pick(settings)),
        pixels=own.pixels(pixels) if isinstance(own, OnlineSettings) else pixels,
        class_counts=class_counts,
        auxiliary=auxiliary,
        external=external,
    )
    return hardware.place(kind(own, setup))
