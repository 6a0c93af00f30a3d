"""The test of scale: FAA and FAσ against the length of the schedule."""

import pandas as pd
from matplotlib.figure import Figure

from cilrepro.evaluation.results import Results
from cilrepro.reporting.render.drawing import (
    BIAS_LABEL,
    HOLLOW,
    FigureData,
    Plot,
    column_figure,
    final_values,
    legend,
    palette,
)

PUBLISHED_EPOCHS = 100  # of MITM's Table 4
_AXIS_LABELS = {"faa": "FAA (%)", "fa_sigma": BIAS_LABEL}


def scale(data: FigureData) -> Figure:
    figure = column_figure(3.7)
    panels = dict(zip(_AXIS_LABELS, figure.subplots(2, sharex=True), strict=True))
    handles, ticks = {}, {PUBLISHED_EPOCHS}
    styles = palette(map(data.label, data.shown))
    for label, style in styles.items():
        runs = _by_epochs(data.results, [name for name in data.shown if data.label(name) == label])
        if runs.empty:
            continue
        ticks |= set(runs["epochs"])
        networks = ", ".join(runs["backbone"].unique())
        for metric, panel in panels.items():
            means = runs.groupby("epochs")[metric].mean()
            (handles[f"{label}, here ({networks})"],) = panel.plot(means, **style)
            panel.scatter(runs["epochs"], runs[metric], s=50, lw=0.8, marker="_", c=style["color"])
    for method in dict.fromkeys(each.method for each in data.shown.values()):
        label = next(data.label(name) for name in data.shown if data.shown[name].method == method)
        for metric, value in data.published(method).filter(list(panels)).to_dict().items():
            (point,) = panels[metric].plot(PUBLISHED_EPOCHS, value, **styles[label] | HOLLOW)
            handles[f"{label}, published (ResNet-18)"] = point
    for metric, panel in panels.items():
        panel.set(xscale="log", ylabel=_AXIS_LABELS[metric])
        panel.set_xticks(sorted(ticks), labels=map(str, sorted(ticks)))
        panel.minorticks_off()
        panel.margins(y=0.1)
    panels["fa_sigma"].set(xlabel="Epochs a task")
    legend(figure, handles)
    return figure


def _by_epochs(results: Results, names: list[str]) -> pd.DataFrame:
    """One row per run: a run that experiments share is counted once."""
    runs = pd.concat([results.of(name) for name in names])
    specs = [spec for name in names for spec in results.specs(name)]
    runs = runs.assign(**{key: [s.settings[key] for s in specs] for key in ("epochs", "backbone")})
    return runs.assign(key=[spec.key for spec in specs]).drop_duplicates("key")


PLOT = Plot(
    "The test of scale: accuracy and task bias as the schedule grows",
    "A filled mark is the mean over runs, and each run is a dash. A hollow mark is the "
    "published value, which comes from a ResNet-18. The epochs are on a logarithmic axis. A "
    "lower FAσ is better.",
    scale,
    final_values("faa", "fa_sigma"),
)
