"""Labelled images for training, held on the device or memory-mapped from disk."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from cilrepro.data.transforms.colour import strong_transform
from cilrepro.data.transforms.geometry import (
    CenterCrop,
    Identity,
    RandomCropFlip,
    RandomResizedCrop,
    Transform,
)
from cilrepro.datasets.memmap import MemmapImages


@dataclass(frozen=True)
class ImageFormat:
    """The shape of a set's images, and the transforms that suit them."""

    stored: tuple[int, ...] = (32, 32, 3)  # a training image; larger than `size` for ImageNet
    size: int = 32  # the side of a network's input
    shift: int = 4
    mirror: bool = True
    min_area: float = 0.0  # no resized crop keeps less, whatever a recipe asks for
    augment: bool = True  # False makes `weak` the same as `plain`
    # A mean and a deviation for our own backbones, in place of CIFAR-100's.
    normalisation: tuple[tuple[float, float, float], tuple[float, float, float]] | None = None

    @property
    def plain(self) -> Transform:
        """No augmentation."""
        return Identity() if self.stored[0] == self.size else CenterCrop(self.size)

    @property
    def weak(self) -> Transform:
        """The set's customary crop and flip."""
        if not self.augment:
            return self.plain
        if self.stored[0] == self.size:
            return RandomCropFlip(self.shift, self.mirror)
        return self.resized(0.08)

    @property
    def strong(self) -> Transform:
        """SimSiam's augmentation."""
        return self.strong_with(min_area=0.2)

    def strong_with(self, min_area: float) -> Transform:
        """SimSiam's augmentation, with another smallest crop. Small images are not blurred."""
        least = max(min_area, self.min_area)
        return strong_transform(self.size, least, self.mirror, blur=self.size > 64)

    def resized(self, min_area: float, pad: int = 0) -> Transform:
        return RandomResizedCrop(self.size, max(min_area, self.min_area), self.mirror, pad)


@dataclass(frozen=True)
class MemmapRows:
    """Some rows of a memory-mapped file. Indexing reads them and moves them to the device."""

    file: MemmapImages
    rows: np.ndarray
    device: torch.device

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.rows), *self.file.shape[1:])

    def on_host(self, index: Tensor | slice) -> Tensor:
        index = index.cpu().numpy() if isinstance(index, Tensor) else index  # type: ignore[assignment]
        return torch.from_numpy(self.file[self.rows[index]])

    def __getitem__(self, index: Tensor | slice) -> Tensor:
        return self.on_host(index).to(self.device)


@dataclass(frozen=True)
class Images:
    """Images and labels, read only when a batch is drawn, so an earlier phase may fill them."""

    images: Tensor | MemmapRows  # uint8, (count, height, width, 3)
    labels: Tensor
    transform: Transform  # the augmentation that suits them
    plain: Transform = Identity()
    rest: "Images | None" = None  # further rows, which follow these

    def __len__(self) -> int:
        return len(self.labels) + len(self.rest or ())

    def __add__(self, other: "Images") -> "Images":
        """The union, without a copy."""
        return replace(self, rest=self.rest + other if self.rest else other)

    def read(self, rows: Tensor, fetched: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Unaugmented images and labels. `fetched` has the images that were read ahead."""
        count = len(self.labels)
        own = rows.clamp(max=count - 1) if self.rest else rows
        labels = self.labels.index_select(0, own)
        if isinstance(self.images, Tensor):
            images = self.images.index_select(0, own)
        else:
            images = self.images[own] if fetched is None else fetched
        if not self.rest:
            return images, labels
        later_images, later_labels = self.rest.read((rows - count).clamp(min=0))
        later = rows >= count
        return (
            torch.where(later[:, None, None, None], later_images, images),
            torch.where(later, later_labels, labels),
        )
