"""Augmentation of whole batches on the device, with a separate random choice for each image."""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad


class View(Protocol):
    """An augmentation, split so that a training step itself draws no random number."""

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """The random choices for `count` images, one row each, made on the host."""

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        """Applies them. Images are (count, height, width, 3), with values from 0 to 255."""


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
