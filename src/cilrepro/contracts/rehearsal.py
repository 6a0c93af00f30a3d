"""Finds out, on tiny tasks, whether a finished run of a method can be extended.

It trains three tasks in one run. Then it trains two in a run that knows of no third, and extends
that. Both must end alike. So that they can, both get the same random numbers, the new classes'
starting rows among them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from cilrepro.contracts.tiny import CPU, NoCheckpoint, State, change_phases, changed, snapshot
from cilrepro.core import Fit, Method, Phase, Setup
from cilrepro.core.method import OWN_BACKBONE
from cilrepro.data.samplers import BufferSampler
from cilrepro.datasets.images import ImageSet, Split
from cilrepro.errors import first_few
from cilrepro.models.network import Network
from cilrepro.training.growth import fits_into, grown, leading
from cilrepro.training.runner import Runner
from cilrepro.training.task_sequence import Continuation

_SIDE, _SLOTS = 16, 256  # no buffer here has more slots
_TOLERANCE = 1e-4  # of a tensor's largest value: a wider head may round differently
_SMALL = {"batch_size": 8, "precision": "fp32", "threads": 1}
_UNSCORED = {"eval_every": 0, "min_acc_scan": False}


def rehearse(
    kind: type[Method], settings: dict[str, Any], real: Setup, growing: Sequence[str] = ()
) -> str | None:
    """What speaks against extending, or None.

    `real` is the setup after the extension, and `growing` the tensors that it makes larger.
    """
    sizes = [2, 2, 2 if len(set(real.task_sizes)) == 1 else 3]
    small = settings | _SMALL | _UNSCORED | {"class_order": None, "first_task": None}
    small |= {key: n for key, n in (("buffer", 14), ("buffer_per_class", 3)) if small.get(key)}
    forms = [(small, 2)]
    if (settings.get("buffer") or 0) > sum(real.class_counts[: -real.task_sizes[-1] or None]):
        forms.append((small | {"buffer": _SLOTS}, 1))  # a buffer that grows with the images
    cheap = [] if real.backbone == OWN_BACKBONE else [({"backbone": "convnet"}, _SIDE)]
    threads, failure = torch.get_num_threads(), ""
    for backbone, side in [*cheap, ({}, real.pixels.size)]:
        try:
            with torch.random.fork_rng(devices=[]):
                trials = [_Trial(kind, s | backbone, sizes, side, n) for s, n in forms]
                return _verdict([trial.outcome() for trial in trials], growing)
        except Exception as error:
            failure = f"A trial on tiny tasks failed with {type(error).__name__}: {error}"
        finally:
            torch.set_num_threads(threads)
    return failure


def _verdict(outcomes: list[tuple[list[str], list[str]]], growing: Sequence[str]) -> str | None:
    if differing := [name for names, _ in outcomes for name in names]:
        return (
            "In a trial on tiny tasks, two tasks and an extension did not give what three tasks "
            f"give: they differ in {first_few(list(dict.fromkeys(differing)), 3)}."
        )
    tried = {re.sub(r"\d+", "", name) for _, names in outcomes for name in names}
    if untried := [name for name in growing if re.sub(r"\d+", "", name) not in tried]:
        return f"Its {first_few(untried, 3)} would grow, which a trial on tiny tasks did not cover."
    return None


@dataclass
class _Trial:
    kind: type[Method]
    settings: dict[str, Any]
    sizes: list[int]
    side: int
    epochs: int  # the most of any `Fit`

    def outcome(self) -> tuple[list[str], list[str]]:
        """The tensors in which the two ways differ, and those that grew."""
        data = _images(self.sizes, self.side)
        whole, first = self._runner(data, 3), self._runner(data, 2)
        start = snapshot(whole.method)
        random = changed(start, snapshot(self._runner(data, 3, seed=1).method))
        _copy_leading({name: start[name] for name in random}, first.method)
        states: list[State] = []
        whole.on_task_end = lambda _: states.append(snapshot(whole.method))
        for runner in (whole, first):
            torch.manual_seed(0)
            list(runner.run())
        generator, stored = torch.get_rng_state(), snapshot(first.method)
        extended = self._runner(data, 3, earlier=_continuation(first, whole, data))
        # Weight decay and restarts change rows that wait for their class, at no cost.
        rows = {name: states[1][name] for name in random}
        now = extended.method.state_dict() | rows
        extended.method.load_state_dict(grown(stored, now))
        torch.set_rng_state(generator)
        list(extended.run())
        ends = [_with_scores(run, data) for run in (whole, extended)]
        differing = [name for name in ends[0] if not _close(ends[0][name], ends[1][name])]
        return differing, [name for name in stored if stored[name].shape != start[name].shape]

    def _runner(
        self, data: ImageSet, tasks: int, seed: int = 0, earlier: Continuation | None = None
    ) -> Runner:
        sizes = self.sizes[:tasks]
        settings = self.settings | {"tasks": tasks, "task_sizes": sizes, "classes": sum(sizes)}
        loose = _images([2], self.side, seed=1) if "auxiliary" in settings else None
        kind = _with_same_weights(self.kind, self.sizes)
        runner = Runner(kind, settings, seed, data, CPU, NoCheckpoint(), loose, earlier=earlier)
        change_phases(runner.method, self._short_and_repeatable)
        return runner

    def _short_and_repeatable(self, phase: Phase) -> Phase:
        if not isinstance(phase, Fit):
            return phase
        epochs = min(self.epochs, phase.schedule.epochs)
        data = {
            name: replace(draw, sampler=_SameDraws(draw.sampler.filled))
            for name, draw in phase.data.items()
            if type(draw.sampler) is BufferSampler
        }
        schedule = phase.schedule.model_copy(update={"epochs": epochs})
        return replace(phase, schedule=schedule, data={**phase.data, **data})


class _SameDraws(BufferSampler):
    """Its draws do not depend on the number of slots, which the classes to come may decide."""

    def choose(self, available: int, steps: int, size: int, generator: torch.Generator) -> Tensor:
        return super().choose(max(available, _SLOTS), steps, size, generator)[:, :available]


def _continuation(first: Runner, whole: Runner, data: ImageSet) -> Continuation:
    setup, taught = whole.method.setup, [data.classes[task.new] for task in whole.tasks]
    counts, sets = list(setup.class_counts), list[ImageSet | None]([data] * 3)
    state = first.model_state()
    return Continuation(state, first.at, data.classes, setup.task_sizes, counts, taught, sets)


def _with_same_weights(kind: type[Method], sizes: list[int]) -> type[Method]:
    """A subclass whose networks start as if it knew of all tasks in `sizes`."""

    class Foreseeing(Setup):
        def network(self, *arguments: Any, **named: Any) -> Network:
            own = super().network(*arguments, **named)
            if self.task_sizes != sizes:
                full = replace(self, task_sizes=sizes).network(*arguments, **named)
                _copy_leading(full.state_dict(), own)
            return own

    class Rehearsed(kind):  # type: ignore[misc,valid-type]
        def __init__(self, settings: Method.Settings, setup: Setup) -> None:
            super().__init__(settings, Foreseeing(**vars(setup)))

    return Rehearsed


def _copy_leading(source: State, into: torch.nn.Module) -> None:
    for name, tensor in into.state_dict().items():
        if name in source and fits_into(tensor, source[name]):
            tensor.copy_(leading(source[name], tensor))


def _with_scores(run: Runner, data: ImageSet) -> State:
    with torch.no_grad():
        scores = run.method.eval().predict(torch.from_numpy(data.test.images[:]))
    return run.model_state() | {"the predictions": scores}


def _close(one: Tensor, other: Tensor) -> bool:
    if not one.is_floating_point() or not one.numel():
        return torch.equal(one, other)
    scale = float(one.nan_to_num(0, 0, 0).abs().max())
    return torch.allclose(one, other, rtol=0, atol=_TOLERANCE * scale + 1e-7)


def _images(sizes: list[int], side: int, seed: int = 0) -> ImageSet:
    """A colour for each class, under noise. Later classes have more images."""
    random, classes = np.random.default_rng(seed), sum(sizes)
    colours = random.integers(60, 196, (classes, 1, 1, 3))

    def split(counts: np.ndarray | int) -> Split:
        labels = np.repeat(np.arange(classes), counts)
        noise = random.integers(-60, 60, (len(labels), side, side, 3))
        return Split((colours[labels] + noise).astype(np.uint8), labels)

    names = [str(label) for label in range(classes)]
    return ImageSet(names, split(7 + np.arange(classes) // 2), split(2), shift=1)
