"""The base class of the methods that fit a linear classifier to a frozen backbone's features."""

from abc import abstractmethod
from functools import partial

import torch
from torch import Tensor

from cilrepro.core import (
    FrozenNetwork,
    FrozenSettings,
    LinearClassifier,
    Method,
    Phase,
    Recipe,
    Request,
    Setup,
    Task,
    Update,
)


class FewShotSettings(FrozenSettings):
    few_shot: bool = True
    """Our own guard for classes of few images. It does nothing to large classes of one size."""

    @classmethod
    def recipe(cls, request: Request) -> Recipe:
        recipe = super().recipe(request)
        return recipe | {"few_shot": False} if recipe.get("protocol") == "published" else recipe


class FrozenLinear(Method):
    """A subclass gives `learn`, and `expand` if the classifier does not read plain features."""

    Settings = FrozenSettings

    accepts_known_classes = True
    weight: Tensor
    bias: Tensor

    def __init__(self, settings: FrozenSettings, setup: Setup, width: int | None = None) -> None:
        """`width` is that of `expand`'s result."""
        super().__init__(settings, setup)
        self.frozen = FrozenNetwork(setup)
        self.register_buffer("weight", torch.zeros(width or self.frozen.feature_dim, setup.classes))
        self.register_buffer("bias", torch.zeros(setup.classes))

    @classmethod
    def trains_no_network(cls, settings: Method.Settings) -> bool:
        return True

    @abstractmethod
    def learn(self, task: Task) -> LinearClassifier:
        """Adds a task to the method's statistics, and returns the classifier of all so far."""

    def expand(self, features: Tensor) -> Tensor:
        return features

    def plan(self, task: Task) -> list[Phase]:
        return [Update("statistics", partial(self._update, task))]

    def extract_features(self, images: Tensor) -> Tensor:
        return self.frozen(images)

    def predict(self, images: Tensor) -> Tensor:
        return LinearClassifier(self.weight, self.bias)(self.expand(self.frozen(images)))

    def _update(self, task: Task) -> None:
        classifier = self.learn(task)
        self.weight.copy_(classifier.weight)
        self.bias.copy_(classifier.bias)
