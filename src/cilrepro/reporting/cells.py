"""Our value and its verdict for every cell, and the files that hold them."""

from pathlib import Path

import pandas as pd

from cilrepro.evaluation.results import Results
from cilrepro.pipeline.project import Project
from cilrepro.reporting.layout import Layout
from cilrepro.reporting.provenance import absent_inputs, as_published
from cilrepro.reporting.tolerances import Tolerances

FILES = ("cells.csv", "further-cells.csv")
_COLUMNS = [
    *("paper", "table", "benchmark", "row", "metric"),
    *("published", "mean", "std", "seeds", "verdict"),
    *("experiment", "published_std", "origin", "upper_bound", "thinned", "as_published"),
    *("reference", "tolerance", "needs"),
]


def fill_cells(
    project: Project, layout: Layout, tolerances: Tolerances, results: Results
) -> pd.DataFrame:
    cells = layout.cells(project)
    faithful = {
        name: as_published(project, results, name) for name in results.runs["experiment"].unique()
    }

    def measure(experiment: str, metric: str) -> dict[str, object]:
        runs = results.of(experiment)
        values = runs.get(metric, pd.Series(dtype=float))
        return {
            "mean": values.mean(),
            "std": values.std(),
            "seeds": len(runs),
            "upper_bound": metric == "min_acc"
            and values.notna().any()
            and not runs["min_acc_exact"].all(),
            "thinned": any(
                spec.settings["eval_every"] != 1 and not spec.settings.get("min_acc_scan")
                for spec in results.specs(experiment)
            ),
            "as_published": faithful.get(experiment, False),
            "needs": "" if len(runs) else " ".join(absent_inputs(project, experiment)),
        }

    cells = cells.join(pd.DataFrame(map(measure, cells["experiment"], cells["metric"])))
    judged = [tolerances.judge(cell, project.profile.name) for cell in cells.itertuples()]
    return cells.join(pd.DataFrame(judged).astype({"reference": float, "tolerance": float}))


def write_cells(cells: pd.DataFrame, folder: Path) -> None:
    further = cells["published"].isna()
    for name, rows in zip(FILES, (~further, further), strict=True):
        write_csv(cells.loc[rows, _COLUMNS], folder / name)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """An apostrophe keeps a spreadsheet from running a title as a formula."""

    def inert(value: object) -> object:
        return (
            f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
        )

    table.round(4).map(inert).to_csv(path, index=False)
