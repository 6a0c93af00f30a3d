"""Batch norm between its two usual modes."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import nn


def norms(module: nn.Module) -> list[nn.BatchNorm2d]:
    return [layer for layer in module.modules() if isinstance(layer, nn.BatchNorm2d)]


@contextmanager
def quiet(module: nn.Module) -> Iterator[None]:
    """Normalises by each batch's own statistics, and leaves the running ones as they are."""
    modes = {layer: layer.training for layer in norms(module)}
    for layer in modes:
        layer.training, layer.track_running_stats = True, False
    try:
        yield
    finally:
        for layer, training in modes.items():
            layer.training, layer.track_running_stats = training, True
