"""DPCR: LwF, a linear map that carries the old classes' statistics along, and ridge regression.

He et al. 2025, "Semantic Shift Estimation via Dual-Projection and Classifier Reconstruction for
Exemplar-Free Class-Incremental Learning". The head serves the training alone.
"""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial

import torch
from pydantic import PositiveFloat
from torch import Tensor

from cilrepro.core import (
    Batch,
    ClassStatistics,
    Draw,
    Fit,
    LinearClassifier,
    Loss,
    Phase,
    Recipe,
    Request,
    Sample,
    Setup,
    Task,
    Update,
    copy_state,
    drift_matrix,
    sweep,
)
from cilrepro.methods.shared.lwf_recipe import GREY, LwFMethod, LwFSettings

REVISION = 2


class DPCR(LwFMethod):
    class Settings(LwFSettings):
        ridge_penalty: PositiveFloat = 200.0
        """The classifier's penalty. It is added to a sum, so fewer images call for less."""
        projection_penalty: PositiveFloat = 1e-9
        """Pulls the map towards the identity. Raise it for a task of few images."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            larger = {"ridge_penalty": 2000.0} if request.size > 32 else {}
            return super().recipe(request) | larger

    settings: Settings
    fill = GREY
    weight: Tensor
    bias: Tensor

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        width = self.network.backbone.feature_dim
        self.statistics = ClassStatistics(setup.classes, width)
        self.register_buffer("weight", torch.zeros(width, setup.classes))
        self.register_buffer("bias", torch.zeros(setup.classes))  # rules out the unseen classes

    def plan(self, task: Task) -> list[Phase]:
        reconstruct = Update("classifier", partial(self.reconstruct, task))
        if task.index == 0:
            return [self.first_fit(task), reconstruct]
        loss, data, own = partial(self.loss, task), {"stream": self.draw(task)}, [self.network]
        return [
            Update("grow", partial(self.grow, task)),
            Fit("main", loss, data, own, own, self.settings, monitor=False),
            Update("projection", partial(self.project, task)),
            reconstruct,
        ]

    def loss(self, task: Task, batch: Batch) -> Loss:
        return self.lwf_loss(task, batch["stream"].images, batch["stream"].labels)

    def augmented_pass(self, task: Task) -> Iterator[Sample]:
        return sweep(self.draw(task), self.setup.generator("pass", task.index))

    def project(self, task: Task) -> None:
        """Fits the task-wise map on one augmented pass, and carries the old classes by it.

        The paper's second projection, onto each class's row space, is left out. The authors' code
        keeps every direction whose singular value is positive, and rounding leaves none at zero.
        """
        before, after = [], []
        for sample in self.augmented_pass(task):
            before.append(self.teacher.features(sample.images))
            after.append(self.network.features(sample.images))
        penalty = self.settings.projection_penalty
        self.statistics.carry(drift_matrix(torch.cat(before), torch.cat(after), penalty))

    def reconstruct(self, task: Task) -> None:
        """Ridge regression on all classes, with each one's weights scaled to unit length.

        As in the authors' code, new classes take part augmented, and are stored unaugmented.
        """
        seen = deepcopy(self.statistics)
        for sample in self.augmented_pass(task):
            seen.add(self.network.features(sample.images), sample.labels)
        weight, bias = seen.ridge(self.settings.ridge_penalty, unit_columns=True)
        self.weight.copy_(weight)
        self.bias.copy_(bias)
        for sample in sweep(Draw(task.train)):
            self.statistics.add(self.network.features(sample.images), sample.labels)
        copy_state(self.network, into=self.teacher)

    def predict(self, images: Tensor) -> Tensor:
        return LinearClassifier(self.weight, self.bias)(self.network.features(images))
