"""Cuts an image set into a sequence of tasks with disjoint classes."""

from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import torch
from torch.nn.functional import interpolate

from cilrepro.data.images import ImageFormat, Images, MemmapRows
from cilrepro.data.transforms.geometry import Transform
from cilrepro.datasets.images import ImageSet, Split


@dataclass(frozen=True)
class Task:
    """All that a method may see while it learns one task."""

    index: int  # from 0
    train: Images
    new: slice  # this task's classes, as columns of the logits

    @property
    def old(self) -> slice:
        return slice(0, self.new.start)

    @property
    def seen(self) -> slice:
        return slice(0, self.new.stop)

    def augmented_by(self, transform: Transform) -> "Task":
        return replace(self, train=replace(self.train, transform=transform))


def class_ranges(sizes: list[int]) -> list[slice]:
    return [slice(stop - size, stop) for size, stop in zip(sizes, accumulate(sizes), strict=True)]


def image_format(data: ImageSet) -> ImageFormat:
    stored = tuple(data.train.images.shape[1:])
    return ImageFormat(stored, data.size, data.shift, data.mirror, data.min_area)


def class_counts(split: Split, classes: list[int]) -> list[int]:
    return np.bincount(split.labels, minlength=max(classes, default=0) + 1)[classes].tolist()


def select(
    split: Split, classes: list[int], first: int, pixels: ImageFormat, device: torch.device
) -> Images:
    """The images of `classes`, in that order and renumbered from `first`.

    They move to the device, unless the set is memory-mapped.
    """
    rows = np.concatenate([np.flatnonzero(split.labels == label) for label in classes or [-1]])
    labels = first + np.repeat(np.arange(len(classes)), class_counts(split, classes))
    images = (
        torch.from_numpy(split.images[rows]).to(device)
        if isinstance(split.images, np.ndarray)
        else MemmapRows(split.images, rows, device)
    )
    return Images(images, torch.from_numpy(labels).to(device), pixels.weak, pixels.plain)


def make_tasks(
    data: ImageSet, order: list[int], sizes: list[int], device: torch.device
) -> list[Task]:
    return [
        Task(index, select(data.train, order[new], new.start, image_format(data), device), new)
        for index, new in enumerate(class_ranges(sizes))
    ]


def unlabelled(data: ImageSet, pixels: ImageFormat, device: torch.device) -> Images:
    """Another set's training images, resized to `pixels`. Every label is -1."""
    source = data.train.images
    images = torch.empty((len(source), *pixels.stored), dtype=torch.uint8, device=device)
    for start in range(0, len(source), 256):
        chunk = torch.from_numpy(source[start : start + 256]).permute(0, 3, 1, 2)
        resized = interpolate(chunk, pixels.stored[:2], mode="bilinear", antialias=True)
        images[start : start + 256] = resized.permute(0, 2, 3, 1)
    return Images(images, torch.full((len(source),), -1, device=device), pixels.weak, pixels.plain)
