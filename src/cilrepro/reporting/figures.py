"""MITM's Figures 2 and 3, Murata's Figure 3, the test of scale and a user's own figures."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from cilrepro.evaluation.metrics import percent
from cilrepro.evaluation.results import Results
from cilrepro.reporting.drawing import Plot, Subject, looks, select
from cilrepro.reporting.provenance import protocol

PUBLISHED_EPOCHS = 100  # of MITM's Table 4
_SCALED = {"faa": "FAA (%), higher is better", "fa_sigma": "FAσ (points), lower is better"}
_SEEN = "Accuracy on the classes seen (%)"


def stability_gap(subject: Subject) -> Figure | None:
    curves = select(subject.results.boundaries, subject.shown)
    if curves.empty:
        return None
    styles = looks(subject.shown)
    tasks = sorted(curves["task"].unique())
    rows = ceil(len(tasks) / 3)
    figure = Figure(figsize=(10, 1 + 2.1 * rows), layout="constrained")
    panels = figure.subplots(rows, 3, sharex=True, sharey=True, squeeze=False).ravel()
    for task, panel in zip(tasks, panels, strict=False):
        for name, lines in curves[curves["task"] == task].groupby("experiment", sort=False):
            faint = {"color": styles[name]["color"], "alpha": 0.3, "lw": 0.7}
            for _, line in lines.groupby("seed"):
                panel.plot(line["step"], line["accuracy"], **faint)
            mean = lines.groupby("step")["accuracy"].mean()
            panel.plot(mean, lw=1.8, ms=3.5, markevery=0.15, **styles[name])
        panel.set(title=f"Task {task} while task {task + 1} is learned")
        panel.set(xlabel="Steps since the boundary", ylabel="Accuracy (%)")
        panel.label_outer()
    for panel in panels[len(tasks) :]:
        panel.set_axis_off()
    panels[0].set_xscale("symlog", linthresh=1, linscale=0.3)
    panels[0].set(xlim=(0, curves["step"].max()), ylim=(-2, 102))
    panels[0].xaxis.set_major_formatter(ScalarFormatter())
    drawn = [name for name in subject.shown if name in set(curves["experiment"])]
    _legend(figure, {subject.label(n): Line2D([], [], lw=1.8, **styles[n]) for n in drawn}, 4)
    return figure


def task_heatmaps(subject: Subject) -> Figure:
    drawn = list(subject.ran)
    columns, rows = min(2, len(drawn)), ceil(len(drawn) / 2)
    figure = Figure(figsize=(1.5 + 4.2 * columns, 0.6 + 4.2 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for panel in panels[len(drawn) :]:
        panel.set_axis_off()
    for name, panel in zip(drawn, panels, strict=False):
        accuracy = select(subject.results.accuracy, [name])
        matrix = accuracy.pivot_table("accuracy", "after_task", "task")
        _heatmap(matrix, panel)
        panel.set(title=subject.label(name), xlabel="Task tested", ylabel="After task")
    figure.colorbar(
        panels[0].collections[0], ax=panels.tolist(), label="Accuracy (%)", shrink=0.7 / rows
    )
    return figure


def _heatmap(matrix: pd.DataFrame, panel: Axes) -> None:
    """seaborn's own redraws the whole figure for each panel, which is slow for many."""
    panel.pcolormesh(matrix.to_numpy(), vmin=0, vmax=100, cmap="viridis")
    every = ceil(max(matrix.shape) / 12)
    for axis, tasks in ((panel.xaxis, matrix.columns), (panel.yaxis, matrix.index)):
        axis.set_ticks(np.arange(0.5, len(tasks), every), labels=tasks[::every])
    for (row, column), value in np.ndenumerate(matrix.to_numpy()):
        if every == 1 and not np.isnan(value):
            look: Any = {"color": "black" if value > 50 else "white", "in_layout": False}
            panel.text(column + 0.5, row + 0.5, f"{value:.0f}", ha="center", va="center", **look)
    panel.set(frame_on=False, ylim=(len(matrix), 0))
    panel.grid(visible=False)


def accuracy_over_classes(subject: Subject) -> Figure:
    benchmarks = list(dict.fromkeys(experiment.benchmark for experiment in subject.ran.values()))
    styles = looks(experiment.method for experiment in subject.shown.values())
    figure = Figure(figsize=(max(10, 5 * len(benchmarks)), 5.6), layout="constrained")
    panels = figure.subplots(1, len(benchmarks), sharey=True, squeeze=False).ravel()
    handles = {}
    for name, experiment in subject.ran.items():
        look, framework = styles[experiment.method], experiment.settings.get("framework", False)
        panel = panels[benchmarks.index(experiment.benchmark)]
        (handles[subject.label(name)],) = panel.plot(
            seen_accuracy(subject.results, name).mean(axis="columns"),
            linestyle="-" if framework else "--",
            markersize=4.5,
            markerfacecolor=look["color"] if framework else "white",
            **look,
        )
        panel.set(title=protocol(subject.results.specs(name)[0]), xlabel="Classes seen")
    panels[0].set(ylabel=_SEEN)
    _legend(figure, handles, len(styles))
    return figure


def own_accuracy(subject: Subject) -> Figure:
    """Unlike Murata's figure, it gives every experiment its own look, and shows the seeds."""
    figure = Figure(figsize=(9, 5 + 0.2 * ceil(len(subject.ran) / 3)), layout="constrained")
    panel, handles = figure.subplots(), {}
    for name, look in looks(subject.ran).items():
        seeds = seen_accuracy(subject.results, name)
        panel.plot(seeds, color=look["color"], alpha=0.3, lw=0.7)
        (line,) = panel.plot(seeds.mean(axis="columns"), lw=1.8, markersize=5, **look)
        label = subject.label(name)
        handles[f"{label} ({name})" if label in handles else label] = line  # if cut short
    panel.set(xlabel="Classes seen", ylabel=_SEEN)
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, handles, 3)
    return figure


def seen_accuracy(results: Results, experiment: str) -> pd.DataFrame:
    """Murata's A_t, by the number of classes seen, with a column for each seed."""
    runs = select(results.accuracy, [experiment]).groupby(["seed", "after_task"])
    counts = runs.agg(correct=("correct", "sum"), total=("total", "sum"), tasks=("task", "max"))
    sizes = {spec.seed: spec.task_sizes for spec in results.specs(experiment)}
    classes = [sum(sizes[seed][:tasks]) for (seed, _), tasks in counts["tasks"].items()]
    points = counts.assign(classes=classes, accuracy=percent).reset_index()
    return points.pivot_table("accuracy", "classes", "seed")


def scale(subject: Subject) -> Figure:
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    panels = dict(zip(_SCALED, figure.subplots(1, 2, sharex=True), strict=True))
    handles, ticks = {}, {PUBLISHED_EPOCHS}
    used = _by_epochs(subject.results, list(subject.shown))["backbone"]
    other = "another network, " * any(used != "resnet18")
    for method, look in looks(each.method for each in subject.shown.values()).items():
        names = [name for name, each in subject.shown.items() if each.method == method]
        runs, label = _by_epochs(subject.results, names), subject.label(names[0])
        published = select(subject.cells, names).groupby("metric")["published"].first().dropna()
        ticks |= set(runs["epochs"])
        for metric, panel in panels.items():
            if len(runs):
                networks = ", ".join(runs["backbone"].unique())
                means = runs.groupby("epochs")[metric].mean()
                (handles[f"{label}, here ({networks})"],) = panel.plot(means, lw=1.8, **look)
                panel.scatter(runs["epochs"], runs[metric], s=90, marker="_", c=look["color"])
            if metric in published:
                hollow = look | {"ls": "", "ms": 10, "mfc": "none", "mew": 1.5}
                (point,) = panel.plot(PUBLISHED_EPOCHS, published[metric], **hollow)
                handles[f"{label}, published ({other}ResNet-18)"] = point
    for metric, panel in panels.items():
        panel.set(xscale="log", xlabel="Epochs a task", ylabel=_SCALED[metric])
        panel.set_xticks(sorted(ticks), labels=map(str, sorted(ticks)))
        panel.minorticks_off()
    _legend(figure, handles, 2)
    return figure


def _by_epochs(results: Results, names: list[str]) -> pd.DataFrame:
    """A line for each length of schedule and seed, since experiments may share their runs."""
    runs = pd.concat([results.of(name) for name in names])
    settings = [spec.settings for name in names for spec in results.specs(name)]
    runs = runs.assign(**{key: [each[key] for each in settings] for key in ("epochs", "backbone")})
    return runs.drop_duplicates(["epochs", "seed"])


def _legend(figure: Figure, handles: dict[str, Line2D], columns: int) -> None:
    place: Any = {"loc": "outside upper center", "frameon": False, "handlelength": 3}
    figure.legend(handles.values(), handles.keys(), ncols=columns, **place)


PLOTS = {
    "scale": Plot(
        "The test of scale: accuracy and task bias as the schedule grows",
        "A filled mark is the mean over seeds, and each seed is a dash. A hollow mark is the "
        "published value, which comes from a ResNet-18. The epochs are on a logarithmic axis.",
        scale,
    ),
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
OWN_PLOTS = {
    "accuracy": Plot(
        "Accuracy as the classes grow",
        "Each seed is faint and the mean is bold. Of our methods, at most the three with the "
        "highest FAA are drawn.",
        own_accuracy,
    ),
    "heatmaps": Plot(
        "Accuracy on each task, after each task", PLOTS["task-heatmaps"].caption, task_heatmaps
    ),
}
