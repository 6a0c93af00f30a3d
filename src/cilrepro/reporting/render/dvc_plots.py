"""Writes the points that `dvc plots` draws: for each experiment, the mean over its runs."""

from collections import defaultdict

import numpy as np
import pandas as pd

from cilrepro.config.project import Project
from cilrepro.evaluation.metrics import percent
from cilrepro.evaluation.results import Results, find_dumps
from cilrepro.files import write_atomic
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.escaping import file_stems
from cilrepro.store.counts import Counts

_POINTS = 1500  # about the most in one line, since DVC puts them all into its page
_FILES = ("tasks", "steps", "first-task")


def write_plots(project: Project, results: Results) -> None:
    # DVC puts these into a script without escaping them, and a benchmark's name is free text.
    benchmarks = file_stems(project.benchmarks)
    lines: dict[str, list[pd.DataFrame]] = {file: [] for file in _FILES}
    for name in _shown(project, results):
        curves = [Counts.read(run).curve for run in find_dumps(project.output("train"), name)]
        facts = {"experiment": name, "benchmark": benchmarks[project.experiments[name].benchmark]}
        found = (over_tasks(results, name), over_steps(curves), over_steps(curves, task=1))
        for file, points in zip(_FILES, found, strict=True):
            lines[file].append(points.assign(**facts, runs=len(curves)))
    (folder := project.output("plots")).mkdir(parents=True, exist_ok=True)
    for file, tables in lines.items():
        text = pd.concat(tables).round(2).to_json(orient="records") if tables else "[]"
        write_atomic(folder / f"{file}.json", text.encode())


def _shown(project: Project, results: Results) -> list[str]:
    """Those that `dvc exp show` lists, since all the papers' are too many; or all under `only`."""
    layout = Layout.of(project)
    listed = {*layout.headline, *(name for own in layout.own(project).values() for name in own)}
    ran = [name for name in project.experiments if results.specs(name)]
    return ran if project.params.only else [name for name in ran if name in listed] or ran


def over_tasks(results: Results, experiment: str) -> pd.DataFrame:
    """The accuracy on all classes seen, by the number of tasks learned."""
    rows = results.accuracy[results.accuracy["experiment"] == experiment]
    ends = rows.groupby(["run", "after_task"]).agg(
        correct=("correct", "sum"), total=("total", "sum"), task=("task", "max")
    )
    means = ends.assign(accuracy=percent).groupby("task", as_index=False)["accuracy"].mean()
    return means.assign(task_end=True)


def over_steps(curves: list[pd.DataFrame], task: int | None = None) -> pd.DataFrame:
    """The accuracy on one task, or on all classes seen, by training step.

    Under another class order a task can have more images and steps. So runs are averaged at equal
    shares of each task, and a task is drawn at its mean length.
    """
    tasks: dict[int, list[pd.Series]] = defaultdict(list)
    for curve in curves:
        # Of two scores at a task's last step, the second follows its `Update`s.
        scored = curve.drop_duplicates(["step", "during_task", "task"], keep="last")
        scored = scored if task is None else scored[scored["task"] == task]
        sums = scored.groupby(["during_task", "step"])[["correct", "total"]].sum()
        start = 0
        for during, part in sums.groupby("during_task"):
            steps = part.index.get_level_values("step")
            tasks[during].append(pd.Series(percent(part), steps - start))
            start = steps[-1]
    parts, offset = [], 0.0
    for runs in tasks.values():
        shares = [run.index / max(run.index[-1], 1) for run in runs]
        grid, length = np.unique(np.concatenate(shares)), np.mean([run.index[-1] for run in runs])
        mean = np.mean([np.interp(grid, *run) for run in zip(shares, runs, strict=True)], axis=0)
        part = pd.DataFrame({"step": offset + grid * length, "accuracy": mean})
        parts.append(_thinned(part.assign(task_end=grid == grid[-1]), _POINTS // len(tasks)))
        offset += length
    return pd.concat(parts, ignore_index=True)


def _thinned(points: pd.DataFrame, most: int) -> pd.DataFrame:
    """Keeps both ends, and the lowest and highest point of each stretch, so that no dip is lost."""
    if len(points) <= most:
        return points
    stretches = points["accuracy"].groupby(points.index * max(most // 2, 1) // len(points))
    return points.loc[sorted({0, len(points) - 1, *stretches.idxmin(), *stretches.idxmax()})]
