"""Counts the test images that a method classifies correctly, without a trace in the method."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from cilrepro.sources.images import Split

# Pixels in one batch. A CPU is fastest while the activations fit its caches.
_CPU_PIXELS, _GPU_PIXELS = 250 * 32 * 32, 1000 * 32 * 32


class Scorer:
    """The test images, sorted by class and resident on the device."""

    def __init__(self, test: Split, task_sizes: list[int], device: torch.device) -> None:
        self._classes = list(accumulate(task_sizes))
        self._ends: list[int] = np.searchsorted(test.labels, self._classes).tolist()
        self.totals: list[int] = np.diff(self._ends, prepend=0).tolist()
        self._images = torch.from_numpy(test.images).to(device)
        self._labels = torch.from_numpy(test.labels).to(device)
        pixels = _GPU_PIXELS if device.type == "cuda" else _CPU_PIXELS
        self._batch = max(1, pixels // test.images[0, ..., 0].size)

    @torch.no_grad()
    def correct(self, predict: Callable[[Tensor], Tensor], tasks: int) -> Tensor:
        """The count for each of the first `tasks` tasks, left on the device.

        A prediction is the best of all classes of those tasks: the task is not given away.
        """
        classes, end = self._classes[tasks - 1], self._ends[tasks - 1]
        batches = self._images[:end].split(self._batch)
        guesses = torch.cat([predict(images)[:, :classes].argmax(dim=1) for images in batches])
        hits = guesses == self._labels[:end]
        return torch.stack([task.sum() for task in hits.split(self.totals[:tasks])])
