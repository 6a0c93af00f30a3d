"""The difference between two experiments, and the one rule for which of them is higher."""

from dataclasses import dataclass
from math import hypot, nan, sqrt

import pandas as pd

LEVEL = 0.95
_STANDARD_ERRORS = 2  # about that level, for a deviation that counts as known


@dataclass(frozen=True)
class Difference:
    seeds: int  # how many both experiments have
    mean: float
    low: float = nan
    high: float = nan
    class_orders: int = 1  # likewise

    @property
    def sign(self) -> int:
        """1 if the interval lies above zero, -1 if it lies below, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)


def difference(first: pd.DataFrame, second: pd.DataFrame, metric: str) -> Difference:
    """`first` minus `second`, each one experiment's rows of `Results.runs`."""
    both = (first, second)
    if all(runs["class_order"].nunique(dropna=False) == 1 for runs in both):
        return paired(first.set_index("seed")[metric], second.set_index("seed")[metric])
    one, other = (runs.set_index(["seed", "class_order"])[metric] for runs in both)
    return crossed((one - other).dropna().unstack())


def paired(first: pd.Series, second: pd.Series) -> Difference:
    """`first` minus `second`, both indexed by seed. An interval needs two seeds in common."""
    return crossed((first - second).dropna().to_frame())


def unpaired(mean: float, variance: float) -> Difference:
    """For runs that give no paired interval. `variance` is that of the difference."""
    half = _STANDARD_ERRORS * sqrt(variance)
    return Difference(0, mean, mean - half, mean + half)


def crossed(differences: pd.DataFrame) -> Difference:
    """The mean of a table of differences, with a row for each seed and a column for each order.

    Runs that share a seed or an order are not independent, so one t-interval over all of them
    would be too narrow. This takes one over the seeds' means and one over the orders' means, and
    adds them in quadrature (Banerjee's interval). That errs on the wide side, since each holds
    the runs' own noise. A table with one cell, or with a gap, has no interval.
    """
    (seeds, orders), values = differences.shape, differences.stack().dropna()
    mean = float(values.mean()) if len(values) else nan
    if len(values) < 2 or len(values) < differences.size:
        return Difference(seeds, mean, class_orders=orders)
    half = hypot(*(_half_width(differences.mean(axis=axis)) for axis in ("index", "columns")))
    return Difference(seeds, mean, mean - half, mean + half, orders)


def _half_width(means: pd.Series) -> float:
    count = len(means)
    return critical_t(count - 1) * means.std() / sqrt(count) if count > 1 else 0.0


def critical_t(freedom: int) -> float:
    """The two-sided critical value of Student's t at LEVEL, for these degrees of freedom."""
    from scipy.special import stdtrit  # slow to import, and scipy.stats is slower still

    return float(stdtrit(freedom, (1 + LEVEL) / 2))
