"""Statistics of each class's features, and the linear classifiers that follow from them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, one_hot

_LEAST_SHRINKAGE = 1e-4  # the constant of streaming LDA's authors


class LinearClassifier(NamedTuple):
    """Call it on features for a score for each class. A class without images scores lowest."""

    weight: Tensor  # (features, classes)
    bias: Tensor

    def __call__(self, features: Tensor) -> Tensor:
        return torch.addmm(self.bias, features, self.weight)


class ClassStatistics(nn.Module):
    """Each class's count and mean, and one scatter matrix for all, in float64.

    Their size does not depend on the number of images, nor their value on the images' order.
    """

    counts: Tensor
    means: Tensor
    scatter: Tensor  # the sum of (f − mean)ᵀ(f − mean), each row f about its own class's mean

    def __init__(self, classes: int, features: int) -> None:
        super().__init__()
        self.register_buffer("counts", torch.zeros(classes, dtype=torch.float64))
        self.register_buffer("means", torch.zeros(classes, features, dtype=torch.float64))
        self.register_buffer("scatter", torch.zeros(features, features, dtype=torch.float64))

    def add(self, features: Tensor, labels: Tensor) -> None:
        """Adds a batch, of new classes or of known ones."""
        classes, labels = labels.unique(return_inverse=True)
        features, members = features.double(), one_hot(labels).double()
        added, known = members.sum(dim=0)[:, None], self.counts[classes, None]
        means = members.T @ features / added
        centred, offsets = features - means[labels], means - self.means[classes]
        self.scatter.addmm_(centred.T, centred)
        self.scatter.addmm_(offsets.T, offsets * known * added / (known + added))
        self.means[classes] += offsets * added / (known + added)
        self.counts[classes] += added[:, 0]

    def carry(self, matrix: Tensor) -> None:
        """Changes the statistics as if every feature f so far had been f @ `matrix`."""
        self.means.copy_(self.means @ matrix)
        self.scatter.copy_(matrix.T @ self.scatter @ matrix)

    def gram(self) -> Tensor:
        """The sum of fᵀf over all features."""
        return self.scatter + self.means.T @ (self.counts[:, None] * self.means)

    def covariance(self, shrinkage: float) -> Tensor:
        """The one that all classes share, moved by the share `shrinkage` towards a sphere."""
        covariance = self.scatter / self.counts.sum().clamp(min=1)
        variance = covariance.diagonal().mean()
        variance = torch.where(variance > 0, variance, 1)  # one image a class has none
        return covariance.lerp(variance * self._identity(), shrinkage)

    def oas_shrinkage(self) -> float:
        """Chen et al.'s oracle approximating shrinkage (2010), in its form for many features."""
        samples = float((self.counts - 1).clamp(min=0).sum())  # each mean costs one
        squares, trace_squared = (
            float(self.scatter.square().sum()),
            float(self.scatter.trace()) ** 2,
        )
        spread = (samples + 1) * (squares - trace_squared / len(self.scatter))
        return (
            min(max((squares + trace_squared) / spread, _LEAST_SHRINKAGE), 1) if spread > 0 else 1
        )

    def class_mean(self) -> LinearClassifier:
        """Chooses the mean with the highest cosine similarity."""
        return self._classifier(normalize(self.means).T)

    def gaussian(self, shrinkage: float) -> LinearClassifier:
        """Linear discriminant analysis with equal priors. Its scores are log-probabilities."""
        weight = torch.linalg.solve(self.covariance(shrinkage), self.means.T)
        return self._classifier(weight, -(self.means.T * weight).sum(dim=0) / 2)

    def ridge(self, penalty: float, unit_columns: bool = False) -> LinearClassifier:
        """Least squares on one-hot labels, without a bias. `penalty` is added to `gram()`."""
        sums = self.means.T * self.counts
        weight = torch.linalg.solve(self.gram() + penalty * self._identity(), sums)
        return self._classifier(normalize(weight, dim=0) if unit_columns else weight)

    def _identity(self) -> Tensor:
        return torch.eye(len(self.scatter), dtype=torch.float64, device=self.scatter.device)

    def _classifier(self, weight: Tensor, bias: Tensor | float = 0.0) -> LinearClassifier:
        lowest = torch.finfo(torch.float32).min
        return LinearClassifier(weight.float(), torch.where(self.counts > 0, bias, lowest).float())


def drift_matrix(before: Tensor, after: Tensor, penalty: float) -> Tensor:
    """The P for which `before` @ P is nearest `after`: two networks' features of the same images.

    A ridge penalty, as a share of the mean eigenvalue, pulls P towards the identity. So directions
    that these images do not cover stay as they are, and a frozen network gives the identity.
    """
    before, after = before.double(), after.double()
    gram, identity = before.T @ before, torch.eye(before.shape[1]).to(before)
    ridge = (penalty * gram.diagonal().mean()).clamp(min=1e-30) * identity
    return identity + torch.linalg.solve(gram + ridge, before.T @ (after - before))


def class_means(by_class: list[Tensor]) -> Tensor:
    """A row for each class, given `class_features`."""
    return torch.stack([features.mean(dim=0) for features in by_class])


def cosine_scores(features: Tensor, means: Tensor) -> Tensor:
    """The cosine similarity of each feature with each class's mean."""
    return normalize(features) @ normalize(means).T
