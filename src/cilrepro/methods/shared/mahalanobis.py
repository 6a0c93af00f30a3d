"""FeCAM's classifier: the Mahalanobis distance under each class's shrunk correlation matrix."""

from typing import Self

import torch
from pydantic import NonNegativeFloat, PositiveFloat, model_validator
from torch import Tensor, nn
from torch.nn.functional import normalize

from cilrepro.core import Method, require_memory

_CLASSES_AT_ONCE = 10  # bounds the memory of a prediction


class ShrinkageSettings(Method.Settings):
    diagonal_shrinkage: PositiveFloat = 1.0
    """The multiple of a covariance's mean variance that is added to its diagonal."""
    off_diagonal_shrinkage: NonNegativeFloat = 1.0
    """The multiple of the mean of its other entries that is added to them."""

    @model_validator(mode="after")
    def _stays_a_covariance(self) -> Self:
        if self.off_diagonal_shrinkage > self.diagonal_shrinkage:
            raise ValueError(
                f"off_diagonal_shrinkage is {self.off_diagonal_shrinkage}, above "
                f"diagonal_shrinkage, {self.diagonal_shrinkage}, so a distance could be negative. "
                "Lower it too"
            )
        return self


def covariance(features: Tensor) -> Tensor:
    """Of the rows, unbiased and in float64. A single row has zeros."""
    centred = features.double() - features.double().mean(dim=0)
    return centred.T @ centred / max(len(features) - 1, 1)


def shrunk_correlation(matrix: Tensor, diagonal: float, off_diagonal: float) -> Tensor:
    """Shrinks a covariance, and scales its diagonal to 1. No variance at all gives the identity."""
    width, trace, identity = len(matrix), matrix.trace(), torch.eye(len(matrix)).to(matrix)
    if trace == 0:
        return identity
    variance, other = trace / width, (matrix.sum() - trace) / max(width * (width - 1), 1)
    matrix = matrix + diagonal * variance * identity + off_diagonal * other * (1 - identity)
    deviations = matrix.diagonal().sqrt()
    return matrix / deviations.outer(deviations)


class Mahalanobis(nn.Module):
    """Scores a point by minus its squared distance from each class's centre.

    The caller transforms points and centres: the papers scale them to unit length in several ways.
    """

    centres: Tensor
    precisions: Tensor  # the inverse of each class's correlation matrix

    def __init__(self, classes: int, features: int, settings: ShrinkageSettings) -> None:
        super().__init__()
        self.shrinkage = settings.diagonal_shrinkage, settings.off_diagonal_shrinkage
        what = f"A covariance for each of {classes:,} classes"  # and a copy in the checkpoint
        require_memory(12 * classes * features**2, what, "Use fewer classes, or slda.")
        self.register_buffer("centres", torch.zeros(classes, features))
        self.register_buffer("precisions", torch.zeros(classes, features, features))

    def set_class(self, label: int, centre: Tensor, covariance: Tensor) -> None:
        correlation = shrunk_correlation(covariance.double(), *self.shrinkage)
        self.centres[label] = centre
        self.precisions[label] = torch.linalg.pinv(correlation, hermitian=True)

    def drop_covariances(self) -> None:
        """From now on, a unit point's nearest centre is that with the highest cosine."""
        self.centres.copy_(normalize(self.centres))
        self.precisions.copy_(torch.eye(self.precisions.shape[1]))

    def forward(self, points: Tensor) -> Tensor:
        distances = []
        for centres, precisions in zip(
            self.centres.split(_CLASSES_AT_ONCE),
            self.precisions.split(_CLASSES_AT_ONCE),
            strict=True,
        ):
            offsets = points - centres[:, None]  # (classes, points, features)
            distances.append((offsets @ precisions * offsets).sum(dim=2))
        return -torch.cat(distances).T
