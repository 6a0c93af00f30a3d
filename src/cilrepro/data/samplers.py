"""Samplers, which choose the indices of each batch."""

from dataclasses import dataclass
from math import ceil
from typing import Protocol

import torch
from torch import Tensor


class Sampler(Protocol):
    """Split like a `Transform`, so that a training step itself draws no random number."""

    def choose(self, available: int, steps: int, size: int, generator: torch.Generator) -> Tensor:
        """The random choices of an epoch, one line for each step, made on the host."""

    def __call__(self, choices: Tensor, size: int) -> Tensor:
        """A step's rows."""


@dataclass(frozen=True)
class ShuffledSampler:
    """Every row once, in a random order, and again if the epoch is not over."""

    def choose(self, available: int, steps: int, size: int, generator: torch.Generator) -> Tensor:
        passes = range(ceil(steps * size / available))
        rows = torch.cat([torch.randperm(available, generator=generator) for _ in passes])
        return rows[: steps * size].view(steps, size)

    def __call__(self, choices: Tensor, size: int) -> Tensor:
        return choices[:size]


@dataclass(frozen=True)
class BalancedSampler(ShuffledSampler):
    """With replacement, each class equally likely. `counts` has the lengths of the classes."""

    counts: tuple[int, ...]

    def choose(self, available: int, steps: int, size: int, generator: torch.Generator) -> Tensor:
        counts = torch.tensor(self.counts)
        weights = (1 / counts).repeat_interleave(counts)
        return weights.multinomial(steps * size, True, generator=generator).view(steps, size)


@dataclass(frozen=True)
class BufferSampler:
    """Without replacement from the first `filled` rows, anew in each step.

    While fewer rows are filled than a step takes, rows repeat.
    """

    filled: Tensor

    def choose(self, available: int, steps: int, size: int, generator: torch.Generator) -> Tensor:
        return torch.rand(steps, available, generator=generator)

    def __call__(self, choices: Tensor, size: int) -> Tensor:
        slots = torch.arange(len(choices), device=choices.device)
        ranks = choices + 2 * (slots >= self.filled)
        return ranks.topk(size, largest=False).indices % self.filled.clamp(min=1)


@dataclass(frozen=True)
class EarlierClassSampler(BufferSampler):
    """The same, among the filled rows whose label is under `below`."""

    labels: Tensor
    below: int

    def __call__(self, choices: Tensor, size: int) -> Tensor:
        slots = torch.arange(len(choices), device=choices.device)
        eligible = (slots < self.filled) & (self.labels < self.below)
        rows = (choices + 2 * ~eligible).topk(size, largest=False).indices
        return rows.index_select(0, slots[:size] % eligible.sum().clamp(min=1))
