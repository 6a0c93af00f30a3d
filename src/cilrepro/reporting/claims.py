"""Whether each of the papers' claims holds in these runs."""

from dataclasses import dataclass
from itertools import product
from math import sqrt

import pandas as pd

from cilrepro.evaluation.results import Results
from cilrepro.pipeline.project import Project
from cilrepro.reporting.layout import LABELS, Claim
from cilrepro.reporting.tolerances import Tolerances

HOLDS, FAILS, NOISE, NOT_RUN = "holds", "does not hold", "within noise", "not run"
STANDARD_ERRORS = 2


@dataclass(frozen=True)
class Estimate:
    text: str
    mean: float
    variance: float  # of the mean


def compare(higher: list[Estimate], lower: list[Estimate]) -> tuple[str, str]:
    """The verdict of the weakest pair, and its evidence."""
    pairs = []
    for high, low in product(higher, lower):
        lead, noise = high.mean - low.mean, STANDARD_ERRORS * sqrt(high.variance + low.variance)
        verdict = HOLDS if lead > noise else FAILS if lead < -noise else NOISE
        evidence = f"{high.text} against {low.text}; noise ± {noise:.1f}"
        pairs.append(([FAILS, NOISE, HOLDS].index(verdict), lead, verdict, evidence))
    return min(pairs)[2:]


def judge_claims(
    project: Project, claims: list[Claim], tolerances: Tolerances, results: Results
) -> pd.DataFrame:
    def estimate(side: str | float, metric: str) -> Estimate | None:
        if not isinstance(side, str):
            return Estimate(f"a limit of {side:g}", side, 0.0)
        runs = results.of(side)
        values = runs[metric].dropna()
        if values.empty:
            return None
        record = tolerances.record(project.profile.name, side, metric)
        fallback = record[1] if record else tolerances.assumed_deviation
        deviation = values.std() if len(values) >= 3 else fallback
        bounds = {} if runs["min_acc_exact"].all() else {"min_acc": "≤ ", "stability_gap": "≥ "}
        text = f"{bounds.get(metric, '')}{values.mean():.1f} ({project.experiments[side].title})"
        return Estimate(text, values.mean(), deviation**2 / len(values))

    rows = []
    for claim in claims:
        higher, lower = (
            [found for side in sides if (found := estimate(side, claim.metric))]
            for sides in (claim.higher, claim.lower)
        )
        verdict, evidence = compare(higher, lower) if higher and lower else (NOT_RUN, "")
        if verdict != FAILS and len(higher + lower) < len(claim.higher + claim.lower):
            verdict, evidence = NOT_RUN, ""  # one pair can refute a claim, but only all confirm it
        rows.append(
            (claim.text, claim.source, verdict, evidence and f"{LABELS[claim.metric]}: {evidence}")
        )
    return pd.DataFrame(rows, columns=["claim", "source", "verdict", "evidence"])
