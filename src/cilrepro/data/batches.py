"""Batches without a DataLoader: an epoch is planned on the host and read on the device."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import torch
from torch import Tensor

from cilrepro.data.images import Images, MemmapRows
from cilrepro.data.prefetcher import Prefetcher
from cilrepro.data.samplers import Sampler, ShuffledSampler
from cilrepro.data.seeding import keyed_generator
from cilrepro.data.transforms.geometry import Transform


@dataclass(frozen=True)
class Draw:
    """Where the images of a step come from, like the arguments of a DataLoader."""

    source: Images
    size: int | None = None  # None: the schedule's batch size
    transform: Transform | None = None  # None: the source's own augmentation
    views: Mapping[str, Transform] = field(default_factory=dict)  # further views, by name
    sampler: Sampler = ShuffledSampler()


@dataclass(frozen=True)
class Sample:
    """One draw's part of a batch."""

    images: Tensor  # augmented
    labels: Tensor
    raw: Tensor  # as stored
    rows: Tensor  # in the source
    views: Mapping[str, Tensor] = field(default_factory=dict)


@dataclass(frozen=True)
class Batch:
    """One sample for each draw, by the draw's name."""

    samples: dict[str, Sample]
    progress: Tensor  # the share of the phase's epochs that are over, or of a lone epoch's steps
    noise: Mapping[str, Tensor] = field(default_factory=dict)  # float64, uniform on [0, 1)

    def __getitem__(self, name: str) -> Sample:
        return self.samples[name]


def epoch_sizes(draws: Mapping[str, Draw], batch_size: int) -> list[int]:
    """The rows of the first draw at each step of an epoch, which is one pass over its source.

    The short last batch is kept unless it is a lone image, which batch norm cannot normalise.
    """
    first = next(iter(draws.values()))
    size = first.size or batch_size
    full, rest = divmod(len(first.source), size)
    return [size] * full + ([rest] if rest > 1 else [])


def sweep(draw: Draw, generator: torch.Generator | None = None) -> Iterator[Sample]:
    """One pass outside a `Fit`: in order and unaugmented, or given a generator, shuffled and
    augmented. A lone last image joins the batch before it."""
    source, count, size = draw.source, len(draw.source), draw.size or 128
    order = torch.randperm(count, generator=generator) if generator else torch.arange(count)
    transform = (draw.transform or source.transform) if generator else source.plain
    for rows in order.to(source.labels.device).tensor_split(list(range(size, count - 1, size))):
        raw, labels = source.read(rows)
        choices = transform.choose(len(rows), generator or keyed_generator()).to(raw.device)
        yield Sample(transform(raw, choices), labels, raw, rows)


class Batches:
    """Serves the batches of one phase.

    All that changes from step to step lives in tensors at fixed addresses, so a captured
    step reads the right batch each time that it is replayed.
    """

    def __init__(
        self,
        draws: Mapping[str, Draw],
        batch_size: int,
        key: tuple[int | str, ...],
        noise: Mapping[str, int] = {},
    ) -> None:
        self.sizes = epoch_sizes(draws, batch_size)
        self._draws, self._key, self._noise = draws, key, noise
        self._full = {name: draw.size or batch_size for name, draw in draws.items()}
        self._device = next(iter(draws.values())).source.labels.device
        self._plans: dict[tuple[str, ...], Tensor] = {}
        self.cursor = torch.zeros(1, dtype=torch.int64, device=self._device)
        self._progress = torch.zeros((), device=self._device)
        self._one_epoch = True
        self._prefetchers = {
            name: Prefetcher(draw.source.images, self._full[name])
            for name, draw in draws.items()
            if isinstance(draw.source.images, MemmapRows)
        }

    def seek(self, epoch: int, step: int, epochs: int) -> None:
        """Plans `epoch` of so many `epochs`, and makes its batch number `step` the next one."""
        steps = len(self.sizes)
        for name, draw in self._draws.items():
            generator, size = keyed_generator(*self._key, name, epoch), self._full[name]
            rows = draw.sampler.choose(len(draw.source), steps, size, generator)
            self._upload(("rows", name), rows)
            if name in self._prefetchers:
                self._prefetchers[name].start(rows[step:])
            for label, transform in _transforms(draw).items():
                random = keyed_generator(*self._key, name, label, epoch) if label else generator
                choices = transform.choose(steps * size, random)
                self._upload(("transform", name, label), choices.unflatten(0, (steps, size)))
        for name, count in self._noise.items():
            generator = keyed_generator(*self._key, "noise", name, epoch)
            numbers = torch.rand(steps, count, generator=generator, dtype=torch.float64)
            self._upload(("noise", name), numbers)
        self.cursor.fill_(step)
        self._progress.fill_(epoch / epochs)
        self._one_epoch = epochs == 1

    def fetch(self) -> None:
        """The host's part of a step, before `take`: brings in the images that lie on disk."""
        for prefetcher in self._prefetchers.values():
            prefetcher.advance()

    def take(self, size: int) -> Batch:
        """The next batch. `size` is its entry of `sizes`; later draws are always full."""
        samples: dict[str, Sample] = {}
        for name, draw in self._draws.items():
            count = self._full[name] if samples else size
            rows = draw.sampler(self._line("rows", name), count)
            fetched = self._prefetchers[name].batch[:count] if name in self._prefetchers else None
            raw, labels = draw.source.read(rows, fetched)
            views = {
                label: transform(raw, self._line("transform", name, label)[:count])
                for label, transform in _transforms(draw).items()
            }
            samples[name] = Sample(views.pop(""), labels, raw, rows, views)
        noise = {name: self._line("noise", name) for name in self._noise}
        progress = self.cursor[0] / len(self.sizes) if self._one_epoch else self._progress
        self.cursor += 1
        return Batch(samples, progress, noise)

    def _line(self, *name: str) -> Tensor:
        return self._plans[name].index_select(0, self.cursor)[0]

    def _upload(self, name: tuple[str, ...], plan: Tensor) -> None:
        if name not in self._plans:
            self._plans[name] = torch.empty_like(plan, device=self._device)
        if self._device.type == "cuda":
            plan = plan.pin_memory()  # or the copy would wait for the steps in flight
        self._plans[name].copy_(plan, non_blocking=True)


def _transforms(draw: Draw) -> dict[str, Transform]:
    return {"": draw.transform or draw.source.transform, **draw.views}
