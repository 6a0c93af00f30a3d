"""The headline runs' metrics beside the published ones."""

import pandas as pd

from cilrepro.config.project import Project
from cilrepro.evaluation.results import AT_MOST, min_acc_is_bound
from cilrepro.files import read_json
from cilrepro.reporting.analysis.glossary import LABELS
from cilrepro.reporting.analysis.published import read_published
from cilrepro.store.folder import METRICS, RunFolder

_MITM, _LWF_SS = ("1", "MITM"), ("4", "Logit distillation + separated softmax")
# Each experiment's table and row in MITM's paper.
PUBLISHED_ROWS = {
    "mitm": _MITM,
    "mitm-norm-task": _MITM,  # in a project of version 0.1, `mitm` has the other reading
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
    rows = {}
    for name, folder in folders.items():
        folder.verify()
        metrics, row = read_json(folder.path / METRICS), {}
        for metric in _METRICS:
            ours, place = metrics[metric], PUBLISHED_ROWS[name]
            theirs = published.get((*place, metric)) if place else None
            text = "-" if ours is None else f"{ours:.2f}"
            if metric == "min_acc" and min_acc_is_bound(ours, folder.record()["min_acc_exact"]):
                text = AT_MOST + text
            row[LABELS[metric]] = text if theirs is None else f"{text} ({theirs:.2f})"
        rows[name] = row
    return f"{pd.DataFrame.from_dict(rows, orient='index').to_string()}\n{_LEGEND}"
