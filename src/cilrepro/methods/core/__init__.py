"""All that a method's file needs to import."""

from cilrepro.data.batches import Batch, Draw
from cilrepro.data.tasks import Task
from cilrepro.methods.core.method import Method, Setup
from cilrepro.methods.core.phases import Fit, Loss, Phase, Schedule, Update, copy_state
from cilrepro.methods.core.trailing import TrailingSettings, trailing_loss

__all__ = [
    "Batch",
    "Draw",
    "Fit",
    "Loss",
    "Method",
    "Phase",
    "Schedule",
    "Setup",
    "Task",
    "TrailingSettings",
    "Update",
    "copy_state",
    "trailing_loss",
]
