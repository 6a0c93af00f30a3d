"""Whether each of the papers' claims holds in these runs."""

from dataclasses import dataclass, field, replace

import pandas as pd

from cilrepro.evaluation.glossary import LABELS
from cilrepro.evaluation.results import AT_LEAST, AT_MOST
from cilrepro.reporting.analysis.cells import side_by_side
from cilrepro.reporting.analysis.intervals import Difference, difference, unpaired
from cilrepro.reporting.analysis.layout import Claim, Side, Sides
from cilrepro.reporting.analysis.notes import Notes
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.analysis.tolerances import ENOUGH_SEEDS, Tolerances

HOLDS, FAILS, NOISE = "holds", "does not hold", "within noise"
BOUND, NOT_RUN = "only a bound", "not run"
VERDICTS = (HOLDS, FAILS, NOISE, BOUND, NOT_RUN)
_LEANING = {HOLDS: "for the claim", FAILS: "against the claim", NOISE: "neither way"}


@dataclass(frozen=True)
class Estimate:
    """One side of a comparison."""

    text: str
    mean: float
    variance: float = 0.0  # of the mean
    bound: str = ""  # AT_MOST or AT_LEAST, where steps went unscored
    assumed: bool = False  # whether the variance is
    runs: pd.DataFrame = field(default_factory=pd.DataFrame)  # a fixed limit has none


@dataclass(frozen=True)
class Lead:
    """How far the side that should be higher lies above the other."""

    high: Estimate
    low: Estimate
    by: Difference
    assumed: bool = False

    @property
    def amount(self) -> str:
        return f"{self.by.mean:+z.1f} ± {self.by.high - self.by.mean:.1f}".replace("-", "−")

    def __str__(self) -> str:
        return f"{self.amount} (assumed noise)" if self.assumed else self.amount

    @property
    def scored(self) -> str:
        """The verdict of the steps that were scored."""
        return {1: HOLDS, 0: NOISE, -1: FAILS}[self.by.sign]

    @property
    def verdict(self) -> str:
        may_shrink = self.high.bound == AT_MOST or self.low.bound == AT_LEAST
        may_grow = self.high.bound == AT_LEAST or self.low.bound == AT_MOST
        in_doubt = {HOLDS: may_shrink, FAILS: may_grow, NOISE: may_shrink or may_grow}
        return BOUND if in_doubt[self.scored] else self.scored

    @property
    def evidence(self) -> str:
        text = f"{self.high.text} against {self.low.text}, a difference of {self}"
        if self.verdict == BOUND:
            text += f". The steps that were scored speak {_LEANING[self.scored]}"
        return text


def lead_of(high: Estimate, low: Estimate, metric: str) -> Lead:
    """Paired by seed where that gives an interval. Otherwise each side brings its own noise."""
    if min(len(high.runs), len(low.runs)) > 1:
        paired = difference(high.runs, low.runs, metric)
        if pd.notna(paired.low):
            return Lead(high, low, paired)
    by = unpaired(high.mean - low.mean, high.variance + low.variance)
    return Lead(high, low, by, high.assumed or low.assumed)


def weakest(leads: list[Lead]) -> Lead:
    order = [FAILS, NOISE, BOUND, HOLDS]
    return min(leads, key=lambda lead: (order.index(lead.verdict), lead.by.mean))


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
    margin: str = ""  # the deciding difference, which is positive if it speaks for the claim
    other_scales: list["Finding"] = field(default_factory=list)

    @property
    def paper(self) -> str:
        return self.source.partition(",")[0]

    def __str__(self) -> str:
        return f"On {self.scale}: {self.verdict}. {self.evidence}."


def judge_claim(claim: Claim, provenance: Provenance, tolerances: Tolerances) -> Finding:
    """The verdict is that of the largest scale that has run, unless a bound leaves it open."""
    found = [_judge(claim, sides, provenance, tolerances) for sides in claim.scales()]
    ran = [each for each in found if each.verdict != NOT_RUN]
    deciding = next((each for each in ran if each.verdict != BOUND), (ran or found)[0])
    # Scales can be the very same runs, as in the paper profile.
    distinct = {(each.evidence, each.scale): each for each in [deciding, *ran]}
    return replace(deciding, other_scales=list(distinct.values())[1:])


def _judge(claim: Claim, sides: Sides, provenance: Provenance, tolerances: Tolerances) -> Finding:
    names, metric, pairs = sides.experiments(), claim.metric, sides.comparisons()
    found = estimates(names, metric, provenance, tolerances)
    limits = [side for pair in pairs for side in pair if not isinstance(side, str)]
    found |= {limit: Estimate(f"a limit of {limit:g}", limit) for limit in limits}
    leads = [lead_of(found[a], found[b], metric) for a, b in pairs if a in found and b in found]
    refuted = any(lead.verdict == FAILS for lead in leads)
    if len(leads) < len(pairs) and not refuted:  # one pair can refute, only all confirm
        lacking = f"No {LABELS[metric]} for {', '.join(n for n in names if n not in found)}"
        return Finding(claim.text, claim.source, NOT_RUN, lacking, "", "", False, claim.main, names)
    data, deciding, notes = provenance.other_data(names), weakest(leads), Notes(provenance)
    return Finding(
        claim.text,
        claim.source,
        deciding.verdict,
        evidence=f"{LABELS[metric]}{data and f' on {data}'}: {deciding.evidence}",
        scale=provenance.scale(names),
        sample=" and ".join(provenance.samples(names)),
        stale=any(map(provenance.stale, provenance.ran(names))),
        main=claim.main,
        experiments=names,
        readings=notes.readings(names),
        made_by=" ".join(notes.facts(names)),
        margin=deciding.amount,
    )


def state_leads(names: list[str], provenance: Provenance, tolerances: Tolerances) -> list[str]:
    """A note with the first experiment's lead in FAA over each other one, if it has run."""
    (first, *rivals), found = names, estimates(names, "faa", provenance, tolerances)
    titles = {name: provenance.project.experiments[name].title for name in names}
    ran = [name for name in rivals if name in found]
    if first not in found or not ran:
        return []
    parts = [f"{lead_of(found[first], found[name], 'faa')} over {titles[name]}" for name in ran]
    parts += [f"{titles[name]} has no runs here" for name in rivals if name not in ran]
    return [f"{titles[first]}'s lead in FAA: {'; '.join(parts)}."]


def estimates(
    names: list[str], metric: str, provenance: Provenance, tolerances: Tolerances
) -> dict[Side, Estimate]:
    """For each experiment that has a value of the metric."""
    project, found = provenance.project, dict[Side, Estimate]()
    benchmarks = {project.experiments[name].benchmark for name in names}
    for name, values in side_by_side(provenance, names, [metric]).items():
        value, runs, declared = (
            values[metric],
            provenance.results.of(name),
            project.experiments[name],
        )
        if not value.defined:
            continue
        record = tolerances.over_seeds(project.profile.name, name, metric)
        count = min(runs[metric].count(), provenance.repeats(name).independent)
        few = count < ENOUGH_SEEDS
        deviation = value.std if not few else record[1] if record else tolerances.assumed_deviation
        where = f" on {declared.benchmark}" if len(benchmarks) > 1 else ""
        text = f"{value.bound}{value.mean:.1f} ({declared.title}{where})"
        variance = deviation**2 / count
        found[name] = Estimate(text, value.mean, variance, value.bound, few and not record, runs)
    return found
