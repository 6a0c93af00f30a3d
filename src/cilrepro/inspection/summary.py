"""The findings in a few sentences."""

import pandas as pd

from cilrepro.inspection.findings import Findings

_KEPT = 0.9  # a similarity from which features count as unchanged


def by_task(found: Findings) -> pd.DataFrame:
    """For each task: `learned` and `final` accuracy, and both with the task known."""
    table, last = found.tables["task_accuracy"], len(found.spec.task_sizes)
    moments = {
        "learned": table["after_task"] == table["task"],
        "final": table["after_task"] == last,
    }
    columns = {
        moment + suffix: table[rows].set_index("task")[column]
        for moment, rows in moments.items()
        for suffix, column in (("", "accuracy"), ("_known", "accuracy_task_known"))
    }
    return pd.DataFrame(columns).reindex(range(1, last + 1))


def summary(found: Findings) -> list[str]:
    return [*_forgetting(found), *_drift(found), *_confused(found), *_suspects(found)]


def _drift(found: Findings) -> list[str]:
    if "drift" not in found.tables:
        return []
    table = found.tables["drift"]
    last = table[table["after_task"] == table["after_task"].max()]
    if (means := last[["cosine_to_learned", "cka_to_learned"]].mean()).isna().any():
        return []
    cosine, cka = means
    if cka < _KEPT:
        verdict = "have changed their layout, so the network itself has forgotten"
    elif cosine < _KEPT:
        verdict = "have moved together, so a classifier that follows them could win accuracy back"
    else:
        verdict = "have hardly moved, so any loss lies in the classifier"
    return [f"The old tasks' features {verdict} (cosine {cosine:.2f}, CKA {cka:.2f})."]


def _confused(found: Findings) -> list[str]:
    if "classes" not in found.tables:
        return []
    worst = found.tables["classes"].query("times > 0").nlargest(3, "times").to_dict("records")
    pairs = [
        f"'{r['class']}' for '{r['mistaken_for']}' ({r['times']} of {r['total']})" for r in worst
    ]
    return [f"Most often, it takes {', '.join(pairs)}."] if pairs else []


def _suspects(found: Findings) -> list[str]:
    if (table := found.tables.get("suspects")) is None or table.empty:
        return []
    first = table.iloc[0]
    return [
        f"Suspect labels: {len(table):,}. The clearest is {first['image']}, which looks like "
        f"'{first['looks_like']}'."
    ]


def _forgetting(found: Findings) -> list[str]:
    """Means weigh tasks equally, as the metric `forgetting` does."""
    tasks, last = by_task(found), len(found.spec.task_sizes)
    if last == 1 or tasks["learned"].iloc[:-1].isna().all():
        return ["The run learned all its classes at once, so it had nothing to forget."]
    if (old := tasks.iloc[:-1].dropna(subset=["learned", "final"])).empty:
        return ["The old tasks have no final score, so how much was forgotten is not known."]
    mean, which = old.mean(skipna=False), "The old tasks"
    if len(old) < last - 1:
        which = f"The {len(old)} of {last - 1} old tasks that have a final score"
    lost = mean["learned"] - mean["final"]
    way = "gained" if lost < 0 else "lost"
    lines = [
        f"{which} averaged {mean['learned']:.1f}% when each was learned, and "
        f"{mean['final']:.1f}% at the end: {abs(lost):.1f} points {way}."
    ]
    if pd.isna(mean["final_known"]):
        return lines
    lines.append(
        f"With the task known they end at {mean['final_known']:.1f}%, so classes of other tasks "
        f"take {mean['final_known'] - mean['final']:.1f} points."
    )
    if pd.notna(inside := mean["learned_known"] - mean["final_known"]):
        change = f"fell by {inside:.1f}" if inside > 0 else f"rose by {abs(inside):.1f}"
        cause = "forgetting within tasks" if inside > lost / 2 else "confusion between tasks"
        verdict = f", so most of the loss is {cause}" if lost >= 1 else ""
        lines.append(f"That accuracy {change} points since they were learned{verdict}.")
    sizes, confusion = found.spec.task_sizes, found.tables["confusion"]
    if sizes[-1]:
        recent = confusion[
            confusion["task"].isin(old.index) & (confusion["predicted_task"] == last)
        ]
        lines.append(
            f"{recent['share'].mean():.1f}% of their images are given a class of the last task, "
            f"which has {100 * sizes[-1] / sum(sizes):.0f}% of the classes."
        )
    return lines
