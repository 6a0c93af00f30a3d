"""MITM's Figures 2 and 3 and Murata's Figure 3, in colours that suit colour-blind readers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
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
from cilrepro.pipeline.project import Experiment
from cilrepro.reporting.provenance import protocol

Shown = dict[str, Experiment]  # the experiments to draw, in order
# Okabe and Ito's palette.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^Dv<>"


def stability_gap(results: Results, shown: Shown) -> Figure | None:
    curves = _select(results.boundaries, shown)
    if curves.empty:
        return None
    colours = dict(zip(shown, cycle(_COLOURS)))
    tasks = sorted(curves["task"].unique())
    rows = ceil(len(tasks) / 3)
    figure = Figure(figsize=(10, 1 + 2.1 * rows), layout="constrained")
    panels = figure.subplots(rows, 3, sharex=True, sharey=True, squeeze=False).ravel()
    for task, panel in zip(tasks, panels, strict=False):
        for name, lines in curves[curves["task"] == task].groupby("experiment", sort=False):
            for _, line in lines.groupby("seed"):
                panel.plot(line["step"], line["accuracy"], color=colours[name], alpha=0.3, lw=0.7)
            panel.plot(lines.groupby("step")["accuracy"].mean(), color=colours[name], lw=2)
        panel.set(title=f"Task {task} while task {task + 1} is learned")
        panel.set(xlabel="Steps since the boundary", ylabel="Accuracy (%)")
        panel.label_outer()
    for panel in panels[len(tasks) :]:
        panel.set_axis_off()
    panels[0].set_xscale("symlog", linthresh=1, linscale=0.3)
    panels[0].set(xlim=(0, curves["step"].max()), ylim=(-2, 102))
    panels[0].xaxis.set_major_formatter(ScalarFormatter())
    drawn = [name for name in shown if name in set(curves["experiment"])]
    handles = [Line2D([], [], color=colours[n], linewidth=2, label=shown[n].title) for n in drawn]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(drawn), frameon=False)
    return figure


def task_heatmaps(results: Results, shown: Shown) -> Figure | None:
    accuracy = _select(results.accuracy, shown)
    if accuracy.empty:
        return None
    drawn = [name for name in shown if name in set(accuracy["experiment"])]
    columns, rows = min(2, len(drawn)), ceil(len(drawn) / 2)
    figure = Figure(figsize=(1.5 + 4.2 * columns, 0.6 + 4.2 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for panel in panels[len(drawn) :]:
        panel.set_axis_off()
    for name, panel in zip(drawn, panels, strict=False):
        matrix = _select(accuracy, [name]).pivot_table("accuracy", "after_task", "task")
        numbers = {
            "annot": len(matrix) <= 12,
            "fmt": ".0f",
            "annot_kws": {"size": 9, "in_layout": False},
        }
        sns.heatmap(
            matrix, vmin=0, vmax=100, cmap="viridis", square=True, cbar=False, ax=panel, **numbers
        )
        panel.set(title=shown[name].title, xlabel="Task tested", ylabel="After task")
        panel.tick_params(labelrotation=0)
        panel.grid(visible=False)
    figure.colorbar(
        panels[0].collections[0], ax=panels.tolist(), label="Accuracy (%)", shrink=0.7 / rows
    )
    return figure


def accuracy_over_classes(results: Results, shown: Shown) -> Figure | None:
    drawn = {name: experiment for name, experiment in shown.items() if results.specs(name)}
    if not drawn:
        return None
    benchmarks = list(dict.fromkeys(experiment.benchmark for experiment in drawn.values()))
    methods = dict.fromkeys(experiment.method for experiment in shown.values())
    looks = dict(zip(methods, cycle(zip(_COLOURS, _MARKERS, strict=True))))
    figure = Figure(figsize=(max(10, 5 * len(benchmarks)), 5.6), layout="constrained")
    panels = figure.subplots(1, len(benchmarks), sharey=True, squeeze=False).ravel()
    handles = {}
    for name, experiment in drawn.items():
        colour, marker = looks[experiment.method]
        framework = experiment.settings.get("framework", False)
        panel = panels[benchmarks.index(experiment.benchmark)]
        (handles[experiment.title],) = panel.plot(
            seen_accuracy(results, name),
            color=colour,
            linestyle="-" if framework else "--",
            marker=marker,
            markersize=4.5,
            markerfacecolor=colour if framework else "white",
        )
        panel.set(title=protocol(results.specs(name)[0]), xlabel="Classes seen")
    panels[0].set(ylabel="Accuracy on the classes seen (%)")
    figure.legend(
        handles.values(),
        handles.keys(),
        loc="outside upper center",
        ncols=len(methods),
        frameon=False,
        handlelength=3.5,
    )
    return figure


def seen_accuracy(results: Results, experiment: str) -> pd.Series:
    """Murata's A_t, as the mean over seeds, by the number of classes seen."""
    runs = _select(results.accuracy, [experiment]).groupby(["seed", "after_task"])
    counts = runs.agg(correct=("correct", "sum"), total=("total", "sum"), tasks=("task", "max"))
    sizes = {spec.seed: spec.task_sizes for spec in results.specs(experiment)}
    classes = [sum(sizes[seed][:tasks]) for (seed, _), tasks in counts["tasks"].items()]
    return (100 * counts["correct"] / counts["total"]).set_axis(classes).groupby(level=0).mean()


def _select(table: pd.DataFrame, experiments: Iterable[str]) -> pd.DataFrame:
    return table[table["experiment"].isin(list(experiments))]


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    draw: Callable[[Results, Shown], Figure | None]

    def write(self, results: Results, shown: Shown, notes: list[str], png: Path) -> bool:
        """Writes the PNG and a PDF beside it, unless none of the experiments has run."""
        theme: Any = {
            **sns.axes_style("whitegrid"),
            **sns.plotting_context("paper", font_scale=1.1),
        }
        plain_text = {"text.parse_math": False, "font.family": "DejaVu Sans"}
        with rc_context(theme | plain_text):
            figure = self.draw(results, shown)
            if figure is None:
                return False
            # A figure gets copied out of the report, so it carries its own provenance.
            figure.supxlabel(fill(" ".join(notes), int(figure.get_figwidth() * 15)), size=8)
            figure.savefig(png, dpi=130)
            figure.set_layout_engine("none")  # laid out once is enough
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
    "accuracy-over-classes": Plot(
        "Murata, Figure 3: accuracy as the classes grow",
        "The mean over seeds of the accuracy on all classes seen. Lines are solid with the "
        "framework and dashed without it.",
        accuracy_over_classes,
    ),
}
