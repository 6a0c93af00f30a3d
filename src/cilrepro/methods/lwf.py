"""Learning without forgetting: the old classes' softened outputs stay as they were.

Li and Hoiem 2017, in the forms of mammoth and of FACIL.
"""

from copy import deepcopy
from dataclasses import replace
from functools import partial

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn.functional import cross_entropy

from cilrepro.core import (
    Batch,
    Draw,
    Fit,
    Loss,
    Method,
    Phase,
    Recipe,
    Request,
    Setup,
    Task,
    Update,
    class_ranges,
    copy_state,
    head_rows,
    kd_loss,
    reset_rows,
    supervised,
    sweep,
)
from cilrepro.methods.shared.efc_recipe import SelfRotation, VariantSettings, efc_draw, efc_network


class LwF(Method):
    class Settings(VariantSettings):
        distillation: NonNegativeFloat = 0.5
        """The weight on the distillation. For facil it is 10."""
        temperature: PositiveFloat = 2.0
        """Softens both softmaxes."""
        normalise_targets: bool = False
        """For mammoth, which computes its targets on images that it has not normalised."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            facil = request.chosen.get("variant") == "facil"
            return super().recipe(request) | ({"distillation": 10.0} if facil else {})

    settings: Settings
    targets: Tensor  # mammoth's: the logits of each image of the task, from before its training

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.facil = settings.variant == "facil"
        self.network = efc_network(setup) if self.facil else setup.network()
        if self.facil:
            self.rotation, self.teacher = SelfRotation(setup, self.network), deepcopy(self.network)
        else:
            most = max(sum(setup.class_counts[new]) for new in class_ranges(setup.task_sizes))
            self.register_buffer("targets", torch.zeros(most, setup.classes))

    @classmethod
    def has_separated_softmax(cls, settings: Settings) -> bool:
        return settings.variant == "facil"

    def plan(self, task: Task) -> list[Phase]:
        network, settings = self.network, self.settings
        draw = efc_draw(self.setup, task) if self.facil else Draw(task.train)
        main = Fit(
            "main", partial(self.loss, task), {"stream": draw}, [network], [network], settings
        )
        if self.facil:
            if task.index == 0:
                return [self.rotation.fit(network, draw, settings)]
            random = self.setup.generator("head", task.index)
            return [
                Update("teacher", partial(copy_state, network, into=self.teacher)),
                Update("grow", partial(reset_rows, network.head, task.new, random)),
                replace(main, frozen=head_rows(network.head, task.old)),
            ]
        if task.index == 0:
            return [supervised(network, draw, task.seen, settings)]
        constant = settings.replace(momentum=0, milestones=())
        warm_up = supervised(network, draw, task.new, constant, "warm-up", monitor=False)
        return [
            replace(warm_up, optimise=[network.head], train_mode=[]),
            Update("targets", partial(self.record_targets, task)),
            main,
        ]

    def record_targets(self, task: Task) -> None:
        for sample in sweep(Draw(task.train)):
            x = sample.images
            if not self.settings.normalise_targets:  # cancels the network's own normalisation
                x = (x / 255 - self.network.offset) / self.network.scale
            self.targets[sample.rows] = self.network(x).logits

    def loss(self, task: Task, batch: Batch) -> Loss:
        sample = batch["stream"]
        logits = self.network(sample.images).logits
        if self.facil:
            scope, targets = task.new, self.teacher(sample.images).logits
        else:
            scope, targets = task.seen, self.targets.index_select(0, sample.rows)
        kept = kd_loss(logits[:, task.old], targets[:, task.old], self.settings.temperature)
        return Loss(
            {
                "classification": cross_entropy(logits[:, scope], sample.labels - scope.start),
                "distillation": self.settings.distillation * kept,
            }
        )

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
