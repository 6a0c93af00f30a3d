"""Grid search, scored on a validation split of the training images."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import pandas as pd

from cilrepro.config.resolve import trains_no_network
from cilrepro.core import Schedule
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import Failed, UserError, counted, unknown
from cilrepro.evaluation.glossary import TERMS
from cilrepro.evaluation.metrics import METRICS as METRIC_NAMES
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.table import build_table
from cilrepro.files import read_json, write_atomic, write_json
from cilrepro.launch.local import LaunchOptions, fetch_backbones, launch, warn_without_gpu
from cilrepro.launch.single import RunRequest, check_outside_images
from cilrepro.store.job import Job
from cilrepro.training.hardware import find_device

FORMAT = 1
RECORD, RESULTS = "tune.json", "results.csv"
MAX_RUNS = 10_000
_MISMATCHES = {  # what a folder holds, if its record differs in this key
    "format": "files that are not a search's",
    "method": "a search of another method",
    "data": "a search on other images, or on these before they changed",
}


@dataclass(frozen=True)
class Search:
    request: RunRequest
    grid: dict[str, list[Any]]
    seeds: list[int]
    metric: str
    validation_share: float  # of each class's training images

    def run(self, out: Path, options: LaunchOptions) -> tuple[str, list[str]]:
        """Returns the ranking as text, and the best trial as KEY=VALUE words."""
        trials, request = self._trials(), self.request
        check_outside_images(out, request.data)
        find_device(options.device)
        share, size = self.validation_share, request.image_size
        images = request.catalogue.validation(request.data, size, share, request.reading(trials))
        for line in images.summary:
            print(line)
        jobs = self._jobs(trials, images, out)
        record = {"format": FORMAT, "method": request.method, "data": images.fingerprint}
        _claim_folder(out, record)
        write_json(out / RECORD, record)

        runs = [job for trial in jobs for job in trial]
        first = runs[0].spec.describe()
        print(f"{counted(len(runs), 'run')} of {request.method}, the first on {first}")
        fetch_backbones(runs)
        warn_without_gpu(request.profile, runs, options)
        try:
            launch(runs, request.catalogue.images, options)
        except Failed as failures:  # a trial that diverges is ranked last
            print(failures)
        ranking = self._rank(trials, jobs)
        write_atomic(out / RESULTS, ranking.round(4).to_csv(index=False).encode())
        if pd.isna(ranking[self.metric].iloc[0]):
            raise Failed(f"No trial gave a value of {self.metric}. See {out / RESULTS}.")
        best = trials[ranking.index[0]]
        facts = {"metric": self.metric, "seeds": self.seeds, "grid": self.grid, "best": best}
        write_json(
            out / RECORD, record | {"profile": request.profile, "set": request.overrides} | facts
        )
        shown = dict.fromkeys([*self.grid, self.metric, "std", "faa", "aia", "status"])
        table = ranking[list(shown)].dropna(axis="columns", how="all")
        return table.to_string(index=False, float_format="%.2f", na_rep=""), _words(best)

    def _trials(self) -> list[dict[str, Any]]:
        if self.metric not in METRIC_NAMES:
            raise UserError(unknown("metric", self.metric, METRIC_NAMES))
        if both := self.grid.keys() & self.request.overrides.keys():
            raise UserError(f"{min(both)} is both set and in the grid. Give it once.")
        if not 0 < (runs := prod(map(len, self.grid.values())) * len(self.seeds)) <= MAX_RUNS:
            raise UserError(f"The grid has {runs:,} runs. It may have 1 to {MAX_RUNS:,}.")
        trials = [dict(zip(self.grid, row, strict=True)) for row in product(*self.grid.values())]
        frozen = [trains_no_network(self.request.method, self.request.settings(t)) for t in trials]
        if all(frozen) and (unused := self.grid.keys() & set(Schedule.names())):
            method = self.request.method
            raise UserError(f"{method} trains no network, so {min(unused)} cannot be tuned.")
        return trials

    def _jobs(
        self, trials: list[dict[str, Any]], images: DatasetInfo, out: Path
    ) -> list[list[Job]]:
        """The jobs of each trial. Runs are stored by key, so that a wider grid repeats none."""
        request, store, jobs = self.request, out / "runs", []
        # Only min-ACC needs evaluation between the ends of tasks.
        needs_curve = self.metric == "min_acc" or "eval_every" in request.overrides
        evaluation = {} if needs_curve else {"eval_every": 0}

        @cache
        def auxiliary(name: str) -> DatasetInfo:
            return images if Path(name) == Path(request.data) else request.unlabelled(name)

        for trial in trials:
            name = " ".join(_words(trial))
            specs = [
                request.spec(images, seed, evaluation | trial, auxiliary) for seed in self.seeds
            ]
            jobs.append([Job.stored(name, spec, store, out / "tensorboard") for spec in specs])
        return jobs

    def _rank(self, trials: list[dict[str, Any]], jobs: list[list[Job]]) -> pd.DataFrame:
        """One row for each trial, the best first. Ties keep the grid's order."""
        folders = {str(at): [job.folder for job in runs] for at, runs in enumerate(jobs)}
        done = [at for at, runs in folders.items() if all(run.finished for run in runs)]
        results = Results.load({at: [run.path for run in folders[at]] for at in done})
        table = build_table(results, folders, METRIC_NAMES)
        rows = [
            {key: _text(value) for key, value in trial.items()}
            | {metric: value.mean for metric, value in values.items()}
            | {"std": values[self.metric].std, "status": "finished" if at in done else "failed"}
            | {"runs": " ".join(run.path.name for run in folders[at])}
            for trial, (at, values) in zip(trials, table.items(), strict=True)
        ]
        ascending = not TERMS[self.metric].higher_is_better
        return pd.DataFrame(rows).sort_values(self.metric, ascending=ascending, kind="stable")


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _words(trial: dict[str, Any]) -> list[str]:
    return [f"{key}={_text(value)}" for key, value in trial.items()]


def _claim_folder(out: Path, record: dict[str, Any]) -> None:
    """Creates `out`. It must be new, empty, or hold a search of this method on these images."""
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. The output must be a folder.")
    held: dict[str, Any] = {}
    with suppress(FileNotFoundError, ValueError, TypeError):
        held = dict(read_json(out / RECORD))
    differing = [what for key, what in _MISMATCHES.items() if held.get(key) != record[key]]
    if differing and any(out.glob("[!.]*")):
        raise UserError(f"{out} holds {differing[0]}. Choose another folder.")
    out.mkdir(parents=True, exist_ok=True)
