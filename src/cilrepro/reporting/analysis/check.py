"""The tolerance check. It judges the dumps themselves, and holds any written report to them."""

import csv
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import product
from typing import Any

import pandas as pd

from cilrepro.config.project import Project
from cilrepro.errors import counted, first_few
from cilrepro.evaluation.results import Results
from cilrepro.reporting.analysis.cells import cell_files, judged_cells
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.analysis.tolerances import PAPER, Tolerances
from cilrepro.reporting.analysis.verdicts import Verdict
from cilrepro.store.job import order_seed

_PLACE = ("paper", "table", "benchmark", "row", "metric")
_VALUES = ("mean", "std", "seeds", "published")
_FIRST_REFERENCE = (
    "To have later runs of your experiments compared with the present ones, run "
    "`cilrepro calibrate --profile {profile} --seeds 5`."
)
_ITSELF = (
    "{same} cells come from runs identical to the committed dumps in {folder}. Unless you trained "
    "them again and got the very same counts, those dumps were compared with themselves."
)


def check_results(project: Project, results: Results) -> tuple[list[str], str]:
    """A line for each failure, and a summary."""
    provenance, profile = Provenance(project, results), project.profile.name
    cells = judged_cells(provenance, Layout.of(project), Tolerances.of(project))
    failures = [
        f"{name} is stale: {'; '.join(reasons)}."
        for name in provenance.ran(project.wanted)
        if (reasons := provenance.stale(name))
    ]
    failures += _lacking_runs(provenance)
    failures += [
        _failure(cell)
        for cell in cells.itertuples()
        if not cell.passes and cell.verdict != Verdict.STALE
    ]
    failures += _disagreements(project, cells)
    if not failures and cells["reference"].isna().all():
        failures.append("No cell was compared with a reference, so the check cannot pass.")
        if cells["own"].any() and profile != PAPER:
            failures.append(_FIRST_REFERENCE.format(profile=profile))
    return failures, _summary(project, cells)


def _lacking_runs(provenance: Provenance) -> Iterator[str]:
    """A line for each experiment whose mean leaves out a seed or a class order that it declares."""
    wanted = provenance.project.wanted
    for name in provenance.ran(wanted):
        orders: list[int | None] = [*wanted[name].class_orders]
        specs = provenance.results.specs(name)
        done = {(spec.seed, order_seed(spec) if orders else None) for spec in specs}
        lacking = [
            f"seed {seed}" if order is None else f"seed {seed} with class order {order}"
            for seed, order in product(wanted[name].seeds, orders or [None])
            if (seed, order) not in done
        ]
        if lacking:
            yield f"{name} is incomplete: it has no run of {first_few(lacking)}."


def _failure(cell: Any) -> str:
    line = f"{cell.sheet}, {cell.benchmark}, {cell.row}, {cell.metric}: {cell.verdict}"
    if pd.notna(cell.reference):
        line += f" ({cell.mean:.2f} against {cell.reference:.2f} ± {cell.tolerance:.2f})"
    return f"{line}: {cell.reason}" if cell.reason else line


def _disagreements(project: Project, cells: pd.DataFrame) -> Iterator[str]:
    """A line for each file of cells that exists, and does not hold the dumps' values."""
    for name, text in cell_files(cells).items():
        if not (file := project.reports / name).exists():
            continue
        ours, written = _values(text), _values(file.read_text("utf-8-sig", errors="replace"))
        wrong = [
            place
            for place, values in ours.items()
            if written.get(place) != values and (values[0] or place in written)
        ]
        if wrong:
            yield (
                f"{file} disagrees with the dumps in {counted(len(wrong), 'cell')}, such as "
                f"{', '.join(filter(None, wrong[0]))}. Write it again with "
                f"`cilrepro report --profile {project.profile.name}`."
            )


def _values(text: str) -> dict[tuple[str, ...], list[str]]:
    return {
        tuple(line.get(key, "") for key in _PLACE): [line.get(key, "") for key in _VALUES]
        for line in csv.DictReader(StringIO(text, newline=None))
    }


def _summary(project: Project, cells: pd.DataFrame) -> str:
    kinds = Counter(
        f"{cell.verdict} ({cell.reason})" if cell.passes and cell.reason else str(cell.verdict)
        for cell in cells.itertuples()
    )
    tally = ", ".join(f"{kind}: {count}" for kind, count in sorted(kinds.items()))
    failed = len(cells) - cells["passes"].sum()
    lines = [f"Profile {project.profile.name}: {failed} cells fail ({tally})."]
    if left_out := len(project.experiments) - len(project.wanted):
        lines.append(f"`only` leaves {counted(left_out, 'experiment')} out of the check.")
    compared = cells.dropna(subset="reference")
    if same := compared["committed"].sum():
        lines.append(_ITSELF.format(same=same, folder=project.recorded))
        if same == len(compared):
            lines.append("No other run was compared, so this check is no evidence of a rerun.")
    return "\n".join(lines)
