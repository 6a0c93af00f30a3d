"""The results of many runs, as three tables. Imports no torch."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import pandas as pd

from cilrepro.evaluation import metrics
from cilrepro.runs.counts import Counts
from cilrepro.runs.folder import METRICS, RunFolder
from cilrepro.runs.spec import RunSpec

MEASURES = (*metrics.METRICS, "stability_gap")
_RUN = ["experiment", "seed"]


@dataclass(frozen=True)
class Results:
    """Each table starts with the columns `experiment, seed`."""

    runs: pd.DataFrame  # the MEASURES, min_acc_exact, device, spec (as JSON)
    accuracy: pd.DataFrame  # after_task, task, accuracy
    boundaries: pd.DataFrame  # task, step, accuracy: see `metrics.boundary_curves`

    @classmethod
    def gather(cls, dumps: Path, experiments: Iterable[str]) -> Self:
        """Reads the finished runs in `dumps/EXPERIMENT/seed-N`."""
        runs, accuracies, boundaries = [], [], []
        for experiment in experiments:
            for marker in sorted((dumps / experiment).glob(f"*/{METRICS}")):
                folder, counts = RunFolder(marker.parent), Counts.read(marker.parent)
                record, spec = folder.record(), folder.spec()
                run = {"experiment": experiment, "seed": spec.seed}
                curves = metrics.boundary_curves(counts.accuracy, counts.curve)
                runs.append(
                    run
                    | metrics.compute_metrics(counts.accuracy, counts.curve)
                    | {
                        "stability_gap": metrics.stability_gap(curves),
                        "spec": spec.model_dump_json(),
                    }
                    | {key: record[key] for key in ("min_acc_exact", "device")}
                )
                accuracies.append(counts.accuracy.assign(**run, accuracy=metrics.percent))
                boundaries.append(curves.assign(**run))
        columns = [*_RUN, *MEASURES, "min_acc_exact", "device", "spec"]
        return cls(
            pd.DataFrame(runs, columns=columns).astype(dict.fromkeys(MEASURES, float)),
            _stack(accuracies, [*_RUN, "after_task", "task", "accuracy"]),
            _stack(boundaries, [*_RUN, "task", "step", "accuracy"]),
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(*(pd.read_parquet(folder / f"{table.name}.parquet") for table in fields(cls)))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for table in fields(self):
            getattr(self, table.name).to_parquet(folder / f"{table.name}.parquet", index=False)

    def of(self, experiment: str) -> pd.DataFrame:
        return self.runs[self.runs["experiment"] == experiment]

    def specs(self, experiment: str) -> list[RunSpec]:
        return [RunSpec.model_validate_json(spec) for spec in self.of(experiment)["spec"]]


def _stack(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return (
        pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)
    )
