"""stages/report.yaml: which experiment stands where in the report."""

from pathlib import Path
from typing import Literal, Self

import pandas as pd
from pydantic import Field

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
    "stability_gap": "Deepest gap",
}


class Table(Frozen):
    title: str
    rows: dict[str, dict[str, str]]  # benchmark, row, experiment


class Claim(Frozen):
    text: str
    source: str
    metric: str
    higher: list[str | float] = Field(min_length=1)
    lower: list[str | float] = Field(min_length=1)


class Layout(Frozen):
    tables: dict[str, Table]
    main_table: str
    headline: dict[str, list[str]]
    figures: dict[Literal["stability-gap", "task-heatmaps"], list[str]]
    claims: list[Claim]

    @classmethod
    def of(cls, project: Project) -> Self:
        layout = cls.parse(read_yaml(project.root / FILE), str(FILE))
        sides = [side for claim in layout.claims for side in (*claim.higher, *claim.lower)]
        shown = [name for names in layout.figures.values() for name in names]
        experiments = [*layout.placed().values(), *layout.headline, *shown]
        experiments += [side for side in sides if isinstance(side, str)]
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
        """Every published cell with its experiment, then the cells of the further experiments.

        `sheet` names a cell's table, as in `mitm-4`.
        """
        cells = pd.read_csv(project.root / PUBLISHED, dtype={"table": str})
        cells = cells.rename(columns={"mean": "published", "std": "published_std"})
        cells["sheet"] = cells["paper"] + "-" + cells["table"]
        places, placed = (
            list(cells[["sheet", "benchmark", "row"]].itertuples(index=False)),
            self.placed(),
        )
        _require("row", [" / ".join(p) for p in placed], list({" / ".join(p) for p in places}))
        cells["experiment"] = [placed.get(place, "") for place in places]
        further = [
            {"table": FURTHER, "sheet": FURTHER, "benchmark": experiment.benchmark}
            | {"row": experiment.title, "metric": metric, "experiment": name}
            for name, experiment in project.experiments.items()
            if name not in placed.values()
            for metric in METRICS
        ]
        return pd.DataFrame([*cells.to_dict("records"), *further])


def _require(kind: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise UserError(f"In {FILE}: {unknown(kind, name, known)}")
