"""Augmentation of whole batches on the device, with a separate random choice for each image."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad

ASPECTS = (3 / 4, 4 / 3)
ATTEMPTS = 10  # boxes tried for each image before the central one is taken, as in torchvision


class View(Protocol):
    """An augmentation, split so that a training step itself draws no random number."""

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """The random choices for `count` images, one row each, made on the host."""

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        """Applies them. Images are (count, height, width, 3), uint8 or float32, from 0 to 255.

        A call leaves its input as it was, and can be captured in a CUDA graph.
        """


@dataclass(frozen=True)
class Unchanged:
    """No augmentation, for tensors of any shape."""

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """No columns."""
        return torch.zeros(count, 0)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        return images


@dataclass(frozen=True)
class CentreCrop:
    """Keeps the central square."""

    size: int

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """No columns."""
        return torch.zeros(count, 0)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        _, height, width, _ = images.shape
        if not 0 < self.size <= min(height, width):
            raise ValueError(f"cannot crop {self.size} pixels from images of {height}×{width}")
        top, left = round((height - self.size) / 2), round((width - self.size) / 2)
        return images[:, top : top + self.size, left : left + self.size]


@dataclass(frozen=True)
class CropFlip:
    """Pads with zeros, crops back to size at a random place, and flips half of the images."""

    shift: int
    mirror: bool

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """Columns: top, left, flipped."""
        corners = torch.randint(2 * self.shift + 1, (count, 2), generator=generator)
        flips = torch.randint(2 if self.mirror else 1, (count, 1), generator=generator)
        return torch.cat([corners, flips], dim=1)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        count, height, width, _ = images.shape
        top, left, flipped = choices.unbind(dim=1)
        padded = pad(images, (0, 0, *[self.shift] * 4))
        windows = padded.unfold(1, height, 1).unfold(2, width, 1).movedim(3, -1)
        crops = windows[torch.arange(count, device=images.device), top, left]
        if self.mirror:
            return torch.where(flipped.bool()[:, None, None, None], crops.flip(2), crops)
        return crops


@dataclass(frozen=True)
class ResizedCrop:
    """Pads with zeros, resizes a random box to a square, and flips half of the images."""

    size: int
    min_area: float  # as a share of the padded image
    mirror: bool
    pad: int = 0

    def __post_init__(self) -> None:
        check_range("size", self.size, 1, math.inf)
        check_range("min_area", self.min_area, 0, 1)
        check_range("pad", self.pad, 0, math.inf)

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """Columns: flipped, top and left as shares, each attempt's height, each one's width.

        The sides are those for an image of unit area, since its size is not known here.
        """
        flips = chance(0.5 if self.mirror else 0, count, generator)
        corners = uniform(0, 1, (count, 2), generator)
        areas = uniform(self.min_area, 1, (count, ATTEMPTS), generator)
        low, high = map(math.log, ASPECTS)
        aspects = uniform(low, high, (count, ATTEMPTS), generator).exp()
        return torch.cat([flips, corners, (areas / aspects).sqrt(), (areas * aspects).sqrt()], 1)

    def boxes(self, choices: Tensor, height: int, width: int) -> tuple[Tensor, ...]:
        """Top, left, height and width of the first box that fits a padded image of this size."""
        sides = (choices[:, 3:] * math.sqrt(height * width)).round()
        heights, widths = sides.chunk(2, dim=1)
        fits = (heights <= height) & (widths <= width) & (heights * widths > 0)
        found, first = fits.max(dim=1, keepdim=True)
        tall = heights.gather(1, first).where(found, min(height, round(width / ASPECTS[0])))
        wide = widths.gather(1, first).where(found, min(width, round(height * ASPECTS[1])))
        top = (choices[:, 1:2] * (height - tall + 1)).where(found, (height - tall) / 2)
        left = (choices[:, 2:3] * (width - wide + 1)).where(found, (width - wide) / 2)
        return top.floor(), left.floor(), tall, wide

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        height, width = (side + 2 * self.pad for side in images.shape[1:3])
        top, left, tall, wide = self.boxes(choices, height, width)
        centres = (torch.arange(self.size, device=images.device) + 0.5) / self.size
        flipped = centres.flip(0).where(choices[:, :1] > 0, centres)
        rows = self._weights(centres, top, tall, height)
        columns = self._weights(flipped, left, wide, width)
        return from_planes(resample(to_planes(images), rows, columns))

    def _weights(self, centres: Tensor, start: Tensor, length: Tensor, side: int) -> Tensor:
        """Bilinear weights along one axis, (count, size, unpadded side), wider when shrinking."""
        pixels = torch.arange(side, device=centres.device) + 0.5 - start
        inside = ((pixels > 0) & (pixels < length)).float()
        reach = (length / self.size).clamp(min=1)
        distances = (pixels[:, None] - (centres * length)[:, :, None]).abs_()
        weights = (reach[:, None] - distances).clamp_(min=0).mul_(inside[:, None])
        return weights[:, :, self.pad : side - self.pad] / weights.sum(dim=2, keepdim=True)


@dataclass(frozen=True)
class Chain:
    """Applies several views, one after another."""

    views: tuple[View, ...]
    _samples: tuple[Tensor, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        # Choices for no image show each view's number of columns and their type.
        samples = tuple(view.choose(0, torch.Generator()) for view in self.views)
        object.__setattr__(self, "_samples", samples)

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """The views' columns side by side, as float32, which is exact for integers to 2^24."""
        parts = [view.choose(count, generator).float() for view in self.views]
        return torch.cat([torch.zeros(count, 0), *parts], dim=1)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        parts = choices.split([sample.shape[1] for sample in self._samples], dim=1)
        for view, part, sample in zip(self.views, parts, self._samples, strict=True):
            images = view(images, part.to(sample.dtype))
        return images.contiguous()


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Refuses a view's setting that lies outside its range."""
    if not low <= value <= high:
        raise ValueError(f"{name} is {value}, but must be from {low} to {high}")


def uniform(low: float, high: float, shape: tuple[int, int], generator: torch.Generator) -> Tensor:
    """Uniform draws between two bounds."""
    return torch.empty(shape).uniform_(low, high, generator=generator)


def chance(p: float, count: int, generator: torch.Generator) -> Tensor:
    """A column of ones with probability `p`, and zeros otherwise."""
    return (torch.rand(count, 1, generator=generator) < p).float()


def to_planes(images: Tensor) -> Tensor:
    """Contiguous float32 (count, 3, height, width), the layout in which colour work is fastest."""
    planes = images.permute(0, 3, 1, 2)
    return planes.to(torch.float32, memory_format=torch.contiguous_format).contiguous()


def from_planes(planes: Tensor) -> Tensor:
    """Channels last again, without a copy: the next view of a chain gets its planes for free."""
    return planes.permute(0, 2, 3, 1)


def resample(planes: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """Averages rows and columns, by weights (count, new side, old side) for each image."""
    count, channels, height, _ = planes.shape
    kind = planes.device.type
    with nullcontext() if planes.is_meta else torch.autocast(kind, enabled=False):
        narrow = planes.flatten(1, 2) @ columns.mT
        averaged = rows[:, None] @ narrow.view(count, channels, height, columns.shape[1])
    return averaged.clamp_(0, 255)


def can_select(images: Tensor) -> bool:
    """Whether shapes may depend on values, which on an accelerator would prevent capture."""
    return images.is_cpu


def update(planes: Tensor, chosen: Tensor, change: Callable[..., Tensor], *rows: Tensor) -> None:
    """Overwrites the chosen images with `change(planes, *rows)`. The CPU skips the others."""
    if not can_select(planes):
        planes.copy_(change(planes, *rows).where(chosen[:, None, None, None], planes))
    elif len(index := chosen.nonzero()[:, 0]):
        changed = change(*(tensor.index_select(0, index) for tensor in (planes, *rows)))
        planes.index_copy_(0, index, changed.expand(-1, *planes.shape[1:]))
