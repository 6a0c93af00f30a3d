"""Elastic weight consolidation: a penalty on moving the weights that earlier tasks rely on.

Kirkpatrick et al. 2017, in the online forms of mammoth and of FACIL.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from math import ceil
from typing import Literal

import torch
from pydantic import NonNegativeFloat
from torch import Tensor, nn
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
    Sample,
    Setup,
    Task,
    Update,
    batch_norms,
    head_rows,
    reset_rows,
    supervised,
    sweep,
)
from cilrepro.methods.shared.efc_recipe import SelfRotation, VariantSettings, efc_draw, efc_network


class EWC(Method):
    class Settings(VariantSettings):
        penalty: NonNegativeFloat = 10.0
        """EWC's λ. For facil it is 5000, and tied to the batch size."""
        fisher_bn: Literal["train", "eval"] = "train"
        """Batch norm's mode while the importance is measured. Both toolkits leave it in train."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            facil = request.chosen.get("variant") == "facil"
            return super().recipe(request) | ({"penalty": 5000.0} if facil else {})

    settings: Settings
    needs_future_classes = property(lambda self: not self.facil)  # type: ignore[assignment]
    extendable_with = "variant=facil"
    anchor: Tensor  # θ*
    fisher: Tensor

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.facil = settings.variant == "facil"
        self.network = efc_network(setup) if self.facil else setup.network()
        self.rotation = SelfRotation(setup, self.network) if self.facil else None
        self.register_buffer("anchor", flat(self.held()).detach())
        self.register_buffer("fisher", torch.zeros_like(self.anchor))

    def held(self) -> list[Tensor]:
        """FACIL leaves the head out, and freezes its old rows instead."""
        return list((self.network.backbone if self.facil else self.network).parameters())

    @classmethod
    def has_separated_softmax(cls, settings: Settings) -> bool:
        return settings.variant == "facil"

    def plan(self, task: Task) -> list[Phase]:
        network, settings = self.network, self.settings
        size = settings.batch_size
        draw = efc_draw(self.setup, task, size) if self.facil else Draw(task.train, size)
        phases: list[Phase] = []
        if task.index > 0:
            if self.facil:
                random = self.setup.generator("head", task.index)
                phases.append(Update("grow", partial(reset_rows, network.head, task.new, random)))
            loss = partial(self.loss, task)
            frozen = head_rows(network.head, task.old) if self.facil else []
            phases.append(
                Fit("main", loss, {"stream": draw}, [network], [network], settings, frozen=frozen)
            )
        elif self.rotation:
            phases.append(self.rotation.fit(network, draw, settings))
        else:
            phases.append(supervised(network, draw, slice(0, self.setup.classes), settings))
        return [*phases, Update("consolidate", partial(self.consolidate, task, draw))]

    def loss(self, task: Task, batch: Batch) -> Loss:
        logits, y = self.network(batch["stream"].images).logits, batch["stream"].labels
        moved = (self.fisher * (flat(self.held()) - self.anchor).square()).sum()
        if self.facil:
            logits, y, moved = logits[:, task.new], y - task.new.start, moved / 2
        penalty = self.settings.penalty * moved
        return Loss({"classification": cross_entropy(logits, y), "penalty": penalty})

    def consolidate(self, task: Task, draw: Draw) -> None:
        samples = sweep(draw, self.setup.generator("fisher", task.index))
        self.network.train(self.settings.fisher_bn == "train")
        with torch.enable_grad():
            if self.facil:
                self.fisher.lerp_(self.batch_fisher(task, samples), 0.5)
            else:
                size = self.settings.batch_size
                self.fisher += self.image_fisher(samples) / (ceil(len(task.train) / size) * size)
        self.anchor.copy_(flat(self.held()))

    def batch_fisher(self, task: Task, samples: Iterable[Sample]) -> Tensor:
        """FACIL: the mean over full batches of the squared gradient, at the predicted labels."""
        full = max(1, len(task.train) // self.settings.batch_size)
        total = torch.zeros_like(self.fisher)
        for sample in islice(samples, full):
            logits = self.network(sample.images).logits[:, task.seen]
            loss = cross_entropy(logits, logits.argmax(dim=1))
            total += flat(torch.autograd.grad(loss, self.held())).square()
        return total / full

    def image_fisher(self, samples: Iterable[Sample]) -> Tensor:
        """mammoth: the sum over single images of p(y|x) (∇ log p(y|x))²."""
        total, weights = torch.zeros_like(self.fisher), self.held()
        with ExitStack() as hooks:
            for layer in batch_norms(self.network):
                hooks.enter_context(layer.register_forward_pre_hook(_keep_statistics_of_one_value))
            for x, y in _one_by_one(samples):
                loss = cross_entropy(self.network(x).logits, y)
                gradient = flat(torch.autograd.grad(loss, weights))
                total.addcmul_(gradient, gradient * loss.detach().neg().exp())
        return total

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits


def flat(tensors: Iterable[Tensor]) -> Tensor:
    return torch.cat([tensor.flatten() for tensor in tensors])


def _one_by_one(samples: Iterable[Sample]) -> Iterator[tuple[Tensor, Tensor]]:
    for sample in samples:
        yield from zip(sample.images.split(1), sample.labels.split(1), strict=True)


def _keep_statistics_of_one_value(layer: nn.Module, inputs: tuple[Tensor]) -> None:
    """One image on a 1×1 map has no variance. The paper's network has no such map."""
    layer.training &= inputs[0][0, 0].numel() > 1
