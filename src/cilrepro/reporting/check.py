"""The tolerance check: the report's cells against reports/tolerances.yaml."""

from collections import Counter
from typing import Any

import pandas as pd

from cilrepro.errors import UserError
from cilrepro.pipeline.project import Project
from cilrepro.reporting.cells import FILES
from cilrepro.reporting.layout import Layout
from cilrepro.reporting.provenance import absent_inputs
from cilrepro.reporting.tolerances import Judgement, Tolerances, Verdict

_PASSING = {Verdict.WITHIN, Verdict.AS_RECORDED, Verdict.NO_REFERENCE}
_ADVICE = {
    Verdict.NOT_RECORDED: "; `cilrepro calibrate` records one",
    Verdict.UPPER_BOUND: "; only eval_every=1 or min_acc_scan decides it",
    Verdict.NO_EXPERIMENT: "; name one in stages/report.yaml, or drop it from data/published.csv",
}
_NO_DATA = "not run for want of data"


def check_report(project: Project) -> tuple[list[str], str]:
    """A line for each cell that fails, and a summary.

    The declarations say which cells must exist, so a row that the report lacks fails too.
    """
    profile = project.profile.name
    key = ["table", "experiment", "metric"]
    values = ["mean", "seeds", "upper_bound", "thinned", "as_published"]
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
    counts: Counter[str] = Counter()
    compared = False
    for cell in cells.itertuples():
        judged = tolerances.judge(cell, profile)
        excused = judged.verdict == Verdict.NOT_RUN and absent_inputs(project, cell.experiment)
        counts[_NO_DATA if excused else judged.verdict] += 1
        compared |= judged.reference is not None
        if not excused and judged.verdict not in _PASSING:
            failures.append(_failure(cell, judged))
    tally = ", ".join(f"{kind}: {counts[kind]}" for kind in [*Verdict, _NO_DATA] if counts[kind])
    summary = f"Profile {profile}: {len(failures)} cells fail ({tally})."
    if not compared:
        failures.append("No cell was compared with a reference, so the check cannot pass.")
    return failures, summary


def _failure(cell: Any, judged: Judgement) -> str:
    line = f"{cell.sheet}, {cell.benchmark}, {cell.row}, {cell.metric}: {judged.verdict}"
    if judged.reference is not None:
        line += f" ({cell.mean:.2f} against {judged.reference:.2f} ± {judged.tolerance:.2f})"
    return line + _ADVICE.get(judged.verdict, "")
