"""The two kinds of phase in which a method describes its work on a task."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from cilrepro.data.batches import Batch, Draw, epoch_sizes
from cilrepro.settings import Frozen


class Schedule(Frozen):
    """SGD with a stepped rate. The defaults are those of MITM's section 4.1."""

    epochs: PositiveInt = 100
    """Epochs of a task's main phase."""
    batch_size: int = Field(default=32, ge=2)
    """Images in a step."""
    lr: PositiveFloat = 0.01
    """Learning rate at the start of each task."""
    milestones: tuple[Annotated[float, Field(gt=0, lt=1)], ...] = (0.5, 0.85)
    """Shares of the epochs after which the rate falls."""
    lr_decay: PositiveFloat = 0.1
    """Factor on the rate at each milestone."""
    momentum: float = Field(default=0.9, ge=0, lt=1)
    """SGD's momentum, cleared at the start of each phase."""
    weight_decay: NonNegativeFloat = 0.0
    """L2 penalty on every optimised parameter."""

    def rate(self, epoch: int) -> float:
        """The learning rate of an epoch, counted from 0."""
        passed = sum(epoch >= max(1, round(share * self.epochs)) for share in self.milestones)
        return self.lr * self.lr_decay**passed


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
