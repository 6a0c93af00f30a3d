"""The verdict on a cell: whether its value lies within the tolerance around its reference."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from cilrepro.evaluation.results import MEASURES, Results
from cilrepro.evaluation.table import build_table
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.analysis.tolerances import ENOUGH_SEEDS, PAPER, Reference, Tolerances


class Verdict(StrEnum):
    WITHIN = "within tolerance"  # of the published value
    OUTSIDE = "outside tolerance"
    AS_RECORDED = "as recorded"
    NOT_AS_RECORDED = "not as recorded"
    STALE = "stale"
    NOT_RUN = "not run"
    UNDECIDED = "cannot be checked"  # though it should be
    NO_REFERENCE = "nothing to compare with"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    passes: bool = False
    reason: str = ""
    reference: float = nan
    tolerance: float = nan


_NOTHING = Judgement(Verdict.NO_REFERENCE, passes=True)
_NO_EXPERIMENT = "no experiment; name one in stages/report.yaml, or drop it from data/published.csv"
_NO_RECORD = "no recorded value; `cilrepro calibrate` records one"
_BOUND = "an upper bound; only eval_every=1 or min_acc_scan decides it"


@dataclass(frozen=True)
class Judge:
    provenance: Provenance
    tolerances: Tolerances

    def verdict(self, cell: Any) -> Judgement:
        """`cell` is a row of the measured cells."""
        if not cell.experiment:
            return Judgement(Verdict.UNDECIDED, reason=_NO_EXPERIMENT)
        if cell.stale:
            return Judgement(
                Verdict.STALE, False, "; ".join(self.provenance.stale(cell.experiment))
            )
        recorded = self._recorded(cell)
        if not cell.seeds:
            excuse = (
                "for want of data" if cell.needs else "yours" if cell.own and not recorded else ""
            )
            return Judgement(Verdict.NOT_RUN, bool(excuse), excuse)
        if pd.isna(cell.mean):
            expected = recorded or pd.notna(cell.published)
            return Judgement(Verdict.UNDECIDED, False, "undefined here") if expected else _NOTHING
        if self._profile == PAPER or (cell.stated_tolerance > 0 and cell.as_published):
            return self._against_published(cell)
        if not recorded:
            return _NOTHING if cell.own else Judgement(Verdict.UNDECIDED, reason=_NO_RECORD)
        if self._committed_on_other_data(cell.experiment):
            return Judgement(Verdict.NO_REFERENCE, True, "committed on other data")
        return _compared(cell.mean, recorded, Verdict.AS_RECORDED, Verdict.NOT_AS_RECORDED)

    def is_committed(self, name: str) -> bool:
        """Whether an experiment's runs gave exactly what its committed dumps hold."""
        return bool(ours := _outcomes(self.provenance.results, name)) and ours <= _outcomes(
            self._committed, name
        )

    def _against_published(self, cell: Any) -> Judgement:
        if not cell.printed or cell.origin != "run":  # or the authors quoted or estimated it
            return _NOTHING
        if not cell.as_published:
            changed = cell.changed or "other data"
            return Judgement(Verdict.UNDECIDED, reason=f"not the paper's settings: {changed}")
        width = self.tolerances.published.width(cell.published_std)
        published = Reference(
            cell.published, cell.stated_tolerance if cell.stated_tolerance > 0 else width
        )
        # The exact value may lie anywhere below a bound. But one that is due to a method's
        # unscored phases, and not to thinning, is the best that any run can give.
        if cell.upper_bound and cell.thinned and cell.mean >= published.mean - published.tolerance:
            return Judgement(Verdict.UNDECIDED, False, _BOUND, *published)
        return _compared(cell.mean, published, Verdict.WITHIN, Verdict.OUTSIDE)

    def _recorded(self, cell: Any) -> Reference | None:
        """From reports/tolerances.yaml, or else from the committed dumps."""
        name, metric, tolerances = cell.experiment, cell.metric, self.tolerances
        if not (runs := len(self._committed.of(name))):
            return tolerances.allowed(self._profile, name, metric, cell.which_seeds)
        value = build_table(self._committed, [name], [metric])[name][metric]
        deviation = value.std if runs >= ENOUGH_SEEDS else tolerances.assumed_deviation
        return Reference(value.mean, tolerances.smaller.width(deviation)) if value.defined else None

    def _committed_on_other_data(self, name: str) -> bool:
        theirs = _sizes(self._committed, name)
        return bool(theirs) and theirs != _sizes(self.provenance.results, name)

    @property
    def _profile(self) -> str:
        return self.provenance.project.profile.name

    @cached_property
    def _committed(self) -> Results:
        """The committed dumps of the experiments that have no other reference."""
        project, records = self.provenance.project, self.tolerances.recorded.get(self._profile, {})
        lacking = [
            name for name in project.wanted if name not in records and self._profile != PAPER
        ]
        return Results.gather(project.recorded, lacking)


def _compared(mean: float, reference: Reference, inside: Verdict, outside: Verdict) -> Judgement:
    passes = abs(mean - reference.mean) <= reference.tolerance
    return Judgement(inside if passes else outside, passes, "", *reference)


def _sizes(results: Results, name: str) -> set[tuple[str, int, int]]:
    """Sets are compared by size, since two copies of one may order their images differently."""
    used = [data for spec in results.specs(name) for data in (spec.data, spec.auxiliary) if data]
    return {(data.name, data.train_images, data.test_images) for data in used}


def _outcomes(results: Results, name: str) -> set[tuple[float, ...]]:
    values = results.of(name)[["seed", *MEASURES]].to_numpy(float)
    return set(map(tuple, np.nan_to_num(values).round(6)))
