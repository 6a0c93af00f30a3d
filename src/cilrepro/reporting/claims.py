"""Whether each of the papers' claims holds in these runs."""

from dataclasses import dataclass
from math import sqrt

import pandas as pd

from cilrepro.evaluation.results import Results
from cilrepro.pipeline.project import Project
from cilrepro.reporting.layout import LABELS, Claim, Side
from cilrepro.reporting.provenance import stand_in
from cilrepro.reporting.tolerances import Tolerances

HOLDS, FAILS, NOISE, NOT_RUN = "holds", "does not hold", "within noise", "not run"
STANDARD_ERRORS = 2


@dataclass(frozen=True)
class Estimate:
    text: str
    mean: float
    variance: float  # of the mean


def compare(pairs: list[tuple[Estimate, Estimate]]) -> tuple[str, str]:
    """The verdict of the weakest (higher, lower) pair, and its evidence."""
    judged = []
    for high, low in pairs:
        lead, noise = high.mean - low.mean, STANDARD_ERRORS * sqrt(high.variance + low.variance)
        verdict = HOLDS if lead > noise else FAILS if lead < -noise else NOISE
        evidence = f"{high.text} against {low.text}; noise ± {noise:.1f}"
        judged.append(([FAILS, NOISE, HOLDS].index(verdict), lead, verdict, evidence))
    return min(judged)[2:]


def judge_claims(
    project: Project, claims: list[Claim], tolerances: Tolerances, results: Results
) -> pd.DataFrame:
    def estimate(side: Side, claim: Claim) -> Estimate | None:
        metric = claim.metric
        if not isinstance(side, str):
            return Estimate(f"a limit of {side:g}", side, 0.0)
        runs = results.of(side)
        values = runs[metric].dropna()
        if values.empty:
            return None
        record = tolerances.record(project.profile.name, side, metric)
        fallback = record[1] if record else tolerances.assumed_deviation
        deviation = values.std() if len(values) >= 3 else fallback
        exact = runs["min_acc_exact"].all()
        whole_curve = exact and all(s.settings["eval_every"] == 1 for s in results.specs(side))
        bounds = {"min_acc": "" if exact else "≤ ", "stability_gap": "" if whole_curve else "≥ "}
        text = f"{bounds.get(metric, '')}{values.mean():.1f} ({_title(project, claim, side)})"
        return Estimate(text, values.mean(), deviation**2 / len(values))

    rows = []
    for claim in claims:
        pairs = [(estimate(high, claim), estimate(low, claim)) for high, low in claim.comparisons()]
        measured = [(high, low) for high, low in pairs if high and low]
        verdict, evidence = compare(measured) if measured else (NOT_RUN, "")
        if verdict != FAILS and len(measured) < len(pairs):
            verdict, evidence = NOT_RUN, ""  # one pair can refute a claim, but only all confirm it
        if evidence:
            data = stand_in(project, claim.experiments())
            evidence = f"{LABELS[claim.metric]}{data and f' on {data}'}: {evidence}"
        rows.append((claim.text, claim.source, verdict, evidence))
    return pd.DataFrame(rows, columns=["claim", "source", "verdict", "evidence"])


def _title(project: Project, claim: Claim, name: str) -> str:
    """Names the benchmark too, if the claim spans several."""
    benchmarks = {project.experiments[other].benchmark for other in claim.experiments()}
    experiment = project.experiments[name]
    return experiment.title + (f" on {experiment.benchmark}" if len(benchmarks) > 1 else "")
