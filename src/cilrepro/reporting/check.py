"""The tolerance check: the report's cells against reports/tolerances.yaml."""

from collections import Counter

import pandas as pd

from cilrepro.errors import UserError
from cilrepro.pipeline.project import Project
from cilrepro.reporting.cells import FILES
from cilrepro.reporting.layout import Layout
from cilrepro.reporting.tolerances import Tolerances, Verdict

_PASSING = {Verdict.WITHIN, Verdict.AS_RECORDED, Verdict.NO_REFERENCE, Verdict.NO_EXPERIMENT}
_ADVICE = {
    Verdict.NOT_RECORDED: "; `cilrepro calibrate` records one",
    Verdict.UPPER_BOUND: "; only eval_every=1 decides it",
}


def check_report(project: Project) -> tuple[list[str], str]:
    """A line for each cell that fails, and a summary.

    The declarations say which cells must exist, so a row that the report lacks fails too.
    """
    profile = project.profile.name
    key = ["table", "experiment", "metric"]
    values = ["mean", "seeds", "upper_bound", "as_published"]
    try:
        tables = [
            pd.read_csv(
                project.reports / name, usecols=key + values, dtype={"table": str, "mean": float}
            )
            for name in FILES
        ]
    except (FileNotFoundError, ValueError) as error:
        raise UserError(
            f"Cannot read the report in {project.reports}: {error}\n"
            f"Write it with `dvc repro` or `cilrepro report --profile {profile}`."
        ) from None
    reported = pd.concat(tables).drop_duplicates()
    cells = Layout.of(project).cells(project).merge(reported, on=key, how="left")
    tolerances, failures = Tolerances.of(project), []
    counts: Counter[Verdict] = Counter()
    for cell in cells.itertuples():
        judged = tolerances.judge(cell, profile)
        counts[judged.verdict] += 1
        if judged.verdict not in _PASSING:
            line = f"{cell.sheet}, {cell.benchmark}, {cell.row}, {cell.metric}: {judged.verdict}"
            if judged.reference is not None:
                line += (
                    f" ({cell.mean:.2f} against {judged.reference:.2f} ± {judged.tolerance:.2f})"
                )
            failures.append(line + _ADVICE.get(judged.verdict, ""))
    tally = ", ".join(f"{verdict}: {counts[verdict]}" for verdict in Verdict if counts[verdict])
    return failures, f"Profile {profile}: {len(failures)} cells fail ({tally})."
