"""Batches without a DataLoader: an epoch is planned on the host and read on the device."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

import torch
from torch import Tensor

from cilrepro.data.augment import View
from cilrepro.data.streams import stream
from cilrepro.data.tasks import Images


@dataclass(frozen=True)
class Draw:
    """Where the images of a step come from."""

    source: Images
    size: int | None = None  # None: the schedule's batch size
    view: View | None = None  # None: the source's own augmentation


@dataclass(frozen=True)
class Sample:
    images: Tensor  # augmented
    labels: Tensor


@dataclass(frozen=True)
class Batch:
    """One sample for each draw, by the draw's name."""

    samples: dict[str, Sample]
    progress: Tensor  # the share of the phase's epochs that are over

    def __getitem__(self, name: str) -> Sample:
        return self.samples[name]


def epoch_sizes(draws: Mapping[str, Draw], batch_size: int) -> list[int]:
    """The rows of the first draw at each step of an epoch, which is one pass over its source.

    The short last batch is kept unless it is a lone image, which batch norm cannot normalise.
    """
    first = next(iter(draws.values()))
    size = first.size or batch_size
    full, rest = divmod(len(first.source.labels), size)
    return [size] * full + [rest] * (rest > 1)


class Batches:
    """Serves the batches of one phase.

    All that changes from step to step lives in tensors at fixed addresses, so a captured
    step reads the right batch each time that it is replayed.
    """

    def __init__(self, draws: Mapping[str, Draw], batch_size: int, key: tuple[int | str, ...]):
        self.sizes = epoch_sizes(draws, batch_size)
        self._draws, self._batch_size, self._key = draws, batch_size, key
        self._device = next(iter(draws.values())).source.images.device
        self._plans: dict[tuple[str, str], Tensor] = {}
        self._cursor = torch.zeros(1, dtype=torch.int64, device=self._device)
        self._progress = torch.zeros((), device=self._device)

    def seek(self, epoch: int, step: int, progress: float) -> None:
        """Plans `epoch`, and makes its batch number `step` the next one."""
        for name, draw in self._draws.items():
            generator = stream(*self._key, name, epoch)
            shape = len(self.sizes), draw.size or self._batch_size
            count, available = shape[0] * shape[1], len(draw.source.labels)
            passes = range(ceil(count / available))
            rows = torch.cat([torch.randperm(available, generator=generator) for _ in passes])
            choices = (draw.view or draw.source.view).choose(count, generator)
            self._upload((name, "rows"), rows[:count].unflatten(0, shape))
            self._upload((name, "choices"), choices.unflatten(0, shape))
        self._cursor.fill_(step)
        self._progress.fill_(progress)

    def take(self, size: int) -> Batch:
        """The next batch. `size` is its entry of `sizes`; later draws are always full."""
        samples: dict[str, Sample] = {}
        for name, draw in self._draws.items():
            rows, choices = (
                self._plans[name, part].index_select(0, self._cursor)[
                    0, : None if samples else size
                ]
                for part in ("rows", "choices")
            )
            view = draw.view or draw.source.view
            images = view(draw.source.images.index_select(0, rows), choices)
            samples[name] = Sample(images, draw.source.labels.index_select(0, rows))
        self._cursor += 1
        return Batch(samples, self._progress)

    def _upload(self, name: tuple[str, str], plan: Tensor) -> None:
        if name not in self._plans:
            self._plans[name] = torch.empty_like(plan, device=self._device)
        if self._device.type == "cuda":
            plan = plan.pin_memory()  # or the copy would wait for the steps in flight
        self._plans[name].copy_(plan, non_blocking=True)
