"""iCaRL: sigmoid outputs distil the old classes, and the nearest mean of exemplars predicts.

Rebuffi et al. 2017, "iCaRL: Incremental Classifier and Representation Learning".
"""

from copy import deepcopy
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, one_hot

from cilrepro.core import (
    Batch,
    BufferSettings,
    Draw,
    Fit,
    Loss,
    Method,
    Phase,
    Recipe,
    ReplayBuffer,
    Request,
    Setup,
    Task,
    Update,
    copy_state,
    cosine_scores,
    reset_rows,
    sweep,
)
from cilrepro.methods.shared.herding import store_herded

# The published rate of 2 is for a mean over CIFAR-100's outputs. Dividing by their number on every
# set keeps that rate right where there are fewer classes.
_OUTPUTS = 100


class ICaRL(Method):
    class Settings(BufferSettings):
        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            rate = {"lr": 2.0, "milestones": (0.7, 0.9), "lr_decay": 0.2}
            return rate | {"epochs": 70, "batch_size": 128, "weight_decay": 1e-5, "buffer": 2000}

    settings: Settings
    means: Tensor

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()
        self.teacher = deepcopy(self.network)
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels)
        self.register_buffer("means", torch.zeros(setup.classes, self.network.backbone.feature_dim))

    def plan(self, task: Task) -> list[Phase]:
        """The means are stale inside a task, so only its end is scored."""
        settings, network = self.settings, [self.network]
        stored = sum(settings.quotas(self.setup, task.old.stop))
        data = {"stream": Draw(task.train + self.memory.first(stored) if stored else task.train)}
        quotas = settings.quotas(self.setup, task.seen.stop)
        return [
            Update("grow", partial(self.grow, task)),
            Fit("main", partial(self.loss, task), data, network, network, settings, monitor=False),
            Update("herd", partial(store_herded, self.memory, self.network, task, quotas)),
            Update("means", partial(self.measure, sum(quotas))),
            Update("teacher", partial(copy_state, self.network, into=self.teacher)),
        ]

    def grow(self, task: Task) -> None:
        reset_rows(self.network.head, task.new, self.setup.generator("head", task.index))

    def loss(self, task: Task, batch: Batch) -> Loss:
        """Algorithm 3: a new class's target is the label, and an old one's the teacher's output."""
        x, y = batch["stream"].images, batch["stream"].labels
        logits = self.network(x).logits
        labels = (y[:, None] == torch.arange(self.setup.classes, device=y.device)).float()

        def error(classes: slice, targets: Tensor) -> Tensor:
            total = binary_cross_entropy_with_logits(
                logits[:, classes], targets[:, classes], reduction="sum"
            )
            return total / (len(y) * _OUTPUTS)

        terms = {"classification": error(task.new, labels)}
        if task.index > 0:
            terms["distillation"] = error(task.old, self.teacher(x).logits.detach().sigmoid())
        return Loss(terms)

    def measure(self, stored: int) -> None:
        """Algorithm 1. A cosine ignores a vector's length, so each sum can stand for its mean."""
        self.means.zero_()
        for sample in sweep(Draw(self.memory.first(stored))):
            members = one_hot(sample.labels, self.setup.classes).float()
            self.means += members.T @ normalize(self.network.features(sample.images))

    def predict(self, images: Tensor) -> Tensor:
        return cosine_scores(self.network.features(images), self.means)
