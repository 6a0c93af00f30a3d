"""The online protocol of Caccia et al. 2022, in which a method sees each new image once."""

from dataclasses import replace
from typing import ClassVar, Literal

from cilrepro.core.method import Method, Recipe
from cilrepro.data.images import ImageFormat

ONLINE = "online"
# A method takes those of these settings that it has.
PROTOCOL: Recipe = {
    "tasks": 20,
    "eval_every": 0,  # scoring every tenth step, as the authors do, takes nine times the training
    "backbone": "resnet18-slim",
    "epochs": 1,
    "batch_size": 10,
    "optimiser": "sgd",
    "lr": 0.1,
    "milestones": (),
    "cosine": False,
    "momentum": 0.0,
    "weight_decay": 0.0,
    "buffer": 10_000,
    "buffer_per_class": None,
}
_TO_UNIT_RANGE = (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)  # this mean and deviation give −1 to 1


class OnlineSettings(Method.Settings):
    variant: Literal["offline", "online"] = "offline"
    """online is the recipe of Caccia et al.: 20 tasks, one pass, and batches of 10."""
    online_augment: bool = False
    """Whether variant=online crops and flips the images."""

    online_recipe: ClassVar[Recipe] = {}  # the values in which a method departs from the protocol

    def pixels(self, usual: ImageFormat) -> ImageFormat:
        if self.variant != ONLINE:
            return usual
        return replace(usual, augment=self.online_augment, normalisation=_TO_UNIT_RANGE)
