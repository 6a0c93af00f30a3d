"""APR: LwF that also distils on new images which an attack has made to look like old classes.

Honda 2026, "Adversarial Pseudo-replay for Exemplar-free Class-incremental Learning". Such images
also measure how each old class has drifted. The head serves the training alone.
"""

from collections.abc import Callable
from functools import cache, partial
from math import sqrt
from typing import ClassVar

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import normalize

from cilrepro.core import (
    Batch,
    Draw,
    Fit,
    Loss,
    Phase,
    Recipe,
    Request,
    Schedule,
    Setup,
    Task,
    Update,
    class_features,
    copy_state,
    drift_matrix,
)
from cilrepro.methods.shared.lwf_recipe import GREY, LwFMethod, LwFSettings
from cilrepro.methods.shared.mahalanobis import Mahalanobis, ShrinkageSettings, covariance
from cilrepro.methods.shared.pseudo_replay import Candidates, FixedViews, perturb

REVISION = 2
DRIFT_BATCH = 64  # images that share one gradient's norm, and of which one must succeed


class APR(LwFMethod):
    class Settings(LwFSettings, ShrinkageSettings):
        first_epochs: PositiveFloat = 2.0
        """The first task's epochs, as a multiple of `epochs`."""
        first_batch_size: int = Field(default=64, ge=2)
        """Images in a step of the first task."""
        replay_batch_size: PositiveInt = 64
        """Perturbed images that join each later step."""
        replay_candidates: PositiveInt = 200
        """The new images nearest each old class, from which its perturbed ones are made."""
        replay_steps: PositiveInt = 4
        """Steps of the attack on them."""
        replay_step_size: PositiveFloat = 8.0
        """An image's step, in normalised pixels. The authors' 64 is for a whole batch of 64."""
        target_noise: NonNegativeFloat = 1.0
        """The noise on the attack's targets, in the old classes' mean deviations."""
        drift_candidates: PositiveInt = 1000
        """The new images nearest each old class, which are attacked to measure its drift."""
        drift_steps: PositiveInt = 9
        """Steps of that attack in a round."""
        drift_rounds: PositiveInt = 11
        """The most rounds. They end once an image of the batch is taken for the old class."""
        drift_step_size: PositiveFloat = 25 / sqrt(1000)
        """An image's step, in normalised pixels. The authors' 25 is for a whole batch of 1,000."""
        transfer_penalty: PositiveFloat = 0.1
        """Pulls the map that carries a covariance towards the identity."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            sgd = {"milestones": (), "cosine": True, "weight_decay": 2e-4}
            if request.size <= 32:
                return sgd | {"diagonal_shrinkage": 24.0, "off_diagonal_shrinkage": 24.0}
            larger: Recipe = {"batch_size": 64, "autoaugment": False}
            larger |= {"replay_steps": 6, "drift_steps": 6}
            larger |= {"diagonal_shrinkage": 40.0, "off_diagonal_shrinkage": 40.0}
            if request.size <= 64:
                return sgd | larger
            imagenet = {"backbone": "resnet18-imagenet", "epochs": 60, "first_epochs": 200 / 60}
            # The authors attack 16 images at once, and add up two such steps.
            replay = {"replay_batch_size": 32, "replay_steps": 2, "replay_step_size": 16.0}
            return sgd | larger | imagenet | replay | {"drift_steps": 3, "drift_rounds": 33}

        def first_schedule(self) -> Schedule:
            first = super().first_schedule().replace(epochs=self.share(self.first_epochs))
            return first.replace(batch_size=self.first_batch_size, milestones=self.milestones)

    settings: Settings
    fill = GREY
    contract_settings: ClassVar[Recipe] = {
        "first_batch_size": 8,
        "replay_batch_size": 4,
        "replay_candidates": 10,
        "replay_steps": 1,
        "drift_candidates": 8,
        "drift_steps": 1,
        "drift_rounds": 2,
    }
    means: Tensor
    covariances: Tensor

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        classes, width = setup.classes, self.network.backbone.feature_dim
        self.candidates = Candidates(classes, settings.replay_candidates)
        self.classifier = Mahalanobis(classes, width, settings)
        self.register_buffer("means", torch.zeros(classes, width))
        self.register_buffer("covariances", torch.zeros(classes, width, width))

    def plan(self, task: Task) -> list[Phase]:
        finish = Update("statistics", partial(self.add_classes, task))
        if task.index == 0:
            return [self.first_fit(task), finish]
        size, own = self.settings.replay_batch_size, [self.network]
        views = FixedViews.of(self.draw(task), self.setup.generator("replay", task.index))
        select = partial(self.candidates.select, task, views, self.teacher, self.means)
        data = {"stream": self.draw(task), "replay": self.candidates.draw(task, size)}
        noise = {"replay": size, "targets": size * self.means.shape[1]}
        loss = partial(self.loss, task, views)
        return [
            Update("grow", partial(self.grow, task)),
            Update("candidates", select),
            Fit("main", loss, data, own, own, self.settings, monitor=False, noise=noise),
            *self.drift_compensation(task),
            finish,
        ]

    def loss(self, task: Task, views: FixedViews, batch: Batch) -> Loss:
        images = torch.cat([batch["stream"].images, self.pseudo_replay(task, views, batch)])
        return self.lwf_loss(task, images, batch["stream"].labels)

    def pseudo_replay(self, task: Task, views: FixedViews, batch: Batch) -> Tensor:
        """Candidates, pushed towards their old classes' means plus noise. Nothing is clamped."""
        images, classes = self.candidates.take(task, views, batch, "replay")
        deviation = self.covariances[task.old].diagonal(dim1=1, dim2=2).mean().sqrt()
        normal = torch.special.ndtri(batch.noise["targets"].clamp(min=1e-16)).float()
        noise = self.settings.target_noise * deviation * normal.view(len(images), -1)
        targets = self.means[classes] + noise
        for _ in range(self.settings.replay_steps):
            images = perturb(self.teacher, images, targets, self.settings.replay_step_size)
        return images

    def drift_compensation(self, task: Task) -> list[Update]:
        """An update for each old class, since its attack is long.

        All attacks aim at the means as they were. Until the last is over, a moved mean waits in
        the classifier's centre, which `add_classes` sets anew.
        """
        means, moved = self.means[task.old], self.classifier.centres[task.old]
        views = FixedViews.of(Draw(task.train), self.setup.generator("drift", task.index))
        nearest = cache(partial(views.nearest, self.teacher, means, self.settings.drift_candidates))
        return [
            *(
                Update(f"drift {label}", partial(self.move_class, label, means, views, nearest))
                for label in range(task.old.stop)
            ),
            Update("drift", partial(means.copy_, moved)),
        ]

    def move_class(
        self, label: int, means: Tensor, views: FixedViews, nearest: Callable[[], Tensor]
    ) -> None:
        """It moves as the images do that the teacher takes for it, if there are any."""
        batches = nearest()[label].split(DRIFT_BATCH)
        pairs = [self.attack(views.read(rows), means, label) for rows in batches]
        before, after = (torch.cat(features) for features in zip(*pairs, strict=True))
        self.classifier.centres[label] = means[label]
        if len(before):
            self.classifier.centres[label] += (after - before).mean(dim=0)
            centred = before - before.mean(dim=0), after - after.mean(dim=0)
            transfer = drift_matrix(*centred, self.settings.transfer_penalty).float()
            self.covariances[label] = transfer.T @ self.covariances[label] @ transfer

    def attack(self, images: Tensor, means: Tensor, label: int) -> tuple[Tensor, Tensor]:
        """The old and the new features of those images whose nearest mean becomes `label`'s."""
        for _ in range(self.settings.drift_rounds):
            for _ in range(self.settings.drift_steps):
                images = perturb(self.teacher, images, means[label], self.settings.drift_step_size)
                images.clamp_(0, 255)
            before = self.teacher.features(images)
            if (taken := torch.cdist(before, means).argmin(dim=1) == label).any():
                return before[taken], self.network.features(images)[taken]
        return before[:0], before[:0]

    def add_classes(self, task: Task) -> None:
        for label, features in enumerate(class_features(self.network, task.train), task.new.start):
            self.means[label], self.covariances[label] = features.mean(dim=0), covariance(features)
        for label, centre in enumerate(normalize(self.means[task.seen])):
            self.classifier.set_class(label, centre, self.covariances[label])
        copy_state(self.network, into=self.teacher)

    def predict(self, images: Tensor) -> Tensor:
        return self.classifier(normalize(self.network.features(images)))
