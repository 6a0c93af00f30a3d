"""What every method is: state, a plan for each task, and a prediction."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from pydantic import field_validator
from torch import Tensor, nn

from cilrepro.data.streams import seeded
from cilrepro.data.tasks import Task
from cilrepro.errors import unknown
from cilrepro.methods.core.phases import Phase, Schedule
from cilrepro.models.backbones import BACKBONES
from cilrepro.models.network import Network


@dataclass(frozen=True)
class Setup:
    """What a method may know before it sees an image."""

    task_sizes: list[int]
    backbone: str
    seed: int
    bf16: bool = False

    def network(self, name: str = "network") -> Network:
        """A new network, whose weights depend on the run's seed and on `name` alone."""
        with seeded(self.seed, "weights", name):
            return Network(BACKBONES[self.backbone](), sum(self.task_sizes), self.bf16)


class Method(nn.Module, ABC):
    """The constructor allocates all state, and `state_dict()` holds all of it."""

    class Settings(Schedule):
        backbone: str = "resnet18"
        """The feature extractor."""

        @field_validator("backbone")
        @classmethod
        def _known(cls, name: str) -> str:
            if name not in BACKBONES:
                raise ValueError(unknown("backbone", name, BACKBONES))
            return name

    incremental: ClassVar[bool] = True  # False: all classes arrive as one task
    separated_softmax: ClassVar[bool] = False  # True: a task of one class is refused
    exemplars: int = 0  # the most images that the state may hold

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__()
        self.settings, self.setup = settings, setup

    @abstractmethod
    def plan(self, task: Task) -> list[Phase]:
        """The phases that learn `task`. Calling this changes nothing."""

    @abstractmethod
    def predict(self, images: Tensor) -> Tensor:
        """A score for every class. Evaluation keeps those of the classes seen so far."""
