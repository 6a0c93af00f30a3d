"""The chance that an answer is right: a tempered softmax, marked down for an unfamiliar image."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, normalize

from cilrepro.core import ClassStatistics

# Shares of the known images that are less familiar than an image. See docs/shipping.md.
_HALVED, _FAMILIAR = 0.005, 0.025
_LEAST_SPREAD = 1e-3  # of the held-out images' familiarity
_PRIOR = 3  # a few images can agree by chance, so as many more count at a typical spread


@dataclass(frozen=True)
class Score:
    temperature: Tensor
    whitening: Tensor  # (features, features): makes the classes' shared covariance a sphere
    means: Tensor  # (classes, features)
    usual: Tensor  # the mean and the deviation of the held-out images' familiarity

    @classmethod
    def fit(cls, known: ClassStatistics, outputs: Tensor, features: Tensor, labels: Tensor) -> Self:
        """`known` describes training images, and the rest held-out ones.

        `features` may have further rows, of held-out images whose outputs are not known.
        """
        covariance, count = known.covariance(known.oas_shrinkage()), len(features)
        whitening = torch.linalg.inv(torch.linalg.cholesky(covariance)).T.float().contiguous()
        means = known.means.float()
        values = _familiarity(outputs[:1], features, whitening, means)
        squares = (values - values.mean()).square().sum() + _PRIOR * ((1 - values.mean()) / 4) ** 2
        spread = (squares / (count - 1 + _PRIOR) * (1 + 1 / count)).sqrt()
        usual = torch.stack([values.mean(), spread.clamp(min=_LEAST_SPREAD)])
        return cls(_temperature(outputs, labels), whitening, means, usual)

    def __call__(self, outputs: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Each class's chance of being right, and whether each image is familiar."""
        values = _familiarity(outputs, features, self.whitening, self.means)
        share = (1 + torch.erf((values - self.usual[0]) / self.usual[1] / 2**0.5)) / 2
        factor = (1 + _HALVED) * share / (share + _HALVED)
        return (outputs / self.temperature).softmax(dim=1) * factor[:, None], share >= _FAMILIAR


def _familiarity(outputs: Tensor, features: Tensor, whitening: Tensor, means: Tensor) -> Tensor:
    """The highest whitened cosine with a class's mean. A dropped class's output is −∞."""
    cosines = normalize(features @ whitening) @ normalize(means @ whitening).T
    return torch.where(outputs > -torch.inf, cosines, -1).amax(dim=1)


def _temperature(outputs: Tensor, labels: Tensor) -> Tensor:
    """The one at which the best class's probability best predicts whether that class is right.

    The targets are smoothed, or images without an error among them would drive it to 0.
    """
    count, top = len(labels), outputs.topk(min(outputs.shape[1], 50)).values
    targets = ((outputs.argmax(dim=1) == labels) * count + 1) / (count + 2)
    gaps = (top - top[:, :1]).clamp(min=-1e30)
    lead = gaps[:, 1:2].abs().nan_to_num().median().nan_to_num().clamp(1e-20, 1e20)
    candidates = lead * torch.logspace(-3, 3, 241)
    losses = [binary_cross_entropy((gaps / t).softmax(dim=1)[:, 0], targets) for t in candidates]
    return candidates[torch.stack(losses).argmin()].clone()
