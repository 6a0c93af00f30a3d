"""What a method's file needs. The modules of this package that are not named here are internal."""

from cilrepro.data.batches import Batch, Draw, sweep
from cilrepro.data.memory import Memory
from cilrepro.data.tasks import Task
from cilrepro.methods.core.common import class_features, hinton, supervised
from cilrepro.methods.core.exemplars import MemorySettings
from cilrepro.methods.core.method import Method, Recipe, Request, Setup
from cilrepro.methods.core.phases import Fit, Loss, Phase, Schedule, Update, copy_state

__all__ = [
    "Batch",
    "Draw",
    "Fit",
    "Loss",
    "Memory",
    "MemorySettings",
    "Method",
    "Phase",
    "Recipe",
    "Request",
    "Schedule",
    "Setup",
    "Task",
    "Update",
    "class_features",
    "copy_state",
    "hinton",
    "supervised",
    "sweep",
]
