"""Cuts an image set into a sequence of tasks with disjoint classes."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from cilrepro.data.augment import CropFlip, View
from cilrepro.errors import UserError
from cilrepro.settings import Frozen
from cilrepro.sources.images import ImageSet


class Sequencing(Frozen):
    tasks: PositiveInt = 10
    """Number of tasks. Where the classes do not divide, earlier tasks get one more."""
    classes: PositiveInt | None = None
    """Use only the first N classes."""
    first_task: PositiveInt | None = None
    """Classes in the first task, for a warm start. `tasks` counts that task too."""

    def sizes(self, available: int) -> list[int]:
        """The number of classes in each task."""
        classes = self.classes or available
        if classes > available:
            raise UserError(f"classes is {classes}, but the data has only {available}.")
        first = [self.first_task] if self.first_task else []
        left, tasks = classes - sum(first), self.tasks - len(first)
        if left < tasks or (left and not tasks):
            start = f" with {self.first_task} in the first" if first else ""
            raise UserError(
                f"{classes} classes cannot be cut into {self.tasks} tasks{start}. "
                "Every task needs a class, and every class a task: change tasks or first_task."
            )
        return first + [left // tasks + (task < left % tasks) for task in range(tasks)]


@dataclass(frozen=True)
class Images:
    """Labelled images on the device, with the augmentation that suits them."""

    images: Tensor  # uint8, (count, height, width, 3)
    labels: Tensor
    view: View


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


def class_ranges(sizes: list[int]) -> list[slice]:
    return [slice(stop - size, stop) for size, stop in zip(sizes, accumulate(sizes), strict=True)]


def make_tasks(data: ImageSet, sizes: list[int], device: torch.device) -> list[Task]:
    """Moves the training images, which are sorted by class, to the device."""
    view = CropFlip(data.shift, data.mirror)
    tasks = []
    for index, new in enumerate(class_ranges(sizes)):
        start, stop = np.searchsorted(data.train.labels, [new.start, new.stop])
        images, labels = (
            torch.from_numpy(array[start:stop]).to(device)
            for array in (data.train.images, data.train.labels)
        )
        tasks.append(Task(index, Images(images, labels, view), new))
    return tasks
