"""FeCAM: a frozen backbone, and the Mahalanobis distance under each class's own covariance.

Goswami et al. 2023, "FeCAM: Exploiting the Heterogeneity of Class Distributions in Exemplar-Free
Continual Learning". The head serves the first task's training alone. With `frozen`, as in the
paper's runs on a pretrained transformer, nothing is trained.
"""

from functools import partial
from typing import Any, Self

import torch
from pydantic import PositiveFloat, model_validator
from torch import Tensor
from torch.nn.functional import normalize

from cilrepro.core import (
    ClassStatistics,
    FrozenNetwork,
    Method,
    Phase,
    Recipe,
    Request,
    Setup,
    Task,
    Update,
    class_features,
    supervised,
)
from cilrepro.methods.shared.frozen_linear import FewShotSettings
from cilrepro.methods.shared.lwf_recipe import GREY, cosine_network, lwf_draw
from cilrepro.methods.shared.mahalanobis import Mahalanobis, ShrinkageSettings, covariance

REVISION = 2


class FeCAM(Method):
    class Settings(ShrinkageSettings, FewShotSettings):
        frozen: bool = False
        """Takes a pretrained backbone as it is. The default with a timm or .py backbone."""
        power: PositiveFloat = 0.5
        """Tukey's transform raises each feature to this power. 1 turns it off."""
        autoaugment: bool = True
        """Adds brightness jitter and AutoAugment. The default for images of up to 32 pixels."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            if request.chosen.get("frozen", cls.pretrained(request)):
                own = {"frozen": True, "power": 1.0, "off_diagonal_shrinkage": 0.0}
                published = request.chosen.get("protocol") == "published"
                scaling = {"interpolation": "bilinear"} if published else {}
                return super().recipe(request) | own | scaling
            return {
                "epochs": 200,
                "batch_size": 128,
                "lr": 0.1,
                "milestones": (),
                "cosine": True,
                "weight_decay": 5e-4,
                "autoaugment": request.size <= 32,
                # The authors' code shrinks twice by 1, which equals once by 3.
                "diagonal_shrinkage": 3.0,
                "off_diagonal_shrinkage": 3.0,
            }

        @model_validator(mode="after")
        def _suits_the_backbone(self) -> Self:
            if self.protocol == "published" and not self.frozen:
                raise ValueError("protocol is for a frozen backbone. Set frozen=true as well")
            if self.power != 1 and (self.frozen or self.pretrained(Request(chosen=dict(self)))):
                raise ValueError(
                    "A pretrained backbone's features may be negative, and then have no root. "
                    "Set power=1"
                )
            return self

    settings: Settings

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        if settings.frozen:
            self.frozen = FrozenNetwork(setup)
            width = self.frozen.feature_dim
        else:
            self.network = cosine_network(setup)
            width = self.network.backbone.feature_dim
        self.classifier = Mahalanobis(setup.classes, width, settings)

    @classmethod
    def trains_no_network(cls, settings: Any) -> bool:
        return settings.frozen

    def plan(self, task: Task) -> list[Phase]:
        if self.settings.frozen:
            return [Update("statistics", partial(self.add_frozen_classes, task))]
        describe = Update("statistics", partial(self.add_classes, task))
        if task.index > 0:
            return [describe]
        draw = lwf_draw(task, self.settings.autoaugment, GREY)
        return [supervised(self.network, draw, task.seen, self.settings, monitor=False), describe]

    def tukey(self, features: Tensor) -> Tensor:
        """Makes features less skewed. They follow a ReLU, so none is negative."""
        return features**self.settings.power

    def add_classes(self, task: Task) -> None:
        for label, features in enumerate(class_features(self.network, task.train), task.new.start):
            centre = normalize(self.tukey(features.mean(dim=0)), dim=0)
            self.classifier.set_class(label, centre, covariance(self.tukey(features)))

    def add_frozen_classes(self, task: Task) -> None:
        """The mean and covariance of unit features, a class at a time, as the images come."""
        unfinished: dict[int, ClassStatistics] = {}
        for features, labels in self.frozen.batches(task):
            for label in labels.unique().tolist():
                fresh = ClassStatistics(1, features.shape[1]).to(features.device)
                statistics, own = unfinished.setdefault(label, fresh), labels == label
                statistics.add(normalize(features[own]), torch.zeros_like(labels[own]))
                if (count := int(statistics.counts)) == (task.train.labels == label).sum():
                    unbiased = unfinished.pop(label).scatter / max(count - 1, 1)
                    self.classifier.set_class(label, statistics.means[0], unbiased)
        if self.too_few_images(task.seen):
            self.classifier.drop_covariances()

    def too_few_images(self, classes: slice) -> bool:
        """A covariance from few images puts its class on another scale than the others."""
        guarded, fewest = (
            self.settings.frozen and self.settings.few_shot,
            min(self.setup.class_counts[classes], default=0),
        )
        return guarded and fewest < self.frozen.feature_dim / 2

    def chosen_values(self) -> dict[str, float | str]:
        return {"distance": "cosine" if self.too_few_images(slice(None)) else "mahalanobis"}

    def extract_features(self, images: Tensor) -> Tensor:
        return self.frozen(images) if self.settings.frozen else self.network.features(images)

    def predict(self, images: Tensor) -> Tensor:
        return self.classifier(normalize(self.tukey(self.extract_features(images))))
