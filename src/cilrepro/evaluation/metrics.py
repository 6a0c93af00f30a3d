"""The papers' metrics, in percent, from raw counts. Imports no torch."""

import pandas as pd

METRICS = ("faa", "aia", "forgetting", "min_acc", "fa_sigma")
GAP_STEPS = 200  # the "initial training steps" in which a stability gap is looked for


def percent(counts: pd.DataFrame) -> pd.Series:
    return 100 * counts["correct"].astype(float) / counts["total"]


def accuracy_matrix(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Rows: the task just learned. Columns: the task tested."""
    table = accuracy.assign(accuracy=percent(accuracy))
    return table.pivot(index="after_task", columns="task", values="accuracy")


def compute_metrics(accuracy: pd.DataFrame, curve: pd.DataFrame) -> dict[str, float | None]:
    """Every average is over tasks, each with equal weight. None where a metric is undefined."""
    matrix = accuracy_matrix(accuracy)
    final = matrix.iloc[-1]
    metrics = dict.fromkeys(METRICS) | {"faa": final.mean(), "fa_sigma": final.std(ddof=0)}  # Eq. 7
    if len(matrix) == len(final):  # not so for joint training
        metrics["aia"] = matrix.mean(axis="columns").mean()
    if len(matrix) > 1:
        past = final.index[:-1]
        metrics["forgetting"] = sum(matrix.at[j, j] - final[j] for j in past) / len(past)
        scores = pd.concat([curve, accuracy.rename(columns={"after_task": "during_task"})])
        later = scores[scores["during_task"] > scores["task"]]
        metrics["min_acc"] = percent(later).groupby(later["task"].to_numpy()).min().mean()
    return {name: None if value is None else float(value) for name, value in metrics.items()}


def boundary_curves(accuracy: pd.DataFrame, curve: pd.DataFrame) -> pd.DataFrame:
    """Each task's accuracy while the next one is learned: `task, step, accuracy`.

    `step` counts from the boundary between the two, and is 0 at the end of the task itself.
    """
    during = curve[curve["during_task"] == curve["task"] + 1]
    boundaries = curve.groupby("during_task")["step"].max()
    during = during[during["task"].isin(boundaries.index)]
    before = accuracy[
        (accuracy["after_task"] == accuracy["task"]) & accuracy["task"].isin(during["task"])
    ]
    rows = pd.concat(
        [
            before.assign(step=0),
            during.assign(step=during["step"] - during["task"].map(boundaries)),
        ],
        ignore_index=True,
    )
    rows = rows.assign(accuracy=percent(rows)).sort_values(["task", "step"], ignore_index=True)
    return rows[["task", "step", "accuracy"]]


def stability_gap(boundaries: pd.DataFrame) -> float | None:
    """The deepest transient dip after any boundary, given `boundary_curves`.

    A dip is how far the previous task's accuracy falls, in the first steps, below both its
    value at the boundary and its value at the next one. Lasting forgetting does not count.
    """
    curves = boundaries.groupby("task")["accuracy"]
    if curves.ngroups == 0 or curves.size().max() <= 2:  # nothing was seen between the ends
        return None
    lowest = boundaries[boundaries["step"] <= GAP_STEPS].groupby("task")["accuracy"].min()
    dips = curves.first().clip(upper=curves.last()) - lowest
    return max(0.0, float(dips.max()))
