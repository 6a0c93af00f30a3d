"""MITM+, our own: MITM's trailing loss on one network, under a carried Gaussian classifier.

There is no leading network. The classifier reads every stage of the backbone, and the head serves
the training alone. docs/classifiers.md says how each part was chosen.
"""

from copy import deepcopy
from functools import partial
from typing import Literal

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, cross_entropy

from cilrepro.core import (
    Batch,
    Draw,
    Fit,
    Loss,
    Method,
    Phase,
    Recipe,
    Request,
    Setup,
    Task,
    Update,
    copy_state,
)
from cilrepro.methods.shared.trailing import TrailingSettings, trailing_loss


class MITMPlus(Method):
    class Settings(TrailingSettings):
        trailing_weight: NonNegativeFloat = 0.2
        """The weight on MITM's trailing loss, Eq. 6."""
        first_epochs: PositiveFloat = 3.0
        """The first task's epochs, as a multiple of `epochs`."""
        first_lr: PositiveFloat = 0.1
        """Learning rate of the first task. `lr` is the later ones'."""
        self_rotation: bool = True
        """Whether the first task adds a turned copy of each image, as a class of its own."""
        features: Literal["stages", "last"] = "stages"
        """What the classifier reads. A timm or .py backbone gives its last features alone."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            sgd = {"batch_size": 64, "lr": 0.03, "weight_decay": 2e-4}
            return sgd | {"milestones": (), "cosine": True}

    settings: Settings
    separated_softmax = True
    default_classifier = "gaussian"

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()
        self.trailing = deepcopy(self.network)
        shape = self.network.backbone.feature_dim, 3 * setup.task_sizes[0]
        self.turn_head = nn.utils.skip_init(nn.Linear, *shape, bias=False)
        nn.init.zeros_(self.turn_head.weight)

    def plan(self, task: Task) -> list[Phase]:
        settings, data, own = self.settings, {"stream": Draw(task.train)}, [self.network]
        if task.index == 0:
            longer = settings.replace(
                epochs=settings.share(settings.first_epochs), lr=settings.first_lr
            )
            fit = Fit(
                "main", partial(self.first_loss, task), data, [*own, self.turn_head], own, longer
            )
        else:
            adapting = [*own, *settings.adapting(self.trailing)]
            fit = Fit("main", partial(self.loss, task), data, own, adapting, settings)
        return [fit, Update("boundary", partial(copy_state, self.network, into=self.trailing))]

    def first_loss(self, task: Task, batch: Batch) -> Loss:
        x, y = batch["stream"].images, batch["stream"].labels
        if not self.settings.self_rotation:
            return Loss({"classification": cross_entropy(self.network(x).logits[:, task.new], y)})
        x, y = with_turned_copies(x, y, task.new.stop)
        logits, features = self.network(x)
        scores = torch.cat([logits[:, task.new], self.turn_head(features)], dim=1)
        return Loss({"classification": cross_entropy(scores, y)})

    def loss(self, task: Task, batch: Batch) -> Loss:
        x, y = batch["stream"].images, batch["stream"].labels
        logits = self.network(x).logits
        kept = trailing_loss(logits, self.trailing(x).logits, task, self.settings)
        return Loss(
            {
                "classification": cross_entropy(logits[:, task.new], y - task.new.start),
                "trailing": self.settings.trailing_weight * kept,
            }
        )

    def extract_features(self, images: Tensor) -> Tensor:
        if self.settings.features == "last" or self.setup.external:
            return self.network.features(images)
        return self.network.through(self.stage_features, images).float()

    def stage_features(self, x: Tensor) -> Tensor:
        """The last stage's mean, and each earlier stage's means over the image's four quarters."""
        backbone, features = self.network.backbone, []
        x = backbone.stem(x)
        for stage in backbone.stages:
            x = stage(x)
            side = 1 if stage is backbone.stages[-1] else 2
            features.append(adaptive_avg_pool2d(x, side).flatten(1))
        return torch.cat(features, dim=1)

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits


def with_turned_copies(images: Tensor, labels: Tensor, classes: int) -> tuple[Tensor, Tensor]:
    """Appends each image, turned by one to three right angles. Each turn of a class is a class."""
    copies = [images[turn::3].rot90(turn + 1, (1, 2)) for turn in range(3)]
    turned = [classes + 3 * labels[turn::3] + turn for turn in range(3)]
    return torch.cat([images, *copies]), torch.cat([labels, *turned])
