"""What run.json holds: a run's spec, and what happened when it ran. Imports no torch."""

from typing import Any

from pydantic import Field

from cilrepro.errors import counted
from cilrepro.settings import FrozenModel
from cilrepro.store.spec import FROZEN, RunSpec


class PlannedFit(FrozenModel):
    """One `Fit` of the method's plan."""

    name: str
    epochs: int
    lr: float


class RunRecord(RunSpec):
    """The fields that it adds to the spec are filled in when the run finishes."""

    fits: list[list[PlannedFit]] = Field(default_factory=list)  # for each task that was planned
    chosen: dict[str, Any] = Field(default_factory=dict)  # what the method chose from its images
    device: str = ""
    seconds: float | None = None
    min_acc_exact: bool = False
    class_counts: list[int] = Field(default_factory=list)
    stored_shape: list[int] = Field(default_factory=list)
    unscored_tasks: list[int] = Field(default_factory=list)  # whose test images were gone
    versions: dict[str, str] = Field(default_factory=dict)
    shared_code: str | None = None
    checksums: dict[str, str] | None = None
    commit: str | None = None  # only a recorded dump has one: that of the code which made it

    @property
    def first_fit(self) -> PlannedFit | None:
        return None if self.frozen else next((fit for task in self.fits for fit in task), None)

    @property
    def later_fit(self) -> PlannedFit | None:
        """The last task's counterpart of the first fit. Without one, that task's longest fit."""
        if (first := self.first_fit) is None:
            return None
        return max(
            self.fits[-1], key=lambda fit: (fit.name == first.name, fit.epochs), default=None
        )

    def schedule(self) -> str:
        """The epochs and learning rate of each task's main phase, in words."""
        first, later = self.first_fit, self.later_fit
        if first is None:
            return FROZEN if self.frozen or self.fits else super().schedule()
        start = f"{counted(first.epochs, 'epoch')} at rate {first.lr:g} in the first task"
        if later is None:
            return f"{start} alone"
        each = f"{counted(later.epochs, 'epoch')} a task at rate {later.lr:g}"
        if later.name != first.name:
            return f"{start}, then {each} in its phase {later.name}"
        return each if later == first else f"{each} ({first.epochs} at {first.lr:g} in the first)"
