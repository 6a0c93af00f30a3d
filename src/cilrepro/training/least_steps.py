"""Lengthens a task that has too few images to be learned in the recipe's epochs."""

from dataclasses import replace
from math import ceil
from typing import Any

from pydantic import NonNegativeInt

from cilrepro.core import Fit, Method, Phase, Task
from cilrepro.settings import FrozenModel


class StepSettings(FrozenModel):
    least_steps: NonNegativeInt = 0
    """A task gets more epochs until it has so many steps. Your own images get some by default."""


def lengthened(method: Method, task: Task, settings: dict[str, Any]) -> list[Phase]:
    """The method's plan. Its fits grow by one factor, but none grows past the least steps."""
    phases, own = method.plan(task), method.settings
    least = StepSettings.pick(settings).least_steps if StepSettings.free_beside(type(own)) else 0
    factor = least / (own.epochs * ceil(len(task.train) / own.batch_size))

    def longer(fit: Fit) -> Fit:
        epochs = ceil(round(fit.schedule.epochs * min(factor, least / max(fit.steps, 1)), 6))
        schedule = fit.schedule.model_copy(update={"epochs": max(epochs, fit.schedule.epochs)})
        return replace(fit, schedule=schedule)

    return [longer(each) if factor > 1 and isinstance(each, Fit) else each for each in phases]
