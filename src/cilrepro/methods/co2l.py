"""Co2L: contrastive learning with old images as negatives, and distillation of their relations.

Cha et al. 2021, "Co2L: Contrastive Continual Learning". A linear probe, trained anew after each
task, makes the prediction.
"""

from copy import deepcopy
from functools import partial
from math import cos, pi
from typing import ClassVar

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from cilrepro.core import (
    BalancedSampler,
    Batch,
    Draw,
    Fit,
    Loss,
    Method,
    Phase,
    Recipe,
    ReplayBuffer,
    Request,
    Schedule,
    Setup,
    Task,
    Update,
    copy_state,
    reset_rows,
)
from cilrepro.methods.shared.contrastive import log_neighbours, supervised_contrast
from cilrepro.methods.shared.murata_framework import (
    BaseLoss,
    Framework,
    FrameworkSettings,
    plain_features,
    trace,
    two_path_network,
)


class WarmCosine(Schedule):
    """A linear rise, step by step, then a cosine down to a thousandth of the rate."""

    later_epochs: int  # the rise takes a tenth of these, in the longer first task too

    def rate(self, epoch: float) -> float:
        lr = self.lr * self.lr_decay ** sum(epoch >= self.share(m) for m in self.milestones)

        def wave(share: float) -> float:
            return lr * (0.001 + 0.999 * (1 + cos(pi * share)) / 2) if self.cosine else lr

        if (risen := epoch / (self.later_epochs / 10)) < 1:
            return (1 - risen) * self.lr / 50 + risen * wave(0.1)
        return wave((int(epoch) + 1) / self.epochs)


def projection(features: int, classes: int) -> nn.Module:
    return nn.Sequential(nn.Linear(features, features), nn.ReLU(), nn.Linear(features, 128))


class Co2L(Method):
    class Settings(FrameworkSettings):
        first_epochs: PositiveFloat = 5.0
        """The first task's epochs, as a multiple of `epochs`."""
        temperature: PositiveFloat = 0.5
        """τ of the contrastive loss."""
        student_temperature: PositiveFloat = 0.2
        """κ of the relation distillation."""
        teacher_temperature: PositiveFloat = 0.01
        """Its κ*."""
        distillation: NonNegativeFloat = 1.0
        """Its weight."""
        probe_lr: PositiveFloat = 1.0
        """Learning rate of the probe, which trains for `epochs` at half the batch size."""
        min_crop_area: float = Field(default=0.2, gt=0, le=1)
        """The smallest share of an image that a view keeps."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            sgd = {"batch_size": 512, "lr": 0.5, "weight_decay": 1e-4}
            stem = {"backbone": "resnet18-imagenet"} if request.size > 64 else {}
            crop = {"min_crop_area": 0.1} if 32 < request.size <= 64 else {}
            return sgd | stem | crop | {"milestones": (), "cosine": True, "buffer": 200}

    settings: Settings
    contract_settings: ClassVar[Recipe] = {"buffer": 8, "first_epochs": 1}

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = two_path_network(setup, settings, projection)
        self.teacher = deepcopy(self.network)
        self.framework = Framework(settings, setup, self.network)
        self.probe = nn.Linear(self.network.backbone.feature_dim, setup.classes)
        reset_rows(self.probe, slice(None), setup.generator("probe"))
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels)

    def plan(self, task: Task) -> list[Phase]:
        settings = self.settings
        strong = self.setup.pixels.strong_with(settings.min_crop_area)
        stored = settings.quotas(self.setup, task.old.stop)
        images = task.train + self.memory.first(sum(stored)) if stored else task.train
        epochs = settings.epochs if task.index > 0 else settings.share(settings.first_epochs)
        schedule = settings.replace(epochs=epochs).model_dump()
        represent = Fit(
            "main",
            loss=partial(self.loss, task),
            data={"stream": Draw(images, transform=strong, views={"second": strong})},
            optimise=[self.network, self.framework],
            train_mode=[self.network, self.framework, self.teacher],
            schedule=WarmCosine(**schedule, later_epochs=settings.epochs),
            monitor=False,  # there is no classifier until the probe is trained
        )
        balanced = BalancedSampler((*self.setup.class_counts[task.new], *stored))
        stepped = Schedule(
            epochs=settings.epochs,
            batch_size=max(2, settings.batch_size // 2),
            lr=settings.probe_lr,
            milestones=(0.6, 0.75, 0.9),
            lr_decay=0.2,
        )
        data = {"stream": Draw(images, transform=strong, sampler=balanced)}
        random = self.setup.generator("probe", task.index)
        return [
            represent,
            Update("new probe", partial(reset_rows, self.probe, slice(None), random)),
            Fit("probe", self.probe_loss, data, [self.probe], [], stepped, monitor=False),
            Update("store", partial(self.store_exemplars, task)),
            Update("reweigh", partial(self.framework.reweigh, self.network, task.train)),
            Update("teacher", partial(copy_state, self.network, into=self.teacher)),
        ]

    def loss(self, task: Task, batch: Batch) -> Loss:
        sample, ssl, kept, awkd = batch["stream"], None, None, {}
        x, y = torch.cat([sample.images, sample.views["second"]]), sample.labels.repeat(2)
        student = trace(self.network, x)
        embeddings = normalize(self.network.head(student.features))
        if self.framework.simsiam:
            plain = plain_features(self.network, x) if student.plain is None else student.plain
            ssl = self.framework.simsiam(*plain.chunk(2))
        if task.index > 0:
            teacher = trace(self.teacher, x)
            kept = self.relations(embeddings, normalize(self.teacher.head(teacher.features)))
            awkd = self.framework.distil(
                self.network, student.sources, self.teacher, teacher.sources
            )
        return Loss(
            self.framework.total(BaseLoss(self.contrast(task, embeddings, y), kept), ssl, awkd)
        )

    def contrast(self, task: Task, embeddings: Tensor, y: Tensor) -> Tensor:
        """Only new images are anchors. The factor τ / 0.07 is that of the authors' code."""
        anchors = supervised_contrast(embeddings, y, self.settings.temperature)
        return self.settings.temperature / 0.07 * (anchors * (y >= task.new.start)).mean()

    def relations(self, student: Tensor, teacher: Tensor) -> Tensor:
        """Instance-wise relation distillation. The student's diagonal is 0, so it drops out."""
        target = log_neighbours(teacher, self.settings.teacher_temperature).exp()
        errors = -target * log_neighbours(student, self.settings.student_temperature)
        return self.settings.distillation * errors.sum(dim=1).mean()

    def probe_loss(self, batch: Batch) -> Loss:
        scores = self.predict(batch["stream"].images)
        return Loss({"classification": cross_entropy(scores, batch["stream"].labels)})

    def store_exemplars(self, task: Task) -> None:
        """Random ones. They are stored in random order, so thinning is random too."""
        quotas, start = self.settings.quotas(self.setup, task.seen.stop), 0
        self.memory.thin(quotas[task.old])
        random = self.setup.generator("exemplars", task.index)
        for count, quota in zip(self.setup.class_counts[task.new], quotas[task.new], strict=True):
            chosen = start + torch.randperm(count, generator=random)[:quota]
            self.memory.append(*task.train.read(chosen.to(task.train.labels.device)))
            start += count

    def predict(self, images: Tensor) -> Tensor:
        return self.probe(self.network.features(images))
