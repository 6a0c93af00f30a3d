"""Classifiers on any method's features, from class statistics that follow the features' drift.

They watch the training and never affect it, so a run fits and scores all of them at once.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Literal, Self

import torch
from pydantic import model_validator
from torch import Tensor, nn

from cilrepro.core import ClassStatistics, Draw, LinearClassifier, Method, Task, drift_matrix, sweep
from cilrepro.settings import FrozenModel
from cilrepro.training.features import predict_with_features

# Chosen on a validation split of CIFAR-100's training images: see docs/classifiers.md.
DRIFT_PENALTY, SHRINKAGE, RIDGE_PENALTY = 1e-3, 0.1, 1e-2
PREFIX = "/classifiers/"  # of their tensors in a model's file


def _ridge(statistics: ClassStatistics) -> LinearClassifier:
    scale = float(statistics.gram().diagonal().mean()) or 1.0
    return statistics.ridge(RIDGE_PENALTY * scale, unit_columns=True)


_FITS: dict[str, Callable[[ClassStatistics], LinearClassifier]] = {
    "class-mean": ClassStatistics.class_mean,
    "gaussian": lambda statistics: statistics.gaussian(SHRINKAGE),
    "ridge": _ridge,
}
_DRIFTS = ("linear", "none")
OWN = ("own", "")
VARIANTS = (OWN, *((classifier, drift) for classifier in _FITS for drift in _DRIFTS))


class ClassifierSettings(FrozenModel):
    classifier: Literal["own", "class-mean", "gaussian", "ridge"] = "own"
    """What turns features into a class. Any but the method's own also scores all the others."""
    drift: Literal["linear", "none"] = "linear"
    """How such a classifier carries old classes' statistics along as the features move."""

    @model_validator(mode="after")
    def _drift_needs_statistics(self) -> Self:
        if self.classifier == "own" and self.drift != "linear":
            raise ValueError("drift does nothing under classifier=own. Choose another classifier")
        return self

    @classmethod
    def of(cls, kind: type[Method], settings: dict[str, Any]) -> Self:
        return cls.pick(settings) if cls.free_beside(kind.Settings) else cls()

    @property
    def variant(self) -> tuple[str, str]:
        return OWN if self.classifier == "own" else (self.classifier, self.drift)


class Classifiers:
    """Call it with the method in eval mode."""

    def __init__(self, method: Method, example: Tensor) -> None:
        """`example` is a batch of images, from which it learns the features' width and device."""
        self._method = method
        features = self._features(example)
        self._statistics = nn.ModuleDict(
            {drift: ClassStatistics(method.setup.classes, features.shape[1]) for drift in _DRIFTS}
        ).to(features.device)
        self._before = features[:0]  # of the present task's images, as the task began

    def start(self, task: Task) -> None:
        if task.index > 0:
            self._before = self._task_features(task)

    def end(self, task: Task) -> None:
        self._statistics = self._with(task)
        self._before = self._before[:0]

    def predictor(
        self, variants: tuple[tuple[str, str], ...], unfinished: Task | None = None
    ) -> Callable[[Tensor], Tensor]:
        """From images to scores of shape (variants, images, classes).

        During a task, the classifiers are those that its end would give, if it came now.
        """
        statistics: Any = self._with(unfinished) if unfinished else self._statistics
        fitted = [_FITS[name](statistics[drift]) if drift else None for name, drift in variants]

        def predict(images: Tensor) -> Tensor:
            own, features = predict_with_features(self._method, images)
            return torch.stack([each(features) if each else own.float() for each in fitted])

        return predict

    def state_dict(self) -> dict[str, Tensor]:
        during_task = {"before": self._before} if len(self._before) else {}
        return self._statistics.state_dict() | during_task

    def load_state_dict(self, state: dict[str, Tensor]) -> None:
        state = dict(state)
        self._before = state.pop("before", self._before[:0]).to(self._before.device)
        self._statistics.load_state_dict(state)

    def _with(self, task: Task) -> nn.ModuleDict:
        statistics: Any = deepcopy(self._statistics)
        features = self._task_features(task)
        if task.index > 0:
            statistics["linear"].carry(drift_matrix(self._before, features, DRIFT_PENALTY))
        for each in statistics.values():
            each.add(features, task.train.labels)
        return statistics

    def _task_features(self, task: Task) -> Tensor:
        return torch.cat([self._features(sample.images) for sample in sweep(Draw(task.train))])

    @torch.no_grad()
    def _features(self, images: Tensor) -> Tensor:
        return predict_with_features(self._method, images)[1]


def fit_stored(state: dict[str, Tensor], chosen: ClassifierSettings) -> LinearClassifier:
    """The chosen classifier, from the `state_dict()` of `Classifiers` at a task's end."""
    own = {name: state[f"{chosen.drift}.{name}"] for name in ("counts", "means", "scatter")}
    statistics = ClassStatistics(*own["means"].shape)
    statistics.load_state_dict(own)
    return _FITS[chosen.classifier](statistics)
