"""Joint training, the upper bound: all classes at once, scored on the usual tasks."""

from typing import ClassVar

from torch import Tensor

from cilrepro.core import Draw, Method, OnlineSettings, Phase, Recipe, Setup, Task, supervised


class Joint(Method):
    class Settings(OnlineSettings):
        online_recipe: ClassVar[Recipe] = {"lr": 0.01}

    incremental = False

    def __init__(self, settings: Method.Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()

    def plan(self, task: Task) -> list[Phase]:
        """There is no task boundary to monitor."""
        return [supervised(self.network, Draw(task.train), task.seen, self.settings, monitor=False)]

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
