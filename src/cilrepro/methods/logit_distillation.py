"""Logit distillation: one softmax over old and new classes, and the trailing loss.

The MITM paper, Eq. 9. It prints phi in the cross-entropy; with no leading network that is theta.
"""

from copy import deepcopy
from functools import partial
from typing import Literal

from torch import Tensor
from torch.nn.functional import cross_entropy

from cilrepro.core import (
    Batch,
    Draw,
    Fit,
    Loss,
    Method,
    Phase,
    Setup,
    Task,
    Update,
    copy_state,
    supervised,
)
from cilrepro.methods.shared.trailing import TrailingSettings, trailing_loss


class LogitDistillation(Method):
    class Settings(TrailingSettings):
        ce_scope: Literal["all", "seen"] = "all"
        """The softmax covers all outputs, as Eq. 9 is written, or the classes seen so far."""

    settings: Settings
    needs_future_classes = property(lambda self: self.settings.ce_scope == "all")  # type: ignore[assignment]
    extendable_with = "ce_scope=seen"

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()  # theta
        self.trailing = deepcopy(self.network)  # psi

    def plan(self, task: Task) -> list[Phase]:
        fit = Fit(
            "main",
            loss=partial(self.loss, task),
            data={"stream": Draw(task.train)},
            optimise=[self.network],
            train_mode=[self.network, *self.settings.adapting(self.trailing)],
            schedule=self.settings,
        )
        if task.index == 0:
            fit = supervised(self.network, Draw(task.train), self.scope(task), self.settings)
        return [fit, Update("copy", partial(copy_state, self.network, into=self.trailing))]

    def scope(self, task: Task) -> slice:
        return slice(0, self.setup.classes) if self.settings.ce_scope == "all" else task.seen

    def loss(self, task: Task, batch: Batch) -> Loss:
        x, y = batch["stream"].images, batch["stream"].labels
        logits = self.network(x).logits
        terms = {
            "classification": cross_entropy(logits[:, self.scope(task)], y),
            "trailing": trailing_loss(logits, self.trailing(x).logits, task, self.settings),
        }
        return Loss(terms)  # Eq. 9

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
