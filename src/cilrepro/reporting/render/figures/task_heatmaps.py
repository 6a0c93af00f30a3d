"""MITM's Figure 3: the accuracy on each task, after each task."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cilrepro.reporting.render.drawing import SMALLEST_TYPE, FigureData, Plot, column_figure, select

_MOST_WRITTEN = 12  # tasks, whose values fit into their cells
_ROW = 0.102  # inches


def accuracies(data: FigureData) -> pd.DataFrame:
    return select(data.results.accuracy, data.ran)


def task_heatmaps(data: FigureData) -> Figure:
    runs = accuracies(data).groupby("experiment")
    matrices = {
        n: runs.get_group(n).pivot_table("accuracy", "after_task", "task") for n in data.ran
    }
    heights = [_ROW * min(max(len(matrix), 4), _MOST_WRITTEN) for matrix in matrices.values()]
    titles = sum(0.34 + 0.13 * data.label(name).count("\n") for name in matrices)
    figure = column_figure(sum(heights) + titles + 0.25)
    panels = figure.subplots(len(matrices), squeeze=False, height_ratios=heights).ravel()
    for (name, matrix), panel in zip(matrices.items(), panels, strict=True):
        _heatmap(matrix, panel)
        panel.set(title=data.label(name), ylabel="After task")
    panels[-1].set(xlabel="Task tested")
    if any(len(matrix.columns) > _MOST_WRITTEN for matrix in matrices.values()):
        bar: Any = {"label": "Accuracy (%)", "location": "bottom", "fraction": 0.05, "pad": 0.02}
        figure.colorbar(panels[0].collections[0], ax=panels.tolist(), **bar)
    return figure


def _heatmap(matrix: pd.DataFrame, panel: Axes) -> None:
    """Draws a matrix of accuracies, with the values written in if they fit."""
    panel.pcolormesh(matrix.to_numpy(), vmin=0, vmax=100, cmap="viridis")
    every = ceil(max(matrix.shape) / _MOST_WRITTEN)
    for axis, tasks in ((panel.xaxis, matrix.columns), (panel.yaxis, matrix.index)):
        axis.set_ticks(np.arange(0.5, len(tasks), every), labels=tasks[::every])
    text: Any = {"ha": "center", "va": "center_baseline", "size": SMALLEST_TYPE, "in_layout": False}
    for (row, column), value in np.ndenumerate(matrix.to_numpy()):
        if every == 1 and not np.isnan(value):
            colour = "black" if value > 50 else "white"
            panel.text(column + 0.5, row + 0.5, f"{value:.0f}", color=colour, **text)
    panel.set(frame_on=False, ylim=(len(matrix), 0))
    panel.tick_params(labelsize=SMALLEST_TYPE, pad=2)
    panel.grid(visible=False)


PLOT = Plot(
    "MITM, Figure 3: accuracy on each task, after each task",
    "In percent, as the mean over runs. An even last row means no bias towards any task.",
    task_heatmaps,
    accuracies,
    longest=True,
)
OWN_PLOT = Plot("Accuracy on each task, after each task", PLOT.caption, task_heatmaps, accuracies)
