"""LwF with learnable drift compensation: a linear map carries the old class means along.

Gomez-Villa et al. 2024, "Exemplar-free Continual Representation Learning via Learnable Drift
Compensation". The nearest mean predicts. The head serves the training alone.
"""

from functools import partial
from math import ceil
from typing import ClassVar

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from cilrepro.core import (
    Batch,
    Fit,
    Loss,
    Phase,
    Recipe,
    Schedule,
    Setup,
    Task,
    Update,
    class_features,
    class_means,
    copy_state,
    cosine_scores,
    epoch_sizes,
    reset_rows,
)
from cilrepro.methods.shared.lwf_recipe import LwFMethod, LwFSettings


class LwFLDC(LwFMethod):
    class Settings(LwFSettings):
        projector_steps: PositiveInt = 800
        """The fewest steps for the map. It starts at random, so it cannot shorten with `epochs`."""
        projector_lr: PositiveFloat = 1e-3
        """Adam's rate for the map."""

    settings: Settings
    contract_settings: ClassVar[Recipe] = {"projector_steps": 12}
    means: Tensor

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        width = self.network.backbone.feature_dim
        self.projector = nn.Linear(width, width, bias=False)
        nn.init.zeros_(self.projector.weight)  # drawn at each task
        self.register_buffer("means", torch.zeros(setup.classes, width))

    def plan(self, task: Task) -> list[Phase]:
        network, settings = self.network, self.settings
        data = {"stream": self.draw(task)}
        finish = Update("means", partial(self.move_means, task))
        if task.index == 0:
            return [self.first_fit(task), finish]
        enough = ceil(settings.projector_steps / len(epoch_sizes(data, settings.batch_size)))
        adam = Schedule(
            optimiser="adam",
            epochs=max(settings.share(0.2), enough),
            batch_size=settings.batch_size,
            lr=settings.projector_lr,
            milestones=(),
        )
        # The means are stale until the task ends, so nothing is monitored.
        loss = partial(self.loss, task)
        return [
            Update("grow", partial(self.grow, task)),
            Fit("main", loss, data, [network], [network], settings, monitor=False),
            Fit("projector", self.projection_loss, data, [self.projector], [], adam, monitor=False),
            finish,
        ]

    def grow(self, task: Task) -> None:
        super().grow(task)
        reset_rows(self.projector, slice(None), self.setup.generator("projector", task.index))

    def loss(self, task: Task, batch: Batch) -> Loss:
        return self.lwf_loss(task, batch["stream"].images, batch["stream"].labels)

    def projection_loss(self, batch: Batch) -> Loss:
        x = batch["stream"].images
        carried = self.projector(self.teacher.features(x))
        return Loss({"projection": mse_loss(carried, self.network.features(x))})

    def move_means(self, task: Task) -> None:
        self.means[task.new] = class_means(class_features(self.network, task.train))
        self.means[task.old] = self.projector(self.means[task.old])
        copy_state(self.network, into=self.teacher)

    def predict(self, images: Tensor) -> Tensor:
        return cosine_scores(self.network.features(images), self.means)
