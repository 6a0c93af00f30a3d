"""The papers' metrics, in percent, from raw counts. Imports no torch."""

import numpy as np
import pandas as pd

METRICS = (
    *("faa", "aia", "forgetting", "min_acc", "fa_sigma"),  # MITM's
    *("first_task_acc", "new_task_acc", "last_acc"),  # Murata's, besides AIA
)
GAP_STEPS = 200  # the "initial training steps" in which a stability gap is looked for


def percent(counts: pd.DataFrame) -> np.ndarray:
    total = counts["total"].to_numpy(float)
    return 100 * counts["correct"].to_numpy(float) / np.where(total > 0, total, np.nan)


def _matrix(accuracy: pd.DataFrame, column: str) -> np.ndarray:
    """Rows: the task just learned. Columns: the task tested, NaN until it is seen."""
    learned, rows = np.unique(accuracy["after_task"].to_numpy(), return_inverse=True)
    columns = accuracy["task"].to_numpy() - 1
    matrix = np.full((len(learned), columns.max() + 1), np.nan)
    matrix[rows, columns] = accuracy[column].to_numpy()
    return matrix


def compute_metrics(accuracy: pd.DataFrame, curve: pd.DataFrame) -> dict[str, float | None]:
    """FAA, AIA and the last accuracy weigh images equally; the others weigh tasks equally.

    None where a metric is undefined, or needs a task whose test images were gone.
    """
    correct, total = _matrix(accuracy, "correct"), _matrix(accuracy, "total")
    tested = (total != 0).all(axis=0)  # an extension may bring training images alone
    matrix = 100 * correct / np.where(tested, total, np.nan)
    seen = 100 * np.nansum(correct, axis=1) / np.nansum(total, axis=1)  # Murata's A_t
    seen[np.isfinite(total).sum(axis=1) < np.unique(accuracy["after_task"])] = np.nan
    metrics = dict.fromkeys(METRICS) | {"faa": seen[-1], "last_acc": seen[-1]}
    metrics["fa_sigma"] = matrix[-1][tested].std()  # Eq. 7
    if len(matrix) == len(matrix[-1]):  # not so for joint training
        metrics |= {"aia": seen.mean(), "first_task_acc": matrix[:, 0].mean()}
    if len(matrix) > 1 and tested[:-1].any():
        if tested[1:].any():
            metrics["new_task_acc"] = matrix.diagonal()[1:][tested[1:]].mean()
        metrics["forgetting"] = (matrix.diagonal() - matrix[-1])[:-1][tested[:-1]].mean()
        if np.isfinite(seen).all():
            metrics["min_acc"] = _lowest(matrix, curve)[tested[:-1]].mean()
    return {k: None if v is None or np.isnan(v) else float(v) for k, v in metrics.items()}


def _lowest(matrix: np.ndarray, curve: pd.DataFrame) -> np.ndarray:
    """For each task but the last, its lowest accuracy during or after any later task."""
    lowest = np.array([matrix[j + 1 :, j].min() for j in range(len(matrix) - 1)])
    tasks = curve["task"].to_numpy(int)
    later = curve["during_task"].to_numpy() > tasks
    np.fmin.at(lowest, tasks[later] - 1, percent(curve)[later])
    return lowest


def boundary_curves(accuracy: pd.DataFrame, curve: pd.DataFrame) -> pd.DataFrame:
    """Each task's accuracy while the next one is learned: `task, step, accuracy`.

    `step` counts from the boundary between the two, and is 0 at the end of the task itself.
    """
    step, during, task = (curve[key].to_numpy(int) for key in ("step", "during_task", "task"))
    boundaries = np.full(during.max(initial=0) + 1, -1)
    np.maximum.at(boundaries, during, step)
    kept = (during == task + 1) & (boundaries[np.minimum(task, during)] >= 0)
    tested = accuracy["task"].to_numpy(int)
    before = (accuracy["after_task"].to_numpy() == tested) & np.isin(tested, task[kept])
    columns = {
        "task": np.r_[tested[before], task[kept]],
        "step": np.r_[np.zeros(before.sum(), int), step[kept] - boundaries[task[kept]]],
        "accuracy": np.r_[percent(accuracy)[before], percent(curve)[kept]],
    }
    order = np.lexsort((columns["step"], columns["task"]))
    return pd.DataFrame({name: values[order] for name, values in columns.items()})


def stability_gap(boundaries: pd.DataFrame) -> float | None:
    """The deepest transient dip after any boundary, given `boundary_curves`.

    A dip is how far the previous task's accuracy falls, in the first steps, below both its
    value at the boundary and its value at the next one. Lasting forgetting does not count.
    """
    task, step, accuracy = (boundaries[key].to_numpy() for key in ("task", "step", "accuracy"))
    curves = [(step[task == j], accuracy[task == j]) for j in np.unique(task)]
    if all(len(steps) <= 2 for steps, _ in curves):  # nothing was seen between the ends
        return None
    dips = [min(line[0], line[-1]) - line[steps <= GAP_STEPS].min() for steps, line in curves]
    return max(0.0, float(max(dips)))


def anytime_accuracy(curve: pd.DataFrame) -> float | None:
    """The mean accuracy on the classes seen. An evaluation stands for each step since the last.

    None if only the ends of tasks were scored.
    """
    steps, rows = np.unique(curve["step"].to_numpy(int), return_inverse=True)
    if len(steps) <= curve["during_task"].nunique() or not (curve["total"] > 0).all():
        return None
    last = ~curve.duplicated(["step", "task"], keep="last").to_numpy()  # after a task's `Update`
    correct, total = (
        np.bincount(rows, curve[key].to_numpy() * last) for key in ("correct", "total")
    )
    return float(np.average(100 * correct / total, weights=np.diff(steps, prepend=0)))
