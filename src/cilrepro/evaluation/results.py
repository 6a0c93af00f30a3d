"""The results of many runs, as three tables. Imports no torch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from cilrepro.evaluation import metrics
from cilrepro.store.counts import Counts, read_classifier_counts
from cilrepro.store.folder import METRICS, RunFolder
from cilrepro.store.job import order_seed
from cilrepro.store.record import RunRecord

# The FAA under each classifier and drift, in a run with any classifier but the method's own.
BY_CLASSIFIER = {
    "faa_own": ("own", ""),
    "faa_class_mean": ("class-mean", "linear"),
    "faa_ridge": ("ridge", "linear"),
    "faa_gaussian": ("gaussian", "linear"),
    "faa_gaussian_unmoved": ("gaussian", "none"),
}
MEASURES = (*metrics.METRICS, "stability_gap", "anytime_acc", *BY_CLASSIFIER)
AT_MOST, AT_LEAST = "≤ ", "≥ "
_RUN = ["experiment", "seed", "class_order", "run"]


def find_dumps(dumps: Path, experiment: str) -> list[Path]:
    """The folders of an experiment's finished runs."""
    return [marker.parent for marker in sorted((dumps / experiment).glob(f"*/{METRICS}"))]


@dataclass(frozen=True)
class Results:
    """Each table starts with the columns `experiment, seed, class_order, run`.

    `run` names the dump's folder, and tells an experiment's runs apart. A seed does not, since a
    benchmark may repeat it over class orders. `class_order` is missing unless a seed shuffled them.
    """

    runs: pd.DataFrame  # the MEASURES, min_acc_exact, gap_exact, device, spec (as JSON)
    accuracy: pd.DataFrame  # after_task, task, correct, total, accuracy
    boundaries: pd.DataFrame  # task, step, accuracy: see `metrics.boundary_curves`

    @classmethod
    def gather(cls, dumps: Path, experiments: Iterable[str]) -> Self:
        """Loads all that a folder of dumps holds of these experiments."""
        return cls.load({name: find_dumps(dumps, name) for name in experiments})

    @classmethod
    def load(cls, folders: Mapping[str, Iterable[Path]]) -> Self:
        """Computes the metrics from the counts in each experiment's finished runs or dumps."""
        runs: list[dict[str, object]] = []
        accuracies, boundaries = [], []
        for experiment, paths in folders.items():
            for path in paths:
                (folder := RunFolder(path)).verify()
                spec, counts = folder.spec(), Counts.read(folder.path)
                run = {"experiment": experiment, "seed": spec.seed}
                run |= {"class_order": order_seed(spec), "run": folder.path.name}
                curves = metrics.boundary_curves(counts.accuracy, counts.dense_curve)
                runs.append(
                    run
                    | metrics.compute_metrics(counts.accuracy, counts.inside_tasks)
                    | _faa_by_classifier(folder.path, counts)
                    | {
                        "stability_gap": metrics.stability_gap(curves),
                        "anytime_acc": metrics.anytime_accuracy(counts.curve),
                        "gap_exact": _every_early_step(curves),
                        "spec": spec.model_dump_json(),
                    }
                    | {"min_acc_exact": spec.min_acc_exact, "device": spec.device}
                )
                accuracies.append(counts.accuracy)
                boundaries.append(curves)
        columns = [*_RUN, *MEASURES, "min_acc_exact", "gap_exact", "device", "spec"]
        table = pd.DataFrame(runs, columns=columns).astype(dict.fromkeys(MEASURES, float))
        table = table.astype({"class_order": "Int64"})
        accuracy = _stack(table, accuracies, ["after_task", "task", "correct", "total"])
        return cls(
            table,
            accuracy.assign(accuracy=metrics.percent),
            _stack(table, boundaries, ["task", "step", "accuracy"]),
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(*(pd.read_parquet(folder / f"{table.name}.parquet") for table in fields(cls)))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for table in fields(self):
            getattr(self, table.name).to_parquet(folder / f"{table.name}.parquet", index=False)

    def of(self, experiment: str) -> pd.DataFrame:
        return self._runs[experiment] if experiment in self._runs else self.runs.iloc[:0]

    def bound(self, experiment: str, metric: str) -> str:
        """`AT_MOST` or `AT_LEAST` if unscored steps could change the metric, or else empty."""
        runs = self.of(experiment)
        if metric == "min_acc":  # no step can score less than 0
            return "" if runs["min_acc_exact"][runs[metric] > 0].all() else AT_MOST
        if metric == "stability_gap":
            return "" if runs["gap_exact"][runs[metric].notna()].all() else AT_LEAST
        return ""

    def specs(self, experiment: str) -> list[RunRecord]:
        return self._specs.get(experiment, [])

    def keys(self, experiment: str) -> frozenset[str]:
        return frozenset(spec.key for spec in self.specs(experiment))

    @cached_property
    def _runs(self) -> dict[str, pd.DataFrame]:
        return {str(name): runs for name, runs in self.runs.groupby("experiment", sort=False)}

    @cached_property
    def _specs(self) -> dict[str, list[RunRecord]]:
        return {
            name: list(map(RunRecord.model_validate_json, runs["spec"]))
            for name, runs in self._runs.items()
        }


def _faa_by_classifier(folder: Path, counts: Counts) -> dict[str, float | None]:
    ends = read_classifier_counts(folder)
    return {
        name: metrics.compute_metrics(ends[variant], counts.inside_tasks)["faa"]
        for name, variant in BY_CLASSIFIER.items()
        if variant in ends
    }


def _every_early_step(curves: pd.DataFrame) -> bool:
    """Whether every step at which a stability gap is looked for was scored."""
    task, step = curves["task"].to_numpy(), curves["step"].to_numpy()
    wanted = sum(min(step[task == each].max(), metrics.GAP_STEPS) + 1 for each in set(task))
    return bool((step <= metrics.GAP_STEPS).sum() == wanted)


def _stack(runs: pd.DataFrame, tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """One table from one for each of the `runs`."""
    if not tables:
        return pd.DataFrame(columns=[*_RUN, *columns])
    owners = runs.loc[runs.index.repeat([len(table) for table in tables]), _RUN]
    return owners.reset_index(drop=True).join(pd.concat(tables, ignore_index=True)[columns])
