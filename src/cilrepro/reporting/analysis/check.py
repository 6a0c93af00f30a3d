"""The tolerance check: the report's cells against their references."""

from collections import Counter
from typing import Any

import pandas as pd

from cilrepro.config.project import Project
from cilrepro.errors import UserError
from cilrepro.reporting.analysis.cells import FILES
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.provenance import absent_inputs
from cilrepro.reporting.analysis.references import References
from cilrepro.reporting.analysis.tolerances import PAPER, Judgement, Tolerances, Verdict

_PASSING = {Verdict.WITHIN, Verdict.AS_RECORDED, Verdict.NO_REFERENCE}
_PASSING |= {Verdict.SAME_RUNS, Verdict.OTHER_DATA, Verdict.OWN_NOT_RUN}
_ADVICE = {
    Verdict.NOT_RECORDED: "; `cilrepro calibrate` records one",
    Verdict.UPPER_BOUND: "; only eval_every=1 or min_acc_scan decides it",
    Verdict.NO_EXPERIMENT: "; name one in stages/report.yaml, or drop it from data/published.csv",
}
_NO_DATA, _LEFT_OUT = "not run for want of data", "left out by `only` in params.yaml"
_FIRST_REFERENCE = (
    "To have later runs of your experiments compared with the present ones, run "
    "`cilrepro calibrate --profile {profile} --seeds 5`."
)
_ITSELF = (
    "{same} cells come from runs identical to the committed dumps in {folder}. Unless you trained "
    "them again and got the very same counts, those dumps were compared with themselves."
)


def check_report(project: Project) -> tuple[list[str], str]:
    """A line for each cell that fails, and a summary.

    The declarations say which cells must exist, so a row that the report lacks fails too.
    """
    profile = project.profile.name
    key = ["table", "experiment", "metric"]
    values = ["mean", "seeds", "which_seeds", "upper_bound", "thinned", "as_published", "committed"]
    try:
        tables = [
            pd.read_csv(
                project.reports / name,
                usecols=key + values,
                dtype={"table": str, "experiment": str, "which_seeds": str, "mean": float},
                keep_default_na=False,  # an experiment may be called NA
                na_values=[""],
            )
            for name in FILES
        ]
    except (FileNotFoundError, ValueError) as error:
        raise UserError(
            f"Cannot read the report in {project.reports}: {error}\n"
            f"Write it with `cilrepro report --profile {profile}`, or set 'profile: {profile}' "
            "in params.yaml and run `dvc repro`."
        ) from None
    reported = pd.concat(tables).drop_duplicates()
    cells = Layout.of(project).cells(project).merge(reported, on=key, how="left")
    references, failures = References.of(project, Tolerances.of(project)), []
    same = cells["experiment"].isin(references.mirrored(cells))  # if recorded after the report
    cells["committed"] = cells["committed"].astype(object).mask(same, Verdict.SAME_RUNS)
    counts: Counter[str] = Counter()
    compared = rerun = False
    for cell in cells.itertuples():
        judged = references.tolerances.judge(cell, profile)
        excused = judged.verdict == Verdict.NOT_RUN and _excuse(project, cell.experiment)
        counts[excused or judged.verdict] += 1
        compared |= judged.reference is not None
        rerun |= judged.reference is not None and cell.committed != Verdict.SAME_RUNS
        if not excused and judged.verdict not in _PASSING:
            failures.append(_failure(cell, judged))
    kinds = [*Verdict, _NO_DATA, _LEFT_OUT]
    tally = ", ".join(f"{kind}: {counts[kind]}" for kind in kinds if counts[kind])
    summary = f"Profile {profile}: {len(failures)} cells fail ({tally})."
    if number := counts[Verdict.SAME_RUNS]:
        summary += f"\n{_ITSELF.format(same=number, folder=project.recorded)}"
        if not rerun:
            summary += "\nNo other run was compared, so this check is no evidence of a rerun."
    if not compared:
        failures.append("No cell was compared with a reference, so the check cannot pass.")
        if cells["own"].any() and profile != PAPER:
            failures[-1] += f"\n{_FIRST_REFERENCE.format(profile=profile)}"
    return failures, summary


def _excuse(project: Project, name: str) -> str:
    if absent_inputs(project, name):
        return _NO_DATA
    return "" if name in project.wanted else _LEFT_OUT


def _failure(cell: Any, judged: Judgement) -> str:
    line = f"{cell.sheet}, {cell.benchmark}, {cell.row}, {cell.metric}: {judged.verdict}"
    if judged.reference is not None:
        line += f" ({cell.mean:.2f} against {judged.reference:.2f} ± {judged.tolerance:.2f})"
    return line + _ADVICE.get(judged.verdict, "")
