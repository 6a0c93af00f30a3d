"""The schema of reports/tolerances.yaml: how far a value may lie from its reference."""

from collections.abc import Iterable
from math import sqrt
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Self

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from cilrepro.config.project import Project
from cilrepro.files import read_yaml
from cilrepro.settings import FrozenModel

FILE = Path("reports/tolerances.yaml")
PAPER = "paper"  # the one profile that is compared with the published values
ENOUGH_SEEDS = 3  # to measure a deviation


class Reference(NamedTuple):
    mean: float
    tolerance: float


class Rule(FrozenModel):
    deviations: NonNegativeFloat
    floor: NonNegativeFloat

    def width(self, deviation: float) -> float:
        return max(self.floor, self.deviations * deviation)


class KernelRecord(FrozenModel):
    """How the mean over the same `seeds` varies over `count` choices of CPU kernels."""

    method: str
    count: PositiveInt
    seeds: list[NonNegativeInt]
    metrics: dict[str, tuple[float, NonNegativeFloat]]  # mean, deviation


class Record(FrozenModel):
    """How an experiment varies over seeds."""

    seeds: PositiveInt
    metrics: dict[str, tuple[float, NonNegativeFloat]]  # mean, deviation
    kernels: KernelRecord | None = None


class Tolerances(FrozenModel):
    published: Rule
    smaller: Rule
    same_seeds: Rule
    assumed_deviation: NonNegativeFloat
    recorded: dict[str, dict[str, Record]]  # by profile and experiment

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls.parse(read_yaml(project.root / FILE), str(FILE))

    def over_seeds(self, profile: str, experiment: str, metric: str) -> tuple[float, float] | None:
        """The recorded mean and deviation."""
        record = self.recorded.get(profile, {}).get(experiment)
        return record.metrics.get(metric) if record else None

    def allowed(self, profile: str, experiment: str, metric: str, seeds: str) -> Reference | None:
        """A smaller profile's reference and tolerance, for the mean over a `seed_list`."""
        if (spread := self.over_seeds(profile, experiment, metric)) is None:
            return None
        kernels = self.recorded[profile][experiment].kernels
        if kernels and seed_list(kernels.seeds) == seeds and metric in kernels.metrics:
            deviation = self._pooled_deviation(profile, kernels, metric)
            return Reference(kernels.metrics[metric][0], self.same_seeds.width(deviation))
        return Reference(spread[0], self.smaller.width(spread[1]))

    def _pooled_deviation(self, profile: str, own: KernelRecord, metric: str) -> float:
        """A few runs can agree by chance, so the method's and the profile's others count too."""
        records = [each.kernels for each in self.recorded[profile].values() if each.kernels]
        same_method = [each for each in records if each.method == own.method]
        return sqrt(fmean(_mean_variance(pool, metric) for pool in ([own], same_method, records)))


def _mean_variance(records: list[KernelRecord], metric: str) -> float:
    """Experiments that are the same run count once."""
    spreads = {each.metrics[metric] for each in records if metric in each.metrics}
    return fmean(deviation**2 for _, deviation in spreads)


def seed_list(seeds: Iterable[int]) -> str:
    """As the column `which_seeds` of cells.csv holds them. Class orders repeat a seed."""
    return " ".join(map(str, sorted(set(seeds))))
