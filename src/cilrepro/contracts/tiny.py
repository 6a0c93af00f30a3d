"""Three tiny synthetic tasks, and a helper that runs a method on them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
import torch
from torch import Tensor, nn

from cilrepro.config.layers import resolve_settings, setting_names
from cilrepro.config.profiles import load_profile
from cilrepro.config.resolve import backbone_of
from cilrepro.core import Fit, Method, Phase
from cilrepro.core.loading import load_method
from cilrepro.datasets.images import ImageSet, Split
from cilrepro.errors import UserError, unknown
from cilrepro.pretrained.source import BackboneSource
from cilrepro.training.checkpoint import Checkpoint, Groups, Position
from cilrepro.training.first_tasks import FirstTaskCache
from cilrepro.training.hardware import Hardware
from cilrepro.training.runner import Runner

CPU = Hardware(torch.device("cpu"))
SIDE, CLASSES = 16, 6
# A task has 44 images: five batches of 8 and a short one.
SETTINGS = {"tasks": 3, "epochs": 2, "batch_size": 8, "eval_every": 5, "eval_dense": 2}
_BUFFER = 20  # fewer than a task's images, so that a replay buffer has to choose

State = dict[str, Tensor]


def images(noise_seed: int = 0, per_class: int = 22) -> ImageSet:
    """Six classes: a pattern of four coloured squares each, under noise."""
    colours = np.random.default_rng(0).integers(40, 216, (CLASSES, 2, 2, 3))
    patterns, random = colours.repeat(8, 1).repeat(8, 2), np.random.default_rng(noise_seed)

    def split(count: int) -> Split:
        labels = np.repeat(np.arange(CLASSES), count)
        noise = random.integers(-40, 40, (len(labels), SIDE, SIDE, 3))
        return Split((patterns[labels] + noise).astype(np.uint8), labels)

    return ImageSet(list("abcdef"), split(per_class), split(10), shift=1)


class NoCheckpoint(Checkpoint):
    def __init__(self) -> None:
        super().__init__(Path())

    def read(self) -> None:
        pass

    def write(self, position: Position, groups: Groups) -> None:
        pass


def fits(run: Runner) -> list[Fit]:
    return [p for task in run.tasks for p in run.method.plan(task) if isinstance(p, Fit)]


def change_phases(method: Method, change: Callable[[Phase], Phase]) -> None:
    """From now on, this one instance plans each phase as `change` returns it."""
    plan = method.plan
    vars(method)["plan"] = lambda task: [change(phase) for phase in plan(task)]


def snapshot(method: nn.Module) -> State:
    return {name: tensor.cpu().clone() for name, tensor in method.state_dict().items()}


def changed(before: State, after: State) -> list[str]:
    """The names of the tensors that differ in any bit, or that only one side has."""
    same = {n for n in before.keys() & after.keys() if torch.equal(before[n], after[n])}
    return [name for name in before | after if name not in same]


@dataclass
class Outcome:
    state: State
    accuracy: list[list[int]]
    curve: list[list[int]]

    @classmethod
    def of(cls, run: Runner) -> Self:
        return cls(snapshot(run.method), run.accuracy.rows().tolist(), run.curve.rows().tolist())

    def differences(self, other: "Outcome") -> list[str]:
        counts = (self.accuracy, self.curve) != (other.accuracy, other.curve)
        return changed(self.state, other.state) + (["the accuracies"] if counts else [])


class MethodUnderTest:
    """A method with its settings."""

    def __init__(self, method: str, chosen: dict[str, Any]) -> None:
        self.method, self._chosen = method, chosen
        self._settings({})  # a mistake of the user's is not a broken contract

    def runner(
        self,
        *,
        seed: int = 0,
        data: ImageSet | None = None,
        hardware: Hardware = CPU,
        checkpoint: Checkpoint | None = None,
        first_tasks: FirstTaskCache | None = None,
        **changes: Any,
    ) -> Runner:
        kind, settings = load_method(self.method), self._settings(changes)
        auxiliary = images(noise_seed=2, per_class=4) if "auxiliary" in settings else None
        data, checkpoint = data or images(), checkpoint or NoCheckpoint()
        external = BackboneSource(info) if (info := backbone_of(self.method, settings)) else None
        return Runner(
            kind,
            settings,
            seed,
            data,
            hardware,
            checkpoint,
            auxiliary,
            first_tasks=first_tasks,
            external=external,
        )

    def runner_with_another(self, name: str, first_tasks: FirstTaskCache) -> Runner | None:
        """A run with another value of one setting, if the other settings allow one."""
        if name not in (settings := self._settings({})):
            raise UserError(f"In later_settings: {unknown('setting', name, settings)}")
        if name == "tasks":  # the first task keeps its size
            first = self.runner().method.setup.task_sizes[0]
            return self.runner(first_tasks=first_tasks, tasks=2, first_task=first)
        group, value = load_method(self.method).Settings, settings[name]
        fields = dict(zip(group.names(), group.model_fields.values(), strict=True))
        others: list[Any] = list(get_args(fields[name].annotation)) if name in fields else []
        if isinstance(value, int | float):
            others = [not value] if isinstance(value, bool) else [value + 1, value / 2]
        for other in others:
            with suppress(UserError):
                if other != value:
                    return self.runner(first_tasks=first_tasks, **{name: other})
        return None

    def finish(self, **options: Any) -> Outcome:
        run = self.runner(**options)
        for _ in run.run():
            pass
        return Outcome.of(run)

    @cached_property
    def unbroken(self) -> Outcome:
        return self.finish()

    def _settings(self, changes: dict[str, Any]) -> dict[str, Any]:
        quick, chosen = load_profile("quick"), self._chosen | changes
        small = SETTINGS | load_method(self.method).contract_settings
        if "buffer" in setting_names(self.method) and "buffer_per_class" not in chosen:
            total = resolve_settings(self.method, quick, {})["buffer"]
            small = {"buffer": _BUFFER} | small if total else small
        return resolve_settings(self.method, quick, small | chosen)
