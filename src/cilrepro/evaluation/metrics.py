"""The papers' metrics, in percent, from raw counts. Imports no torch."""

import pandas as pd

METRICS = ("faa", "aia", "forgetting", "min_acc", "fa_sigma")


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
