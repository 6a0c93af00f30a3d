"""Prints a finished run's results."""

from cilrepro.api import Run
from cilrepro.evaluation.metrics import METRICS, compute_metrics
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.table import build_table
from cilrepro.pipeline.published_values import published_values
from cilrepro.store.counts import read_classifier_counts
from cilrepro.store.folder import RunFolder


def print_metrics(done: Run) -> None:
    online = done.record["settings"].get("variant") == "online"
    metrics = (*METRICS, "anytime_acc") if online else METRICS
    (values,) = build_table(Results.load({"run": [done.path]}), ["run"], metrics).values()
    published = published_values(RunFolder(done.path).spec())
    for name, value in values.items():
        shown = f"{value.mean:.2f}" if value.defined else "undefined"
        remark = "  (upper bound: evaluation was thinned)" if value.bound else ""
        if name in published:
            remark += f"  (published: {published[name].value:g}; {published[name].source})"
        if name == "anytime_acc" and not value.defined:
            remark = "  (it needs --set eval_every=10)"
        print(f"{name:<15}{shown:>9}{remark}")


def print_classifiers(done: Run) -> None:
    """Prints nothing for a run under the method's own classifier."""
    if compared := read_classifier_counts(done.path):
        print(f"\n{'classifier':<12}{'drift':<8}{'faa':>7}{'aia':>7}")
    for (classifier, drift), counts in compared.items():
        metrics = compute_metrics(counts, done.curve[:0])
        values = "".join(f"{v:7.2f}" for v in (metrics["faa"], metrics["aia"]) if v is not None)
        print(f"{classifier:<12}{drift:<8}{values}")


def print_old_and_new(done: Run) -> None:
    """The accuracy of an extended run on the classes that it knew, and on those just taught."""
    last, unscored = len(done.record["task_sizes"]), done.record["unscored_tasks"]
    now, before = (done.accuracy.query(f"after_task == {task}") for task in (last, last - 1))
    old = now[now["task"] < last]
    if len(old):
        before = before[before["task"].isin(old["task"])]
        shares = [100 * each.correct.sum() / max(each.total.sum(), 1) for each in (old, before)]
        was = f"  ({shares[1]:.2f} before)" if len(before) == len(old) else ""
        print(f"{'old classes':<15}{shares[0]:9.2f}{was}")
    only_new = len(done.record["taught"]) == done.record["task_sizes"][-1]
    if now["total"].iloc[-1]:
        print(f"{'new classes' if only_new else 'new images':<15}{now['accuracy'].iloc[-1]:9.2f}")
    if unscored:
        print(
            f"The test images of task{'s' * (len(unscored) > 1)} {', '.join(map(str, unscored))} "
            "are gone from the cache, so those classes were not scored."
        )
