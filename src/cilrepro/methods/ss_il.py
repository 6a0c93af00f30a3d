"""SS-IL: new and stored images each get a softmax over their own classes alone.

Ahn et al. 2021, "SS-IL: Separated Softmax for Incremental Learning", in the form that Caccia et al.
2022 give it. The buffer is a reservoir, and only stored images are distilled.
"""

from copy import deepcopy
from functools import partial
from typing import ClassVar

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn.functional import cross_entropy

from cilrepro.core import (
    Batch,
    Draw,
    Fit,
    Loss,
    Method,
    OnlineSettings,
    Phase,
    Recipe,
    ReplayBuffer,
    Sample,
    Setup,
    Task,
    Update,
    class_ranges,
    copy_state,
    kd_loss,
)
from cilrepro.methods.shared.replay import ReplaySettings


class SSIL(Method):
    class Settings(OnlineSettings, ReplaySettings):
        distillation: NonNegativeFloat = 1.0
        """The weight on the distillation, which has one softmax for each earlier task."""
        temperature: PositiveFloat = 2.0
        """τ, which softens those softmaxes."""

        online_recipe: ClassVar[Recipe] = {"lr": 0.01, "distillation": 0.0}

    settings: Settings
    separated_softmax = True

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()
        self.teacher = deepcopy(self.network)
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels)

    def plan(self, task: Task) -> list[Phase]:
        size, network = self.settings.batch_size, [self.network]
        data = {"stream": Draw(task.train)}
        if task.index > 0:
            data["stored"] = self.memory.draw_old(size, task.old.stop)
        loss = partial(self.loss, task)
        return [
            Fit("main", loss, data, network, network, self.settings, noise={"lots": size}),
            Update("teacher", partial(copy_state, self.network, into=self.teacher)),
        ]

    def loss(self, task: Task, batch: Batch) -> Loss:
        stream = batch["stream"]
        logits = self.network(stream.images).logits[:, task.new]
        terms = {"classification": cross_entropy(logits, stream.labels - task.new.start)}
        if task.index > 0:
            terms |= self.replay(task, batch["stored"])
        room = self.settings.capacity(self.setup, task.seen.stop)
        return Loss(terms, partial(self.memory.offer, stream, batch.noise["lots"], room))

    def replay(self, task: Task, stored: Sample) -> dict[str, Tensor]:
        """A tiny reservoir can lose all its old images. These terms are then 0."""
        logits, any_old = self.network(stored.images).logits, stored.labels[0] < task.old.stop
        terms = {"replay": cross_entropy(logits[:, task.old], stored.labels * any_old)}
        if weight := self.settings.distillation:
            target, tau = self.teacher(stored.images).logits, self.settings.temperature
            earlier = class_ranges(self.setup.task_sizes[: task.index])
            by_task = [kd_loss(logits[:, each], target[:, each], tau) for each in earlier]
            terms["distillation"] = weight * torch.stack(by_task).sum()
        return {name: term * any_old for name, term in terms.items()}

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
