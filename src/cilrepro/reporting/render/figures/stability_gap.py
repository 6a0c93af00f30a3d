"""MITM's Figure 2: how the previous task's accuracy moves just after each boundary."""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from cilrepro.evaluation.metrics import GAP_STEPS
from cilrepro.reporting.render.drawing import (
    FigureData,
    Plot,
    column_figure,
    legend,
    palette,
    run_columns,
    select,
)

_MOST_TASKS = 9  # that get a panel
_END = 1.5  # where a task's end is drawn, as a multiple of the last step shown


def changes(data: FigureData) -> pd.DataFrame:
    """The curves' first steps and their ends, with the change since the boundary."""
    curves = select(data.results.boundaries, data.shown)
    each = curves.groupby([*run_columns(curves), "task"], dropna=False)
    curves = curves.assign(
        change=curves["accuracy"] - each["accuracy"].transform("first"),
        task_end=each.cumcount(ascending=False) == 0,
    )
    return curves[(curves["step"] <= GAP_STEPS) | curves["task_end"]]


def stability_gap(data: FigureData) -> Figure | None:
    curves = changes(data)
    if curves.empty:
        return None
    styles, tasks = palette(data.shown), sorted(curves["task"].unique())
    parts = {f"Task {task}": curves[curves["task"] == task] for task in tasks[:_MOST_TASKS]}
    if len(tasks) > 1:
        parts[f"Mean of all {len(tasks)}"] = curves
    columns, last = min(2, len(parts)), min(GAP_STEPS, max(1, curves["step"].max()))
    rows = ceil(len(parts) / columns)
    figure = column_figure(1.2 + 0.72 * rows)
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for place, ((title, part), panel) in enumerate(zip(parts.items(), panels, strict=False)):
        panel.axhline(0, color="black", lw=0.6)
        for name, lines in part.groupby("experiment", sort=False):
            _draw(panel, lines, styles[name], _END * last)
        panel.set_xscale("function", functions=(_root, lambda x: x * abs(x)))
        panel.set(title=title, xlim=(-0.002 * last, (_END + 0.25) * last))
        ticks = [step for step in (0, 10, 50) if 3 * step < last] + [last]
        panel.set_xticks(ticks, list(map(str, ticks)))
        panel.tick_params(labelbottom=place + columns >= len(parts))
        panel.axvspan(1.2 * last, 2 * last, color="0.92", lw=0, zorder=0)
        panel.margins(y=0.1)
        panel.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    for panel in panels[len(parts) :]:
        panel.set_axis_off()
    figure.supylabel("Change in accuracy (points)")
    figure.supxlabel("Steps since the boundary")
    drawn = [name for name in data.shown if name in set(curves["experiment"])]
    legend(figure, {data.label(name): Line2D([], [], **styles[name]) for name in drawn})
    return figure


def _root(steps: np.ndarray) -> np.ndarray:
    """The axis of steps. A gap opens in the first few, which this gives room."""
    return np.sign(steps) * np.sqrt(abs(steps))


def _draw(panel: Axes, lines: pd.DataFrame, style: dict[str, Any], end: float) -> None:
    early = lines[lines["step"] <= GAP_STEPS]
    by_run = early.groupby([*run_columns(early), "step"], dropna=False)["change"].mean()
    steps = by_run.groupby("step").agg(["mean", "min", "max"])
    if (steps["min"] < steps["max"]).any():
        low, high = steps["min"], steps["max"]
        panel.fill_between(steps.index, low, high, color=style["color"], alpha=0.2, lw=0)
    thinned = len(steps) <= steps.index.max()
    panel.plot(steps["mean"], color=style["color"], lw=0.9, marker="." if thinned else "", ms=2)
    panel.plot(end, lines.loc[lines["task_end"], "change"].mean(), ls="", **style)


def deepest_gaps(data: FigureData) -> list[str]:
    """The numbers that the claims on the gap are judged by."""
    gaps = pd.Series({name: data.results.of(name)["stability_gap"].mean() for name in data.ran})
    bounds = {name for name in data.ran if data.results.bound(name, "stability_gap")}
    parts = [
        f"{'at least ' if name in bounds else ''}{gap:.1f} for {data.shown[name].title}"
        for name, gap in gaps.dropna().to_dict().items()
    ]
    remarks = [f"The deepest gap, in points: {'; '.join(parts)}."] if parts else []
    if bounds:
        remarks.append("Not every step was scored: dots mark those that were.")
    return remarks


PLOT = Plot(
    "MITM, Figure 2: the stability gap",
    "The change in a task's test accuracy in the first steps of the next task, which are on a "
    "square-root axis. The mark in the grey strip is the change at the end of that next task. A "
    "gap is a dip below both that mark and zero. Each panel has its own vertical scale. A line is "
    "the runs' mean, and any band their range.",
    stability_gap,
    changes,
    deepest_gaps,
    longest=True,
)
EXACT_PLOT = replace(
    PLOT, title="MITM's Figure 2 again, from the runs that score the most steps", longest=False
)
