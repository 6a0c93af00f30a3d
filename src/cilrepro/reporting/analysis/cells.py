"""Our value and its verdict for every cell, and the files that hold them."""

from dataclasses import fields
from functools import cache
from pathlib import Path

import pandas as pd

from cilrepro.evaluation.results import AT_LEAST, AT_MOST
from cilrepro.reporting.analysis.provenance import MADE_BY, Provenance
from cilrepro.reporting.analysis.references import References
from cilrepro.reporting.analysis.tolerances import Judgement
from cilrepro.reporting.escaping import write_csv

FILES = ("cells.csv", "further-cells.csv")
_COLUMNS = [
    *("paper", "table", "benchmark", "row", "metric"),
    *("published", "mean", "std", "seeds", "verdict"),
    *("experiment", "published_std", "origin", "upper_bound", "thinned", "as_published"),
    *("reference", "tolerance", "needs", "sample", "stale", "committed", "which_seeds"),
    *(column for column in MADE_BY if column != "which_seeds"),
    *("source", "lower_bound"),
]
_UPPER_LIMIT = "joint"  # it trains on all tasks at once, so it is no rival of the others


def measure(cells: pd.DataFrame, provenance: Provenance) -> pd.DataFrame:
    """Adds our value to each cell, with what a reader must know of it."""

    @cache
    def facts(name: str) -> dict[str, object]:
        specs, declared = provenance.results.specs(name), provenance.project.experiments.get(name)
        return provenance.made_by(name) | {
            "seeds": len(provenance.repeats(name).seeds),
            "competes": not declared or declared.method != _UPPER_LIMIT,
            "thinned": any(
                spec.settings["eval_every"] != 1 and not spec.settings.get("min_acc_scan")
                for spec in specs
            ),
            "as_published": provenance.as_published(name),
            "needs": "" if specs else " ".join(provenance.absent(name)),
            "sample": bool(provenance.samples([name])),
            "stale": bool(provenance.stale(name)),
        }

    def value(name: str, metric: str) -> dict[str, object]:
        values, bound = provenance.results.of(name)[metric], provenance.results.bound(name, metric)
        return {
            "mean": values.mean(),
            "std": values.std(),
            "upper_bound": bound == AT_MOST,
            "lower_bound": bound == AT_LEAST,
        } | facts(name)

    values = map(value, cells["experiment"], cells["metric"])
    return cells.join(pd.DataFrame(values, columns=list(value("", "faa"))))


def judge(cells: pd.DataFrame, provenance: Provenance, references: References) -> pd.DataFrame:
    """Adds a verdict to each measured cell."""
    names, profile = cells["experiment"], provenance.project.profile.name
    relations = {
        name: str(references.relation(provenance.results, name)) for name in names.unique()
    }
    cells = cells.assign(committed=names.map(relations))
    judged = [references.tolerances.judge(cell, profile) for cell in cells.itertuples()]
    table = pd.DataFrame(judged, columns=[field.name for field in fields(Judgement)])
    return cells.join(table.astype({"reference": float, "tolerance": float}))


def write_cells(cells: pd.DataFrame, folder: Path) -> None:
    for name, rows in zip(FILES, (cells["printed"], ~cells["printed"]), strict=True):
        write_csv(cells.loc[rows, _COLUMNS], folder / name)
