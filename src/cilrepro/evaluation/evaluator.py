"""Counts the test images that a method classifies correctly. It changes no state."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import pad

from cilrepro.data.images import Images
from cilrepro.data.tasks import class_ranges

# Pixels in one batch. A CPU is fastest while the activations fit its caches.
_CPU_PIXELS, _GPU_PIXELS = 250 * 32 * 32, 1000 * 32 * 32
_SHAPES = 8  # the sizes that a batch of `judge` can have


def batch_size(pixels: int, cuda: bool) -> int:
    """For images of so many pixels."""
    return max(32, (_GPU_PIXELS if cuda else _CPU_PIXELS) // pixels)


class Evaluator:
    def __init__(
        self,
        test: Images,
        class_counts: list[int],
        task_sizes: list[int],
        totals: list[int] | None = None,
        dropped: Sequence[int] = (),
    ) -> None:
        """`test` is sorted by task. `totals` has each task's images, in place of `class_counts`."""
        self._test, self._tasks = test, class_ranges(task_sizes)
        self._dropped = torch.tensor(dropped, dtype=torch.int64, device=test.labels.device)
        self.totals = totals or [sum(class_counts[classes]) for classes in self._tasks]
        self._batch = batch_size(test.images.shape[1] * test.images.shape[2], test.labels.is_cuda)

    @torch.no_grad()
    def correct(self, predict: Callable[[Tensor], Tensor], tasks: int) -> Tensor:
        """The count for each of the first `tasks` tasks, left on the device.

        A prediction is the best of all classes of those tasks: the task is not given away.
        `predict` may stack several classifiers' scores. The result then has a row for each.
        """
        classes, end = self._tasks[tasks - 1].stop, sum(self.totals[:tasks])
        starts = range(0, end, self._batch)
        batches = (self._test.images[start : min(start + self._batch, end)] for start in starts)
        guesses = [self._kept(predict(images))[..., :classes].argmax(dim=-1) for images in batches]
        hits = torch.cat(guesses, dim=-1) == self._test.labels[:end]
        by_task = hits.split(self.totals[:tasks], dim=-1)
        return torch.stack([task.sum(dim=-1) for task in by_task], dim=-1)

    @torch.no_grad()
    def judge(
        self, predict: Callable[[Tensor], Tensor], tasks: int, rows: Tensor
    ) -> tuple[Tensor, Tensor]:
        """On the host: whether each of `rows` is right, and its label's lead over all others.

        It waits for the device once. cuDNN tunes its kernels anew for each shape, so the last
        batch is filled up to one of a few sizes.
        """
        count, device = len(rows), self._test.labels.device
        left = (count - 1) % self._batch + 1
        sizes = (self._batch * part // _SHAPES for part in range(1, _SHAPES + 1))
        rows = pad(rows, (0, next(size for size in sizes if size >= left) - left))
        if device.type == "cuda":  # a copy from pageable memory would wait too
            rows = rows.pin_memory().to(device, non_blocking=True)
        scores = torch.cat([predict(self._test.images[part]) for part in rows.split(self._batch)])
        scores, labels = (
            self._kept(scores)[:, : self._tasks[tasks - 1].stop],
            self._test.labels[rows, None],
        )
        rival = scores.scatter(1, labels, -torch.inf).amax(dim=1)
        margins = scores.gather(1, labels)[:, 0] - rival
        hits = scores.argmax(dim=1) == labels[:, 0]
        hits, margins = torch.stack([hits.float(), margins.float()]).cpu()[:, :count]
        return hits.bool(), margins

    def _kept(self, scores: Tensor) -> Tensor:
        return scores.index_fill(-1, self._dropped, -torch.inf) if len(self._dropped) else scores
