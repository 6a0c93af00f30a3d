"""The headline runs' metrics beside the published ones."""

import pandas as pd

from cilrepro.config.project import Project
from cilrepro.evaluation.glossary import LABELS
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.table import build_table
from cilrepro.reporting.analysis.published import read_published
from cilrepro.store.folder import RunFolder

_MITM, _LWF_SS = ("1", "MITM"), ("4", "Logit distillation + separated softmax")
# Each experiment's table and row in MITM's paper.
PUBLISHED_ROWS = {
    "mitm": _MITM,
    "mitm-norm-old": _MITM,
    "lwf-ss": _LWF_SS,
    "lwf-ss-norm-old": _LWF_SS,
    "joint": ("1", "Joint training"),
    "mitm-plus": None,  # our own
}
REQUIRED = ("mitm", "lwf-ss", "joint")
_METRICS = ("faa", "aia", "forgetting", "min_acc", "fa_sigma")
_LEGEND = (
    "In percent: ours at seed 0 (published). ≤ marks a bound, since not every step was scored."
)


def headline_table(project: Project, folders: dict[str, RunFolder]) -> str:
    cells = read_published(project.root)
    published = cells[cells["paper"] == "mitm"].set_index(["table", "row", "metric"])["published"]
    results = Results.load({name: [folder.path] for name, folder in folders.items()})
    rows: dict[str, dict[str, str]] = {name: {} for name in folders}
    for name, values in build_table(results, folders, _METRICS).items():
        for metric, ours in values.items():
            place = PUBLISHED_ROWS[name]
            theirs = published.get((*place, metric)) if place else None
            text = f"{ours.bound}{ours.mean:.2f}" if ours.defined else "-"
            rows[name][LABELS[metric]] = text if theirs is None else f"{text} ({theirs:.2f})"
    return f"{pd.DataFrame.from_dict(rows, orient='index').to_string()}\n{_LEGEND}"
