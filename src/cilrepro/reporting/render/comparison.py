"""Compares the user's experiments on one benchmark with the built-in ones ("ours")."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import nan
from typing import Self

import pandas as pd

from cilrepro.errors import counted
from cilrepro.evaluation.glossary import LABELS
from cilrepro.reporting.analysis.cells import measure
from cilrepro.reporting.analysis.intervals import LEVEL, Difference, difference
from cilrepro.reporting.analysis.layout import labels, own_cells
from cilrepro.reporting.analysis.notes import Notes
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.render.blocks import Block, Entry, Line
from cilrepro.reporting.render.tables import ReportTable
from cilrepro.store.job import order_seed
from cilrepro.store.record import RunRecord

_COMPARED = ("faa", "aia", "forgetting", "fa_sigma")  # min-ACC is often only a bound
_DRAWN = 3  # the most built-in experiments in one figure
_PAIRED = (
    f"A difference is the mean over the seeds that both have. CI is its {LEVEL:.0%} confidence "
    "interval by the paired t-test, for each pair on its own. An interval that contains 0 does not "
    "show which is higher."
)
_CROSSED = (
    "A difference is the mean over the seeds and class orders that both have. Its "
    f"{LEVEL:.0%} CI joins two paired t-intervals in quadrature, one over the seeds' means and one "
    "over the orders' means, for each pair on its own. An interval that contains 0 does not show "
    "which is higher."
)
_INCOMPLETE = "There is no interval where some seeds lack a class order. Run dvc repro."
_UNPAIRED = (
    "With fewer than two seeds in common there is no interval. For one, set seeds: [0, 1, 2] in "
    "params.yaml, or on the benchmark in stages/experiments.yaml, and run dvc repro."
)


def _exemplars(spec: RunRecord) -> float:
    each = spec.settings.get("buffer_per_class") or 0
    return each * sum(spec.task_sizes) or spec.settings.get("buffer") or 0


_BUDGETS: dict[str, Callable[[RunRecord], float]] = {
    "Epochs": lambda spec: fit.epochs if (fit := spec.later_fit or spec.first_fit) else nan,
    "Rate": lambda spec: fit.lr if (fit := spec.later_fit or spec.first_fit) else nan,
    "Buffer": _exemplars,
}


@dataclass(frozen=True)
class Comparison:
    name: str  # the stem of its file names
    own: list[str]
    ours: list[str]
    provenance: Provenance

    @classmethod
    def of(cls, name: str, own: list[str], provenance: Provenance) -> Self:
        """Finds the built-in experiments with the same benchmark and budget, without duplicates."""
        project = provenance.project
        places = {
            other: (experiment.benchmark, experiment.budget)
            for other, experiment in project.experiments.items()
        }
        wanted, ours = {places[each] for each in own}, dict[frozenset[str], str]()
        for other in provenance.ran(places):
            if places[other] in wanted and other not in own:
                ours.setdefault(provenance.results.keys(other), other)
        return cls(name, own, list(ours.values()), provenance)

    @cached_property
    def labels(self) -> dict[str, str]:
        return labels(self.provenance.project, self.own + self.ours)

    def table(self, headings: dict[str, str]) -> ReportTable:
        provenance, names = self.provenance, self.own + self.ours
        cells = pd.DataFrame(own_cells(provenance.project, self.name, names))
        blank = dict.fromkeys(("published", "published_std", "origin", "verdict"))
        cells = measure(cells.assign(own=cells["experiment"].isin(self.own), **blank), provenance)
        benchmark = provenance.project.experiments[self.own[0]].benchmark
        data = f" (run on {other})" if (other := provenance.other_data(names)) else ""
        remarks = [f"Profile {provenance.project.profile.name}."]
        remarks += Notes(provenance).on(names, "the method's default")
        table = ReportTable.of(
            self.name, f"Your experiments on {benchmark}{data}", cells, {}, remarks
        )
        twins = [
            f"{self.labels[first]} and {self.labels[second]} are the very same runs."
            for first, second in self._pairs()
            if provenance.results.keys(first) == provenance.results.keys(second)
        ]
        return replace(
            table,
            blocks=[*map(self._with_budgets, table.blocks), *self._blocks()],
            caption=f"Class-incremental results on {headings.get(benchmark, benchmark)}{data}",
            on_differences=twins + self._on_intervals(),
        )

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each of the user's experiments minus every other one, by metric."""
        ran = self.provenance.ran(self.own + self.ours)
        runs = {name: self.provenance.results.of(name) for name in ran}
        rows = [
            {"experiment": first, "against": second, "metric": metric}
            | asdict(difference(runs[first], runs[second], metric))
            for first, second in self._pairs()
            for metric in _COMPARED
        ]
        columns = ["experiment", "against", "metric", *(each.name for each in fields(Difference))]
        return pd.DataFrame(rows, columns=columns)

    def drawn(self) -> list[str]:
        """The experiments to plot: the user's, and our incremental methods with the highest FAA."""
        results, declared = self.provenance.results, self.provenance.project.experiments
        plain = {declared[name].method: name for name in reversed(self.ours)}
        rivals = [name for name in plain.values() if results.of(name)["aia"].notna().all()]
        rivals.sort(key=lambda name: -results.of(name)["faa"].mean())
        own = self.provenance.ran(self.own)
        return own + rivals[:_DRAWN] if own else []

    def class_orders(self) -> dict[str, list[list[str]]]:
        """Each distinct split of classes into tasks, keyed by the experiments that use it."""
        found: dict[tuple[tuple[str, ...], ...], list[str]] = {}
        for name in self.provenance.ran(self.own):
            orders = {order_seed(spec): spec for spec in self.provenance.results.specs(name)}
            for order, spec in orders.items():
                ends = pairwise(accumulate(spec.task_sizes, initial=0))
                tasks = tuple(tuple(spec.class_order[start:end]) for start, end in ends)
                which = f" (class order {order})" if len(orders) > 1 else ""
                found.setdefault(tasks, []).append(self.labels[name] + which)
        return {", ".join(names): list(map(list, tasks)) for tasks, names in found.items()}

    def _with_budgets(self, block: Block) -> Block:
        """Adds a column for each of the epochs, rate and buffer in which the rows differ."""
        rows = [self.provenance.results.specs(name)[:1] for name in self.own + self.ours]
        for title, read in _BUDGETS.items():
            values = [read(specs[0]) if specs else nan for specs in rows]
            if pd.Series(values).nunique() > 1:
                block = block.with_column(title, values)
        return block

    def _on_intervals(self) -> list[str]:
        """How the intervals were made, and why a pair has none."""
        pairs = self.differences.groupby(["experiment", "against"])
        found = pairs.agg(
            seeds=("seeds", "max"), orders=("class_orders", "max"), intervals=("low", "count")
        )
        given, crossed = found["intervals"] > 0, found["orders"] > 1
        applies = {
            _PAIRED: given & ~crossed,
            _CROSSED: given & crossed,
            _INCOMPLETE: ~given & crossed,
            _UNPAIRED: (found["seeds"] < 2) & ~crossed,
        }
        return [remark for remark in applies if applies[remark].any()]

    def _pairs(self) -> list[tuple[str, str]]:
        ran = self.provenance.ran(self.own + self.ours)
        return [(a, b) for place, a in enumerate(ran) if a in self.own for b in ran[place + 1 :]]

    def _blocks(self) -> list[Block]:
        columns = [LABELS[metric] for metric in _COMPARED]
        return [
            Block(
                f"{self.labels[first]} minus",
                columns,
                [self._lines(first, *pair) for pair in others.groupby("against", sort=False)],
            )
            for first, others in self.differences.groupby("experiment", sort=False)
        ]

    def _lines(self, first: str, second: str, found: pd.DataFrame) -> list[Line]:
        seeds, orders = int(found["seeds"].max()), int(found["class_orders"].max())
        marks = self.provenance.marks([first, second]).replace(" ", "")
        means = [
            Entry(mean, marks=marks, experiment=first, value_format="+z.2f")
            if pd.notna(mean)
            else Entry(missing="undefined" if seeds else "unpaired", experiment=first)
            for mean in found["mean"]
        ]
        repeats = counted(seeds, "seed") + (f" × {orders} orders" if orders > 1 else "")
        lines = [Line(self.labels[second], repeats, means)]
        if found["low"].notna().any():
            spans = [Entry(c.low, high=c.high, value_format="+z.1f") for c in found.itertuples()]
            lines.append(Line("", f"{LEVEL:.0%} CI", spans))
        return lines
