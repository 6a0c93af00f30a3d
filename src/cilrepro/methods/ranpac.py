"""RanPAC: ridge regression on a wide random expansion of a frozen backbone's features.

McDonnell et al. 2023, "RanPAC: Random Projections and Pre-trained Models for Continual Learning",
without the adapter that it may train on the first task.
"""

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import normalize, one_hot

from cilrepro.core import LinearClassifier, Recipe, Request, Setup, Task, require_memory
from cilrepro.methods.shared.frozen_linear import FewShotSettings, FrozenLinear

PENALTIES = [10.0**power for power in range(-8, 9)]
_SEARCHED = 5000  # the most images that choose a penalty: all of a CIFAR-100 task
_ROUNDING = 1e-12  # a penalty under this share of the Gram matrix's trace is lost in rounding
_BAND = 500  # rows of the Gram matrix
# A smaller task cannot choose the penalty of all classes, and a smaller class gets small weights.
_SMALL_TASK, _SMALL_CLASS = 500, 50
_FEW_SHOT_PENALTY = 0.1  # of an image's mean squared norm


class RanPAC(FrozenLinear):
    class Settings(FewShotSettings):
        width: int = Field(default=10_000, ge=0, le=30_000)
        """The number of random features. 0: plain ridge regression on the backbone's features."""
        penalty: PositiveFloat | None = None
        """The ridge's λ, raised if rounding would lose it. null: each task chooses its own."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            plain = {"width": 0} if request.chosen.get("width") == 0 else {}  # published as well
            return super().recipe(request) | plain

    settings: Settings
    projection: Tensor
    sums: Tensor  # of each class's expanded features
    penalty: Tensor  # the latest task's

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup, settings.width)
        shape, width = (self.frozen.feature_dim, settings.width), len(self.weight)
        self.register_buffer("projection", torch.randn(shape, generator=setup.generator("random")))
        self.register_buffer("sums", torch.zeros(setup.classes, width, dtype=torch.float64))
        self.register_buffer("penalty", torch.tensor(settings.penalty or 1, dtype=torch.float64))
        require_memory(12 * width**2, f"RanPAC's width of {width:,}", "Set a lower width.")
        self.gram = Gram(width)

    def expand(self, features: Tensor) -> Tensor:
        if not self.settings.width:
            return features
        return (features @ self.projection.to(features)).relu_()

    def learn(self, task: Task) -> LinearClassifier:
        generator = self.setup.generator("penalty", task.index)
        searched = torch.randperm(len(task.train), generator=generator)[:_SEARCHED]
        searched = searched.to(self.sums.device)
        sample, start = self.sums.new_zeros(len(searched), self.frozen.feature_dim), 0
        for features, labels in self.frozen.batches(task):
            expanded = self.expand(features := features.double())
            self.gram.add(expanded)
            self.sums.index_add_(0, labels, expanded)
            here = (searched >= start) & (searched < start + len(labels))
            sample[here] = features[searched[here] - start]
            start += len(labels)
        least = _ROUNDING * self.gram.trace()
        counts = self.setup.class_counts[task.seen]
        guarded = self.settings.few_shot and self.settings.penalty is None
        if few := guarded and (len(task.train) < _SMALL_TASK or min(counts) < _SMALL_CLASS):
            self.penalty.fill_(_FEW_SHOT_PENALTY * self.gram.trace() / sum(counts))
        elif self.settings.penalty is None and len(sample) >= 5:  # or the last choice stands
            labels = task.train.labels[searched]
            self.penalty.fill_(choose_penalty(self.expand(sample), labels, least))
        self.penalty.clamp_(min=least)
        weight = self.gram.solve(self.sums.T, float(self.penalty))
        weight = normalize(weight, dim=0) if few else weight
        return LinearClassifier(weight.float(), torch.zeros_like(self.bias))

    def chosen_values(self) -> dict[str, float | str]:
        return {"penalty": float(self.penalty)}


class Gram(nn.Module):
    """The sum of hᵀh in float64. Only its upper half is computed and stored, in bands of rows."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        for start in range(0, width, _BAND):
            shape = (min(_BAND, width - start), width - start)
            self.register_buffer(f"from_{start}", torch.zeros(shape, dtype=torch.float64))

    def bands(self) -> list[tuple[int, Tensor]]:
        return list(zip(range(0, self.width, _BAND), self.buffers(), strict=True))

    def add(self, rows: Tensor) -> None:
        for start, band in self.bands():
            band.addmm_(rows[:, start : start + _BAND].T, rows[:, start:])

    def trace(self) -> float:
        return sum(float(band.diagonal().sum()) for band in self.buffers())

    def solve(self, targets: Tensor, penalty: float) -> Tensor:
        """(G + λI)⁻¹ `targets`, through G + λI = UᵀU. The factor U is held in bands too."""
        factor = [(start, band.clone()) for start, band in self.bands()]
        solution = targets.clone()
        for index, (start, band) in enumerate(factor):
            size = len(band)
            band.diagonal().add_(penalty)
            corner = torch.linalg.cholesky(band[:, :size], upper=True)
            band.copy_(torch.linalg.solve_triangular(corner.T, band, upper=False))
            for later, other in factor[index + 1 :]:
                rest = band[:, later - start :]
                other.addmm_(rest[:, : len(other)].T, rest, alpha=-1)
            rows = solution[start : start + size]
            rows.copy_(torch.linalg.solve_triangular(corner.T, rows, upper=False))
            solution[start + size :] -= band[:, size:].T @ rows
        for start, band in reversed(factor):
            size = len(band)
            rows = solution[start : start + size]
            rows -= band[:, size:] @ solution[start + size :]
            rows.copy_(torch.linalg.solve_triangular(band[:, :size], rows, upper=True))
        return solution


def choose_penalty(rows: Tensor, labels: Tensor, least: float = 0.0) -> float:
    """Fits the first four fifths of shuffled rows, and takes the least squared error on the rest.

    One eigendecomposition, of the smaller of the two Gram matrices, serves all candidates.
    """
    targets, cut = one_hot(labels.unique(return_inverse=True)[1]).to(rows), len(rows) * 4 // 5
    fit, held = rows[:cut], rows[cut:]
    if cut < rows.shape[1]:
        values, vectors = torch.linalg.eigh(fit @ fit.T)
        left, right = held @ fit.T @ vectors, vectors.T @ targets[:cut]
    else:
        values, vectors = torch.linalg.eigh(fit.T @ fit)
        left, right = held @ vectors, vectors.T @ (fit.T @ targets[:cut])

    def error(penalty: float) -> float:
        guesses = left @ (right / (values.clamp(min=0) + penalty)[:, None])
        return float((guesses - targets[cut:]).square().mean())

    return min([each for each in PENALTIES if each >= least] or [least], key=error)
