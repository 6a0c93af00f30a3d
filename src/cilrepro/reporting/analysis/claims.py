"""Whether each of the papers' claims holds in these runs."""

from dataclasses import dataclass, field
from math import sqrt

from cilrepro.evaluation.glossary import LABELS
from cilrepro.evaluation.results import AT_LEAST, AT_MOST
from cilrepro.reporting.analysis.layout import Claim, Side
from cilrepro.reporting.analysis.notes import Notes
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.analysis.tolerances import ENOUGH_SEEDS, Tolerances

HOLDS, FAILS, NOISE = "holds", "does not hold", "within noise"
BOUND, NOT_RUN = "only a bound", "not run"
VERDICTS = (HOLDS, FAILS, NOISE, BOUND, NOT_RUN)
STANDARD_ERRORS = 2


@dataclass(frozen=True)
class Estimate:
    text: str
    mean: float
    variance: float  # of the mean
    bound: str = ""  # AT_MOST or AT_LEAST, where steps went unscored
    assumed: bool = False  # whether the variance is


@dataclass(frozen=True)
class Finding:
    """A line of claims.csv."""

    claim: str
    source: str
    verdict: str
    evidence: str
    scale: str
    sample: str
    stale: bool
    main: bool
    experiments: list[str]
    readings: dict[str, str] = field(default_factory=dict)  # as `Notes.readings` gives them
    made_by: str = ""

    @property
    def paper(self) -> str:
        return self.source.partition(",")[0]


def compare(pairs: list[tuple[Estimate, Estimate]]) -> tuple[str, str]:
    """The verdict of the weakest (higher, lower) pair, and its evidence."""
    judged = []
    for high, low in pairs:
        lead, noise = high.mean - low.mean, STANDARD_ERRORS * sqrt(high.variance + low.variance)
        verdict = HOLDS if lead > noise else FAILS if lead < -noise else NOISE
        evidence = f"{high.text} against {low.text}; noise ± {noise:.1f}"
        if high.assumed or low.assumed:
            evidence += " (assumed)"
        may_shrink = high.bound == AT_MOST or low.bound == AT_LEAST
        may_grow = high.bound == AT_LEAST or low.bound == AT_MOST
        if {HOLDS: may_shrink, FAILS: may_grow, NOISE: may_shrink or may_grow}[verdict]:
            leaning = {HOLDS: "for the claim", FAILS: "against the claim", NOISE: "neither way"}
            evidence += f". The steps that were scored speak {leaning[verdict]}"
            verdict = BOUND
        judged.append(([FAILS, NOISE, BOUND, HOLDS].index(verdict), lead, verdict, evidence))
    return min(judged)[2:]


def judge_claim(claim: Claim, provenance: Provenance, tolerances: Tolerances) -> Finding:
    names = claim.experiments()
    sides = {side for pair in claim.comparisons() for side in pair}
    found = {side: _estimate(side, claim, provenance, tolerances) for side in sides}
    pairs = [(found[high], found[low]) for high, low in claim.comparisons()]
    measured = [(high, low) for high, low in pairs if high and low]
    verdict, evidence = compare(measured) if measured else (NOT_RUN, "")
    if verdict != FAILS and len(measured) < len(pairs):  # one pair can refute, only all confirm
        lacking = f"No {LABELS[claim.metric]} for {', '.join(n for n in names if not found[n])}"
        return Finding(claim.text, claim.source, NOT_RUN, lacking, "", "", False, claim.main, names)
    data = provenance.other_data(names)
    return Finding(
        claim.text,
        claim.source,
        verdict,
        evidence=f"{LABELS[claim.metric]}{data and f' on {data}'}: {evidence}",
        scale=provenance.scale(names),
        sample=" and ".join(provenance.samples(names)),
        stale=any(map(provenance.stale, names)),
        main=claim.main,
        experiments=names,
        readings=Notes(provenance).readings(names),
        made_by=" ".join(Notes(provenance).facts(names)),
    )


def _estimate(
    side: Side, claim: Claim, provenance: Provenance, tolerances: Tolerances
) -> Estimate | None:
    if not isinstance(side, str):
        return Estimate(f"a limit of {side:g}", side, 0.0)
    runs, metric, project = provenance.results.of(side), claim.metric, provenance.project
    values = runs[metric].dropna()
    if values.empty:
        return None
    record = tolerances.over_seeds(project.profile.name, side, metric)
    count = min(len(values), provenance.repeats(side).independent)
    few = count < ENOUGH_SEEDS
    deviation = values.std() if not few else record[1] if record else tolerances.assumed_deviation
    bound = provenance.results.bound(side, metric)
    experiment = project.experiments[side]
    benchmarks = {project.experiments[other].benchmark for other in claim.experiments()}
    title = experiment.title
    if len(benchmarks) > 1:
        title += f" on {experiment.benchmark}"
    text = f"{bound}{values.mean():.1f} ({title})"
    return Estimate(text, values.mean(), deviation**2 / count, bound, few and not record)
