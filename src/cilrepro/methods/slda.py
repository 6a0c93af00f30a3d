"""Streaming LDA: a frozen pretrained backbone, class means and one shared covariance.

Hayes and Kanan 2020, "Lifelong Machine Learning with Deep Streaming Linear Discriminant Analysis".
Their running covariance depends on the order of the images. This one is exact.
"""

from pydantic import Field

from cilrepro.core import ClassStatistics, LinearClassifier, Setup, Task
from cilrepro.methods.shared.frozen_linear import FewShotSettings, FrozenLinear


class SLDA(FrozenLinear):
    class Settings(FewShotSettings):
        shrinkage: float | None = Field(default=None, gt=0, le=1)
        """The share by which the covariance moves to a sphere. null: more for fewer images."""

    settings: Settings

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.statistics = ClassStatistics(setup.classes, self.frozen.feature_dim)

    def learn(self, task: Task) -> LinearClassifier:
        for features, labels in self.frozen.batches(task):
            self.statistics.add(features, labels)
        if self.settings.few_shot and not self.statistics.scatter.any():  # one image a class
            return self.statistics.class_mean()
        weight, bias = self.statistics.gaussian(self.shrinkage())
        if self.settings.few_shot:  # the noise in a mean of n images adds d / n to every distance
            counts = self.statistics.counts
            bias = bias + (len(weight) / 2 * (1 / counts.clamp(min=1) - 1 / counts.max())).float()
        return LinearClassifier(weight, bias)

    def shrinkage(self) -> float:
        return self.settings.shrinkage or self.statistics.oas_shrinkage()

    def chosen_values(self) -> dict[str, float | str]:
        return {"shrinkage": self.shrinkage()}
