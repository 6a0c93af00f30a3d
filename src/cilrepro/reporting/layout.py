"""stages/report.yaml: which experiment stands where in the report."""

from itertools import product
from pathlib import Path
from typing import Literal, Self

import pandas as pd
from pydantic import Field, model_validator

from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.metrics import METRICS
from cilrepro.evaluation.results import MEASURES
from cilrepro.files import read_yaml
from cilrepro.pipeline.project import Project
from cilrepro.settings import Frozen

FILE = Path("stages/report.yaml")
PUBLISHED = Path("data/published.csv")
FURTHER = "further"
LABELS = {
    "faa": "FAA",
    "aia": "AIA",
    "forgetting": "Forgetting",
    "min_acc": "min-ACC",
    "fa_sigma": "FAσ",
    "first_task_acc": "First task",
    "new_task_acc": "New tasks",
    "last_acc": "Last accuracy",
    "stability_gap": "Deepest gap",
}
_DEFAULT_METRICS = ("faa", "aia", "forgetting", "min_acc", "fa_sigma")
FigureName = Literal["stability-gap", "task-heatmaps", "accuracy-over-classes", "scale"]
Side = str | float  # an experiment or a number


class Table(Frozen):
    title: str
    rows: dict[str, dict[str, str]]  # benchmark, row, experiment
    metrics: list[str] = Field(default_factory=list)  # only in a table that no paper has
    beside: dict[str, tuple[str, str]] = Field(default_factory=dict)  # row: table, row
    by_epochs: bool = False


class Claim(Frozen):
    text: str
    source: str
    metric: str
    higher: list[Side] = Field(default_factory=list)
    lower: list[Side] = Field(default_factory=list)
    pairs: list[tuple[Side, Side]] = Field(default_factory=list)  # higher, lower

    @model_validator(mode="after")
    def _compares(self) -> Self:
        if bool(self.higher) != bool(self.lower) or not self.comparisons():
            raise ValueError("a claim needs both 'higher' and 'lower', or 'pairs'")
        return self

    def comparisons(self) -> list[tuple[Side, Side]]:
        return [*product(self.higher, self.lower), *self.pairs]

    def experiments(self) -> list[str]:
        return [side for pair in self.comparisons() for side in pair if isinstance(side, str)]


class Layout(Frozen):
    tables: dict[str, Table]
    headings: dict[str, str] = Field(default_factory=dict)  # by benchmark
    main_table: str
    headline: dict[str, list[str]]
    figures: dict[FigureName, list[str]]
    claims: list[Claim]

    @classmethod
    def of(cls, project: Project) -> Self:
        layout = cls.parse(read_yaml(project.root / FILE), str(FILE))
        shown = [name for names in layout.figures.values() for name in names]
        experiments = [*layout.placed().values(), *layout.headline, *shown]
        experiments += [name for claim in layout.claims for name in claim.experiments()]
        metrics = [claim.metric for claim in layout.claims]
        metrics += [metric for names in layout.headline.values() for metric in names]
        _require("experiment", experiments, list(project.experiments))
        _require("metric", metrics, list(MEASURES))
        _require("table", [layout.main_table], list(layout.tables))
        return layout

    def placed(self) -> dict[tuple[str, str, str], str]:
        """The experiment of each table, benchmark and row."""
        return {
            (name, benchmark, row): experiment
            for name, table in self.tables.items()
            for benchmark, rows in table.rows.items()
            for row, experiment in rows.items()
        }

    def cells(self, project: Project) -> pd.DataFrame:
        """Every published cell with its experiment, then the cells that no paper has.

        `sheet` names a cell's table, as in `mitm-4`.
        """
        cells = pd.read_csv(project.root / PUBLISHED, dtype={"table": str})
        cells = cells.rename(columns={"mean": "published", "std": "published_std"})
        cells["sheet"] = cells["paper"] + "-" + cells["table"]
        places, placed = (
            list(cells[["sheet", "benchmark", "row"]].itertuples(index=False)),
            self.placed(),
        )
        printed = [" / ".join(p) for p in placed if not self.tables[p[0]].metrics]
        _require("row", printed, list({" / ".join(p) for p in places}))
        cells["experiment"] = [placed.get(place, "") for place in places]
        published = cells.to_dict("records")
        return pd.DataFrame([*published, *_left_empty(cells), *self._further(project, cells)])

    def _further(self, project: Project, published: pd.DataFrame) -> list[dict[str, str]]:
        """The cells of the tables that no paper has."""
        return [
            {"table": name, "sheet": name, "benchmark": benchmark}
            | {"row": row, "metric": metric, "experiment": experiment}
            for (name, benchmark, row), experiment in self.placed().items()
            for metric in self.tables[name].metrics
        ]


def _left_empty(published: pd.DataFrame) -> list[dict[str, str]]:
    """The cells of a published row and column that the paper leaves empty."""
    columns = _metrics_by("sheet", published)
    keys = ["paper", "table", "sheet", "benchmark", "row", "experiment"]
    cells = []
    for place, given in published[published["experiment"] != ""].groupby(keys, sort=False):
        row, filled = dict(zip(keys, map(str, place), strict=True)), set(given["metric"])
        cells += [row | {"metric": name} for name in columns[row["sheet"]] if name not in filled]
    return cells


def _metrics_by(key: str, published: pd.DataFrame) -> dict[str, list[str]]:
    found = published.groupby(key)["metric"].agg(set)
    return {str(name): [m for m in METRICS if m in metrics] for name, metrics in found.items()}


def _require(kind: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise UserError(f"In {FILE}: {unknown(kind, name, known)}")
