"""MITM's Figures 2 and 3, in colours that suit colour-blind readers."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import ScalarFormatter

from cilrepro.evaluation.results import Results

Titles = dict[str, str]  # the experiments to draw, in order


def stability_gap(results: Results, titles: Titles) -> Figure | None:
    curves = _select(results.boundaries, titles)
    if curves.empty:
        return None
    colours = dict(zip(titles, sns.color_palette("colorblind", len(titles)), strict=True))
    tasks = sorted(curves["task"].unique())
    rows = ceil(len(tasks) / 3)
    figure = Figure(figsize=(10, 1 + 2.1 * rows), layout="constrained")
    panels = figure.subplots(rows, 3, sharex=True, sharey=True, squeeze=False).ravel()
    for task, panel in zip(tasks, panels, strict=False):
        lines = {"data": curves[curves["task"] == task], "x": "step", "y": "accuracy"}
        style = {"hue": "experiment", "palette": colours, "legend": False, "ax": panel}
        sns.lineplot(**lines, **style, units="seed", estimator=None, alpha=0.3, linewidth=0.7)
        sns.lineplot(**lines, **style, errorbar=None, linewidth=2)
        panel.set(title=f"Task {task} while task {task + 1} is learned")
        panel.set(xlabel="Steps since the boundary", ylabel="Accuracy (%)")
    for panel in panels[len(tasks) :]:
        panel.set_axis_off()
    panels[0].set_xscale("symlog", linthresh=1, linscale=0.3)
    panels[0].set(xlim=(0, curves["step"].max()), ylim=(-2, 102))
    panels[0].xaxis.set_major_formatter(ScalarFormatter())
    drawn = curves["experiment"].unique()
    handles = [Line2D([], [], color=colours[n], linewidth=2, label=titles[n]) for n in drawn]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(drawn), frameon=False)
    return figure


def task_heatmaps(results: Results, titles: Titles) -> Figure | None:
    accuracy = _select(results.accuracy, titles)
    if accuracy.empty:
        return None
    drawn = [name for name in titles if name in set(accuracy["experiment"])]
    figure = Figure(figsize=(0.8 + 3.9 * len(drawn), 4.8), layout="constrained")
    panels = figure.subplots(1, len(drawn), squeeze=False).ravel()
    for name, panel in zip(drawn, panels, strict=True):
        matrix = _select(accuracy, {name: ""}).pivot_table("accuracy", "after_task", "task")
        numbers = {"annot": len(matrix) <= 12, "fmt": ".0f", "annot_kws": {"size": 8}}
        sns.heatmap(
            matrix, vmin=0, vmax=100, cmap="viridis", square=True, cbar=False, ax=panel, **numbers
        )
        panel.set(title=titles[name], xlabel="Task tested", ylabel="After task")
        panel.tick_params(labelrotation=0)
        panel.grid(visible=False)
    figure.colorbar(panels[0].collections[0], ax=panels.tolist(), label="Accuracy (%)", shrink=0.7)
    return figure


def _select(table: pd.DataFrame, titles: Titles) -> pd.DataFrame:
    return table[table["experiment"].isin(list(titles))]


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    draw: Callable[[Results, Titles], Figure | None]

    def write(self, results: Results, titles: Titles, notes: list[str], png: Path) -> bool:
        """Writes the PNG and a PDF beside it, unless none of the experiments has run."""
        theme: Any = {
            **sns.axes_style("whitegrid"),
            **sns.plotting_context("paper", font_scale=1.1),
        }
        plain_text = {"text.parse_math": False, "font.family": "DejaVu Sans"}
        with rc_context(theme | plain_text):
            figure = self.draw(results, titles)
            if figure is None:
                return False
            # A figure gets copied out of the report, so it carries its own provenance.
            figure.supxlabel(fill(" ".join(notes), int(figure.get_figwidth() * 16)), size=8)
            figure.savefig(png, dpi=130)
            figure.savefig(png.with_suffix(".pdf"), metadata={"CreationDate": None})
        return True


PLOTS = {
    "stability-gap": Plot(
        "MITM, Figure 2: the stability gap",
        "Test accuracy on the previous task while the next one is learned. Each seed is faint "
        "and the mean is bold. The steps are on a logarithmic axis.",
        stability_gap,
    ),
    "task-heatmaps": Plot(
        "MITM, Figure 3: accuracy on each task, after each task",
        "The mean over seeds. An even last row means no bias towards any task.",
        task_heatmaps,
    ),
}
