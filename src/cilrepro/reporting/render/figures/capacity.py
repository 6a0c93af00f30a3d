"""The test of capacity: MITM's lead over LwF-SS, and FAσ, against the size of the network."""

import pandas as pd
from matplotlib.figure import Figure

from cilrepro.errors import counted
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

# Millions of multiply-adds in the convolutions, per 32 × 32 image. Reports cannot import torch.
MULTIPLY_ADDS = {
    "convnet": 0.145,
    "resnet10-small": 4.04,
    "resnet10-medium": 15.9,
    "resnet18-imagenet": 37.0,
    "resnet18-slim": 54.6,
    "resnet18": 555.0,
}
_PUBLISHED_NETWORK, _METHOD, _BASELINE = "resnet18", "mitm", "lwf-ss"
_TITLES = {_METHOD: "MITM", _BASELINE: "LwF-SS"}
_SHORTER = {"ls": "--", "marker": "x"}  # than the longest schedule


def capacity(data: FigureData) -> Figure | None:
    runs = _by_network(data)
    if runs.empty:
        return None
    figure = column_figure(3.9)
    lead, bias = figure.subplots(2, sharex=True)
    styles, handles = palette(runs["label"]), {}
    schedules = runs.groupby("epochs")
    for place, (epochs, alike) in enumerate(reversed(list(schedules))):
        rivals = alike[alike["method"] == _BASELINE].groupby(["size", "label"])["faa"].mean()
        baseline = rivals.groupby("size").max()
        for (label, method), group in alike.groupby(["label", "method"], sort=False):
            means = group.groupby("size")[["faa", "fa_sigma"]].mean()
            style = styles[label] | (_SHORTER if place else {})
            name = f"{label}, {counted(epochs, 'epoch')}" if len(schedules) > 1 else label
            (handles[name],) = bias.plot(means["fa_sigma"], **style)
            if method != _BASELINE:
                lead.plot((means["faa"] - baseline).dropna(), **style)
    published = pd.DataFrame({method: data.published(method) for method in (_METHOD, _BASELINE)})
    if published.reindex(["faa", "fa_sigma"]).notna().all(axis=None):
        size = MULTIPLY_ADDS[_PUBLISHED_NETWORK]
        for method, label in runs.groupby("method", sort=False)["label"].first().items():
            style, values = styles[label] | HOLLOW, published[method]
            (handles[f"{_TITLES[method]}, published"],) = bias.plot(
                size, values["fa_sigma"], **style
            )
            if method != _BASELINE:
                lead.plot(size, values["faa"] - published[_BASELINE]["faa"], **style)
    lead.axhline(0, color="grey", lw=0.8)
    lead.set(ylabel="Lead in FAA (points)")
    bias.set(ylabel=BIAS_LABEL, ylim=(0, 1.1 * bias.get_ylim()[1]))
    sizes = {name: MULTIPLY_ADDS[name] for name in (*runs["backbone"], _PUBLISHED_NETWORK)}
    labels = [f"{size:.3g}\n{name}".replace("-", "-\n") for name, size in sizes.items()]
    for panel in (lead, bias):
        panel.set(xscale="log")
        panel.set_xticks(list(sizes.values()), labels=labels)
        panel.minorticks_off()
        panel.margins(x=0.15, y=0.1)
    bias.set(xlabel="Million multiply-adds for one image")
    legend(figure, handles)
    return figure


def _by_network(data: FigureData) -> pd.DataFrame:
    """A row for each run of the two methods on a network whose size is known."""
    results = data.results
    return pd.DataFrame(
        {"label": data.label(name), "method": experiment.method, "backbone": backbone}
        | {"epochs": spec.settings["epochs"]}
        | {"size": MULTIPLY_ADDS[backbone], "faa": run.faa, "fa_sigma": run.fa_sigma}
        for name, experiment in data.ran.items()
        for spec, run in zip(results.specs(name), results.of(name).itertuples(), strict=True)
        if (backbone := spec.settings["backbone"]) in MULTIPLY_ADDS
        and experiment.method in (_METHOD, _BASELINE)
    )


PLOT = Plot(
    "The test of capacity: MITM's lead and task bias as the network grows",
    "A solid mark is the mean over runs, and a hollow mark is the published value. The size "
    "counts the convolutions for an image of 32 pixels, on a logarithmic axis. Every lead is "
    "over the stronger of the readings of LwF-SS that ran on the same network and schedule. A "
    "lower FAσ is better.",
    capacity,
    final_values("faa", "fa_sigma"),
)
