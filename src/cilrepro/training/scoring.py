"""A run's evaluation: scores the test images when asked, and keeps the counts."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor

from cilrepro.core import Method, Task
from cilrepro.evaluation.evaluator import Evaluator
from cilrepro.evaluation.min_acc_scan import MinAccScan
from cilrepro.models.norms import fold_batch_norm
from cilrepro.training.checkpoint import Groups
from cilrepro.training.classifiers import OWN, PREFIX, VARIANTS, Classifiers
from cilrepro.training.count_log import CountLog
from cilrepro.training.growth import grown


def split_state(state: dict[str, Tensor]) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """A stored model as the method's own state, and its classifiers' statistics."""
    own = {name: t for name, t in state.items() if not name.startswith(PREFIX)}
    return own, {name.removeprefix(PREFIX): t for name, t in state.items() if name not in own}


class Scorer:
    """Every call leaves the method in eval mode."""

    def __init__(
        self,
        method: Method,
        evaluator: Evaluator,
        variant: tuple[str, str],
        example: Tensor,
        compiled: bool,
    ) -> None:
        """`variant` is the run's classifier and drift, and `example` a batch of test images."""
        self._method, self._evaluator, self._compiled = method, evaluator, compiled
        self._variant = variant
        with self.evaluating():
            self.classifiers = None if variant == OWN else Classifiers(method, example)
        variants = VARIANTS if self.classifiers else (OWN,)
        self.curves = {each: CountLog(evaluator.totals) for each in variants}
        self.accuracies = {each: CountLog(evaluator.totals) for each in variants}
        self.curve, self.accuracy = self.curves[variant], self.accuracies[variant]
        self.lowest = MinAccScan(evaluator)

    def carry_on(self, statistics: dict[str, Tensor]) -> None:
        """Starts the classifiers from those of a run with fewer classes."""
        if self.classifiers:
            self.classifiers.load_state_dict(grown(statistics, self.classifiers.state_dict()))

    def start_task(self, task: Task) -> None:
        if self.classifiers:
            with self.evaluating():
                self.classifiers.start(task)

    def score_step(self, task: Task, step: int) -> None:
        with self.evaluating():
            rows = self._correct(task, unfinished=True)
        for curve, correct in zip(self.curves.values(), rows, strict=True):
            curve.add(step, correct)

    def scan_step(self, task: Task, step: int, after_boundary: bool) -> None:
        with self.evaluating():
            predict = self._predictor((self._variant,), task)
            self.lowest.scan(lambda x: predict(x)[0], task.index + 1, step, after_boundary)

    def end_task(self, task: Task, step: int) -> None:
        with self.evaluating():
            if self.classifiers:
                self.classifiers.end(task)
            rows = self._correct(task, unfinished=False)
        for variant, correct in zip(self.curves, rows, strict=True):
            self.accuracies[variant].add(step, correct)
            if self.curves[variant].last_step != step:
                self.curves[variant].add(step, correct)

    def state(self) -> Groups:
        return {
            "counts": {name: log.rows() for name, log in self._logs().items()},
            "lowest": self.lowest.state_dict(),
            "classifiers": self.classifiers.state_dict() if self.classifiers else {},
        }

    def restore(self, groups: Groups) -> None:
        for name, log in self._logs().items():
            log.restore(groups["counts"][name])
        self.lowest.load_state_dict(groups["lowest"])
        if self.classifiers:
            self.classifiers.load_state_dict(groups["classifiers"])

    def _logs(self) -> dict[str, CountLog]:
        return {
            kind if variant == OWN else " ".join([kind, *variant]): log
            for kind, logs in (("curve", self.curves), ("accuracy", self.accuracies))
            for variant, log in logs.items()
        }

    def _correct(self, task: Task, unfinished: bool) -> Tensor:
        """A row of counts for each variant."""
        seen = task.index + 1 if self._method.incremental else len(self._evaluator.totals)
        predict = self._predictor(tuple(self.curves), task if unfinished else None)
        return self._evaluator.correct(predict, seen)

    @torch.no_grad()
    def _predictor(
        self, variants: tuple[tuple[str, str], ...], unfinished: Task | None
    ) -> Callable[[Tensor], Tensor]:
        if self.classifiers:
            return self.classifiers.predictor(variants, unfinished)
        return lambda images: self._method.predict(images)[None]

    def evaluating(self) -> AbstractContextManager[None]:
        self._method.eval()
        return nullcontext() if self._compiled else fold_batch_norm(self._method)  # it fuses anyway
