"""Distillation of old logits from a trailing network, shared by MITM and its two ablations."""

from typing import Literal

from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from cilrepro.core import Method, Recipe, Request, Task


class TrailingSettings(Method.Settings):
    trailing_norm: Literal["old", "task"] = "task"
    """The n of Eq. 6: task counts one task's classes, and old counts all old classes."""
    trailing_bn: Literal["train", "eval"] = "train"
    """Whether the frozen trailing network adapts its batch-norm statistics, as in the paper."""

    @classmethod
    def recipe(cls, request: Request) -> Recipe:
        return {"lr": 0.005} if request.chosen.get("tasks") == 20 else {}

    def adapting(self, trailing: nn.Module) -> list[nn.Module]:
        """The trailing network, if it belongs in a phase's `train_mode`."""
        return [trailing] if self.trailing_bn == "train" else []


class LeadingSettings(TrailingSettings):
    leading_weight: float = Field(default=1.0, ge=0, alias="lambda")
    """The weight on the leading loss, Eq. 8."""


def trailing_loss(logits: Tensor, target: Tensor, task: Task, settings: TrailingSettings) -> Tensor:
    """Eq. 6: the squared error on the old classes. Both tensors hold all classes."""
    error = mse_loss(logits[:, task.old], target[:, task.old].detach())
    if settings.trailing_norm == "task":
        return error * (task.old.stop / (task.new.stop - task.new.start))
    return error
