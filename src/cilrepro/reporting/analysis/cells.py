"""Our value and its verdict for every cell, and the files that hold them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import fields
from functools import cache
from pathlib import Path

import pandas as pd

from cilrepro.evaluation.results import AT_LEAST, AT_MOST
from cilrepro.evaluation.table import Value, build_table
from cilrepro.files import write_atomic
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.provenance import MADE_BY, Provenance
from cilrepro.reporting.analysis.tolerances import Tolerances
from cilrepro.reporting.analysis.verdicts import Judge, Judgement
from cilrepro.reporting.escaping import csv_text

_COLUMNS = [
    *("paper", "table", "benchmark", "row", "metric"),
    *("published", "mean", "std", "seeds", "verdict"),
    *("experiment", "published_std", "origin", "upper_bound", "thinned", "as_published"),
    *("reference", "tolerance", "needs", "sample", "stale", "committed", "which_seeds"),
    *(column for column in MADE_BY if column != "which_seeds"),
    *("source", "lower_bound", "reason", "changed"),
]
_UPPER_LIMIT = "joint"  # it trains on all tasks at once, so it is no rival of the others


def judged_cells(provenance: Provenance, layout: Layout, tolerances: Tolerances) -> pd.DataFrame:
    """Every cell of the report, with our value and its verdict."""
    declared = layout.cells(project := provenance.project)
    left_out = layout.tables.keys() - layout.selected(project).tables
    cells = measure(declared[~declared["sheet"].isin(left_out)].reset_index(drop=True), provenance)
    judge = Judge(provenance, tolerances)
    columns = [field.name for field in fields(Judgement)]
    verdicts = pd.DataFrame([vars(judge.verdict(c)) for c in cells.itertuples()], columns=columns)
    committed = {name: judge.is_committed(name) for name in cells["experiment"].unique()}
    return cells.join(verdicts).assign(committed=cells["experiment"].map(committed))


def side_by_side(
    provenance: Provenance, names: Iterable[str], metrics: Collection[str] = ()
) -> dict[str, dict[str, Value]]:
    """The values of experiments that are shown together.

    Those that declare the same images must have run on the same images.
    """
    project, groups = provenance.project, defaultdict(list)
    for name in names:
        benchmark = project.benchmarks[project.experiments[name].benchmark] if name else None
        groups[benchmark and (benchmark.data, benchmark.label_column)].append(name)
    tables = [build_table(provenance.results, group, metrics) for group in groups.values()]
    return {name: values for table in tables for name, values in table.items()}


def changed_values(provenance: Provenance, name: str) -> dict[str, object]:
    """The settings in which an experiment's runs are not as declared, with the values used."""
    specs = provenance.results.specs(name)
    return {key: spec.settings.get(key) for spec in specs for key in provenance.changes(name, spec)}


def measure(cells: pd.DataFrame, provenance: Provenance) -> pd.DataFrame:
    """Adds our value to each cell, with what a reader must know of it."""
    tables = {
        sheet: side_by_side(provenance, rows["experiment"], rows["metric"].unique())
        for sheet, rows in cells.groupby("sheet")
    }

    @cache
    def facts(name: str) -> dict[str, object]:
        specs, declared = provenance.results.specs(name), provenance.project.experiments.get(name)
        changed = changed_values(provenance, name)
        return provenance.made_by(name) | {
            "seeds": len({spec.seed for spec in specs}),
            "competes": not declared or declared.method != _UPPER_LIMIT,
            "thinned": any(
                spec.settings["eval_every"] != 1 and not spec.settings.get("min_acc_scan")
                for spec in specs
            ),
            "changed": ", ".join(f"{key} = {value}" for key, value in changed.items()),
            "as_published": not changed and provenance.as_published(name),
            "needs": "" if specs else " ".join(provenance.absent(name)),
            "sample": bool(provenance.samples([name])),
            "stale": bool(specs and provenance.stale(name)),
        }

    def row(value: Value, name: str) -> dict[str, object]:
        bounds = {"upper_bound": value.bound == AT_MOST, "lower_bound": value.bound == AT_LEAST}
        return value._asdict() | bounds | facts(name)

    rows = [row(tables[c.sheet][c.experiment][c.metric], c.experiment) for c in cells.itertuples()]
    return cells.join(pd.DataFrame(rows, columns=list(row(Value(0, 0, ""), ""))))


def cell_files(cells: pd.DataFrame) -> dict[str, str]:
    """The text of each file of cells, by its name."""
    parts = {"cells.csv": cells["printed"], "further-cells.csv": ~cells["printed"]}
    return {name: csv_text(cells.loc[rows, _COLUMNS]) for name, rows in parts.items()}


def write_cells(cells: pd.DataFrame, folder: Path) -> None:
    for name, text in cell_files(cells).items():
        write_atomic(folder / name, text.encode())
