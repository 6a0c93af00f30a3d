"""A run's workload: how many images and steps it takes, whatever the machine.

It is counted by running the method's own plan and losses on blank images of 8 pixels, with the
smallest network. An `Update`, such as herding, is not counted.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from cilrepro.core import Fit, Method, Setup
from cilrepro.core.backbone_source import BackboneSource
from cilrepro.core.loading import load_method
from cilrepro.data.batches import epoch_sizes
from cilrepro.data.images import ImageFormat
from cilrepro.datasets.images import DatasetInfo, ImageSet, Split
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.files import digest
from cilrepro.store.job import Job
from cilrepro.store.spec import RunSpec
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.first_tasks import FirstTaskCache
from cilrepro.training.hardware import Hardware
from cilrepro.training.runner import Runner
from cilrepro.training.stepper import Stepper
from cilrepro.weights.info import BackboneInfo

_CPU = Hardware(torch.device("cpu"))
_CONVOLUTIONS = 3  # in the network that the count runs
_SCANNED = 0.5  # the share of the old tasks' test images that `min_acc_scan` scores


@dataclass(frozen=True)
class Work:
    """Counts of images passed through one backbone, and of optimiser steps."""

    trained: float = 0  # forward and backward
    inferred: float = 0  # forward only: teachers and evaluation
    steps: float = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(
            self.trained + other.trained, self.inferred + other.inferred, self.steps + other.steps
        )

    def __mul__(self, factor: float) -> "Work":
        return Work(self.trained * factor, self.inferred * factor, self.steps * factor)


class Workload:
    def __init__(self, spec: RunSpec) -> None:
        self.spec, nowhere = spec, Path("/dev/null/none")
        self._external = BackboneSource(spec.backbone, pretrained=False) if spec.backbone else None
        small = spec.settings | {"backbone": "convnet", "precision": "fp32", "threads": 1}
        backbone = spec.backbone.model_dump_json() if spec.backbone else spec.settings["backbone"]
        runner = Runner(
            load_method(spec.method),
            small,
            spec.seed,
            _blank(spec.data),
            _CPU,
            Checkpoint(nowhere),
            _blank(spec.auxiliary) if spec.auxiliary else None,
            first_tasks=FirstTaskCache(nowhere, [spec.data.fingerprint, backbone]),
        )
        self._method = method = runner.method
        self.first_task_key = runner.start.key if runner.start else None  # equal if shared
        self.first = self.rest = Work()  # the first phase, and all others
        self.largest_step = 0.0  # the most images whose activations one step keeps
        eval_schedule, per_image = EvalSchedule.pick(spec.settings), {}
        per_class = spec.data.test_images / len(spec.data.classes)
        for task in runner.tasks:
            test = Work(inferred=per_class * task.seen.stop)
            self.rest += test
            for phase, fit in enumerate(method.plan(task)):
                if not isinstance(fit, Fit):
                    continue
                sizes = epoch_sizes(fit.data, fit.schedule.batch_size)
                kind = (fit.name, task.index == 0, task is runner.tasks[-1])
                if kind not in per_image:
                    per_image[kind] = _work_of_step(method, fit) * (1 / sizes[0])
                work = per_image[kind] * (fit.steps * sizes[0])
                self.largest_step = max(self.largest_step, per_image[kind].trained * sizes[0])
                if fit.monitor:
                    work += test * _evaluations(eval_schedule, fit.steps, task.index > 0)
                    if eval_schedule.min_acc_scan:
                        work += Work(inferred=fit.steps * _SCANNED * per_class * task.old.stop)
                if task.index == phase == 0:
                    self.first = work
                else:
                    self.rest += work
        if spec.frozen and spec.backbone:  # each image passes once, for all runs that share these
            share = sum(spec.task_sizes) / len(spec.data.classes)
            self.first = Work(inferred=share * (spec.data.train_images + spec.data.test_images))
            self.rest = Work()
            self.first_task_key = digest([backbone, spec.images_key, sorted(spec.class_order)])

    @property
    def weight(self) -> float:
        """The relative cost of the whole run, for sorting runs by length."""
        return self.multiplications(self.first + self.rest)

    def multiplications(self, work: Work) -> float:
        """Multiplications in the backbone's convolutions. A backward pass counts as two forward."""
        per_image = sum(outputs * inputs for outputs, inputs in self.convolutions)
        return (3 * work.trained + work.inferred) * per_image

    @property
    def convolutions(self) -> list[tuple[int, int]]:
        """The output size for one image, and the fan-in, of each convolution in the backbone.

        A timm or .py backbone's linear layers count too.
        """
        external = self.spec.backbone.model_dump_json() if self.spec.backbone else None
        return _convolutions(self.spec.settings["backbone"], self.spec.data.size, external)

    @cached_property
    def model_bytes(self) -> int:
        size, method = self.spec.data.size, self._method
        backbone, pixels = self.spec.settings["backbone"], ImageFormat((size, size, 3), size)
        setup = replace(method.setup, backbone=backbone, pixels=pixels, external=self._external)
        real = type(method)(method.settings, setup)
        return sum(tensor.nbytes for tensor in real.state_dict().values())


def workload_of(spec: RunSpec) -> Workload:
    """Counts at seed 0, so that `first_task_key` is the same for all seeds of an experiment."""
    return Workload(spec.model_copy(update={"seed": 0}))


def workloads(jobs: list[Job]) -> dict[str, Workload]:
    """Each experiment's workload. A method that raises is left out: its run reports the error."""
    found = {}
    for name, spec in {job.name: job.spec for job in jobs}.items():
        with suppress(Exception):
            load = workload_of(spec)
            _ = load.weight, load.model_bytes  # these build its real networks, which can fail too
            found[name] = load
    return found


def work_per_job(jobs: list[Job]) -> Iterator[tuple[Job, Workload, Work, bool]]:
    """Each job, its workload, the work that it does, and whether it caches a shared first task.

    A shared first task, or a frozen backbone's features, is charged to the first job that has it.
    """
    specs = {job.name: job.spec for job in jobs}  # an experiment's seeds are equal work
    loads, cached = {name: workload_of(spec) for name, spec in specs.items()}, set()
    for job in jobs:
        load = loads[job.name]
        key = (load.first_task_key, None if job.spec.frozen else job.spec.seed)
        if key in cached:
            yield job, load, load.rest, False
        else:
            if load.first_task_key:
                cached.add(key)
            yield job, load, load.first + load.rest, key in cached and not job.spec.frozen


def _blank(data: DatasetInfo) -> ImageSet:
    def split(count: int) -> Split:
        return Split(np.zeros((count, 8, 8, 3), np.uint8), np.arange(count) % len(data.classes))

    return ImageSet(data.classes, split(data.train_images), split(len(data.classes)), shift=1)


def _work_of_step(method: Method, fit: Fit) -> Work:
    passes = []

    def count(layer: nn.Module, _: object, output: Tensor) -> None:
        if isinstance(layer, nn.Conv2d):
            passes.append(Work(len(output), 0) if output.requires_grad else Work(0, len(output)))

    # Adam's step asks GPU 0 whether it is capturing a graph, even for tensors on the CPU.
    with_sgd = replace(fit, schedule=fit.schedule.replace(optimiser="sgd"))
    with nn.modules.module.register_module_forward_hook(count):
        Stepper(method, with_sgd, (0,), _CPU).step()
    return sum(passes, Work()) * (1 / _CONVOLUTIONS) + Work(steps=1)


@cache
def _evaluations(eval_schedule: EvalSchedule, steps: int, after_boundary: bool) -> int:
    return sum(eval_schedule.due(step, after_boundary) for step in range(1, steps + 1))


@cache
def _convolutions(backbone: str, size: int, external: str | None) -> list[tuple[int, int]]:
    """`external` is a `BackboneInfo` as JSON, which can be hashed."""
    source = BackboneSource(BackboneInfo.model_validate_json(external), False) if external else None
    setup = Setup([1], backbone, 0, pixels=ImageFormat((size, size, 3), size), external=source)
    network, counts = setup.network().eval(), []

    def count(layer: nn.Module, _: object, output: Tensor) -> None:
        if isinstance(layer, nn.Conv2d | nn.Linear) and layer is not network.head:
            counts.append((output.numel(), layer.weight[0].numel()))

    with torch.no_grad(), nn.modules.module.register_module_forward_hook(count):
        network(torch.zeros(1, size, size, 3))
    return counts
