"""The phases of a plan: a `Fit` optimises a loss, and an `Update` changes state directly."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import cos, pi
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from cilrepro.data.batches import Batch, Draw, epoch_sizes
from cilrepro.settings import FrozenModel


class Schedule(FrozenModel):
    """An optimiser and its rate. The defaults are those of MITM's section 4.1."""

    epochs: PositiveInt = 100
    """Epochs of a task's main phase. Other phases scale with it."""
    batch_size: int = Field(default=32, ge=2)
    """Images in a step."""
    optimiser: Literal["sgd", "adam"] = "sgd"
    """Built anew for each phase."""
    lr: PositiveFloat = 0.01
    """Learning rate at the start of each task."""
    backbone_lr_factor: PositiveFloat = 1.0
    """The rate of a timm or .py backbone's own weights, as a multiple of `lr`."""
    milestones: tuple[Annotated[float, Field(gt=0, lt=1)], ...] = (0.5, 0.85)
    """Shares of the epochs after which the rate falls."""
    lr_decay: PositiveFloat = 0.1
    """Factor on the rate at each milestone."""
    cosine: bool = False
    """Whether the rate also falls to 0 along half a cosine, epoch by epoch."""
    momentum: float = Field(default=0.9, ge=0, lt=1)
    """SGD's momentum."""
    weight_decay: NonNegativeFloat = 0.0
    """L2 penalty on every optimised parameter."""

    def rate(self, epoch: float) -> float:
        """The learning rate after so many epochs. It is asked for at every step."""
        passed = sum(epoch >= self.share(milestone) for milestone in self.milestones)
        wave = (1 + cos(pi * int(epoch) / self.epochs)) / 2 if self.cosine else 1
        return self.lr * self.lr_decay**passed * wave

    def share(self, factor: float) -> int:
        """A multiple of the epochs, rounded, and at least one."""
        return max(1, round(factor * self.epochs))

    def replace(self, **changes: Any) -> "Schedule":
        """A copy with some values changed, for another phase."""
        return Schedule(**self.model_dump(include=set(Schedule.model_fields)) | changes)


@dataclass(frozen=True)
class Loss:
    """Named, weighted scalars, which the runner sums."""

    terms: Mapping[str, Tensor]
    then: Callable[[], object] | None = None  # runs after the optimiser's step, without gradients


@dataclass(frozen=True)
class Fit:
    """Minimises a loss. The loss may branch on the task or on shapes, never on tensor values."""

    name: str
    loss: Callable[[Batch], Loss]
    data: Mapping[str, Draw]  # the first draw defines an epoch
    optimise: Sequence[nn.Module]  # all else is frozen
    train_mode: Sequence[nn.Module]  # all else is in eval mode
    schedule: Schedule
    monitor: bool = True  # whether per-iteration evaluation applies
    noise: Mapping[str, int] = field(default_factory=dict)  # random numbers a step needs, by name
    frozen: Sequence[Tensor] = ()  # views into optimised parameters that must not move
    clip: float | None = None  # the largest size of a gradient's element

    @property
    def steps(self) -> int:
        return self.schedule.epochs * len(epoch_sizes(self.data, self.schedule.batch_size))


@dataclass(frozen=True)
class Update:
    """Changes state in place, in eval mode and without gradients. A resume never splits it."""

    name: str
    run: Callable[[], object]


Phase = Fit | Update


def copy_state(source: nn.Module, into: nn.Module) -> None:
    """Copies weights and batch-norm statistics."""
    into.load_state_dict(source.state_dict())
