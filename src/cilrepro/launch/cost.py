"""Estimates what runs will cost here, by timing a few of their real steps on blank images."""

import os
import sys
from collections.abc import Callable, Hashable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count, islice
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import torch
from rich.console import Console
from rich.progress import track

from cilrepro.core import Fit, Task
from cilrepro.core.loading import load_method
from cilrepro.datasets.images import DatasetInfo, ImageSet, Split
from cilrepro.errors import counted, describe_exception
from cilrepro.evaluation.evaluator import batch_size
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.pretrained.source import BackboneSource
from cilrepro.store.job import Job
from cilrepro.store.spec import RunSpec
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.cuda_graphs import WARM_UP
from cilrepro.training.cuda_streams import interleave
from cilrepro.training.first_tasks import FirstTaskCache
from cilrepro.training.hardware import CPU, Hardware
from cilrepro.training.runner import Runner
from cilrepro.training.stepper import Stepper

_TIMING = 0.1  # the least seconds for which a kind of step is repeated
_SLOW = 2.0  # on a CPU, a step of so many seconds is timed once, without a warm-up
_SCANNED = 0.5  # the share of the old tasks' test images that `min_acc_scan` scores


@dataclass(frozen=True)
class Work:
    steps: int = 0
    seconds: float = 0.0
    disk: int = 0  # bytes

    def __add__(self, other: "Work") -> "Work":
        return Work(self.steps + other.steps, self.seconds + other.seconds, self.disk + other.disk)


@dataclass(frozen=True)
class Cost:
    """The cost of one run. Of the runs with one `key`, only the first does the `shared` work."""

    own: Work
    shared: Work = Work()  # a first task, or a frozen backbone's features
    key: Hashable = None


def costs(jobs: list[Job], hardware: Hardware | None = None) -> list[tuple[Job, Cost]]:
    """Tries one run of each experiment. Without `hardware`, it takes no step and gives no times.

    An experiment whose method raises is named and left out.
    """
    specs, paces = {job.name: job.spec for job in jobs}, dict[Hashable, float]()
    console, tried = Console(stderr=True), {}
    quiet = not console.is_terminal
    for name in track(specs, "Trying each method", console=console, transient=True, disable=quiet):
        try:
            tried[name] = _Trial(specs[name], hardware, paces).cost()
        except Exception as error:
            problem = describe_exception(error, specs[name].method)
            print(f"{name} is left out of the estimate. {problem}", file=sys.stderr)
    return [(job, _for_seed(tried[job.name], job)) for job in jobs if job.name in tried]


def total(found: Iterable[tuple[Job, Cost]]) -> Work:
    each = [cost for _, cost in found]
    shared = {cost.key: cost.shared for cost in each}
    return sum([*(cost.own for cost in each), *shared.values()], Work())


def describe_costs(jobs: list[Job], workers: list[Hardware]) -> list[str]:
    """A line for each run as if it were done alone, the longest first, and then the total."""
    found = costs(jobs, workers[0])
    alone = [(job.label, cost.own + cost.shared) for job, cost in found]
    alone.sort(key=lambda run: -run[1].seconds)
    whole = total(found)
    seconds = max([whole.seconds / len(workers), *(work.seconds for _, work in alone)])
    return [
        *(f"{_hours(w.seconds):>14} {w.disk / 1e6:7,.0f} MB  {label}" for label, w in alone),
        f"Estimate for {counted(len(found), 'missing run')} on {len(workers)} × {workers[0].name}: "
        f"{_hours(seconds)} and {whole.disk / 1e9:,.2f} GB of disk.",
    ]


def _hours(seconds: float) -> str:
    decimals = 4 if seconds < 360 else 1 if seconds < 360_000 else 0
    return f"{seconds / 3600:,.{decimals}f} hours"


def _for_seed(cost: Cost, job: Job) -> Cost:
    """A first task belongs to one seed and class order, and features to none."""
    if cost.key is None or job.spec.frozen:
        return cost
    return replace(cost, key=(cost.key, job.spec.seed, job.order))


class _Trial:
    """A run at seed 0 that writes nothing, reads no images and downloads no weights."""

    def __init__(
        self, spec: RunSpec, hardware: Hardware | None, paces: dict[Hashable, float]
    ) -> None:
        """`paces` holds the times that earlier trials measured."""
        self._spec, self._hardware, self._paces = spec, hardware, paces
        nowhere = Path(os.devnull) / "none"
        self._runner = Runner(
            load_method(spec.method),
            spec.settings,
            0,
            _blank(spec.data),
            hardware or CPU,
            Checkpoint(nowhere),
            _blank(spec.auxiliary) if spec.auxiliary else None,
            first_tasks=FirstTaskCache(nowhere, spec.images_key),
            external=BackboneSource(spec.backbone, pretrained=False) if spec.backbone else None,
        )

    def cost(self) -> Cost:
        spec, runner = self._spec, self._runner
        model = Work(disk=sum(tensor.nbytes for tensor in runner.model_state().values()))
        if spec.frozen and spec.backbone:  # each image passes once, and its features are cached
            images = sum(len(task.train) for task in runner.tasks) + self._tests(runner.tasks[-1])
            key = (str(spec.backbone), spec.images_key, *sorted(spec.class_order))
            return Cost(model, self._scoring(images), key)
        parts = []
        for task in runner.tasks:
            for phase in runner.plan(task):
                if isinstance(phase, Fit):
                    parts.append(self._fit(phase, task))
                else:  # an `Update`, such as herding, counts as one pass over the task's images
                    parts.append(self._scoring(len(task.train)))
            parts.append(self._scoring(self._tests(task)))
        if runner.start:
            return Cost(sum(parts[1:], model), parts[0] + model, runner.start.key)
        return Cost(sum(parts, model))

    def _fit(self, fit: Fit, task: Task) -> Work:
        sizes = [draw.size or fit.schedule.batch_size for draw in fit.data.values()]
        pace = self._pace((fit.name, task.index > 0, *sizes), partial(self._time_step, fit))
        work, schedule = Work(fit.steps, fit.steps * pace), EvalSchedule.pick(self._spec.settings)
        if not fit.monitor:
            return work
        scored = self._tests(task) * _evaluations(schedule, fit.steps, task.index > 0)
        if schedule.min_acc_scan:
            scored += fit.steps * _SCANNED * self._tests(task) * task.old.stop / task.seen.stop
        return work + self._scoring(scored)

    def _tests(self, task: Task) -> float:
        return self._spec.data.test_images * task.seen.stop / len(self._spec.data.classes)

    def _scoring(self, images: float) -> Work:
        return Work(seconds=images * self._pace("scoring", self._time_image))

    def _pace(self, kind: Hashable, measure: Callable[[Hardware], float]) -> float:
        """Experiments that differ only in numbers, such as a rate or a weight, are timed once."""
        spec = self._spec
        choices = [value for value in spec.settings.values() if isinstance(value, str | bool)]
        scale = (spec.data.size, str(spec.backbone), spec.settings["threads"])
        if (key := (kind, spec.method, scale, *choices)) not in self._paces:
            self._paces[key] = measure(self._hardware) if self._hardware else 0.0
        return self._paces[key]

    def _time_step(self, fit: Fit, hardware: Hardware) -> float:
        endless = replace(fit, schedule=fit.schedule.replace(epochs=1000))
        with closing(Stepper(self._runner.method, endless, (0,), hardware)) as stepper:
            return _seconds(stepper.step, hardware)

    def _time_image(self, hardware: Hardware) -> float:
        side = self._spec.data.size
        batch = batch_size(side**2, cuda=True) if hardware.cuda else 32
        images = torch.zeros((batch, side, side, 3), dtype=torch.uint8, device=hardware.device)
        with torch.no_grad(), self._runner.scorer.evaluating():
            return _seconds(partial(self._runner.method.predict, images), hardware) / batch


def _seconds(call: Callable[[], object], hardware: Hardware) -> float:
    """The time of one call, once kernels are chosen and a graph is captured."""
    calls = interleave([(call() for _ in count())], hardware.device, 1)

    def mean_of(number: int) -> float:
        start = perf_counter()
        list(islice(calls, number))
        if hardware.cuda:
            torch.cuda.synchronize()
        return (perf_counter() - start) / number

    first = mean_of(WARM_UP if hardware.cuda else 1)
    if first > _SLOW and not hardware.cuda:
        return first
    second = mean_of(1)
    return second if second > _TIMING else mean_of(min(100, 1 + int(_TIMING / second)))


@cache
def _evaluations(schedule: EvalSchedule, steps: int, after_boundary: bool) -> int:
    return sum(schedule.due(step, after_boundary) for step in range(1, steps + 1))


def _blank(data: DatasetInfo) -> ImageSet:
    def split(images: int) -> Split:
        shape = (images, data.size, data.size, 3)
        pixels: Any = _AsIfMapped(shape) if data.mapped else np.zeros(shape, np.uint8)
        return Split(pixels, np.arange(images) % len(data.classes))

    return ImageSet(data.classes, split(data.train_images), split(data.test_images), data.shift)


class _AsIfMapped:
    """Stands for a memory-mapped file, so that a run copies one batch at a time."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape, self._pixels = shape, np.broadcast_to(np.uint8(0), shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return self._pixels[rows].copy()
