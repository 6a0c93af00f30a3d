"""Grid search, scored on a validation split of the training images."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import pandas as pd

from cilrepro.config.experiment import Experiment
from cilrepro.config.layers import settings_of
from cilrepro.config.prepared import current_catalogue
from cilrepro.config.resolve import reading_of, resolve
from cilrepro.core import Schedule
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import Failed, UserError, counted, unknown
from cilrepro.evaluation.glossary import TERMS
from cilrepro.evaluation.metrics import METRICS as METRIC_NAMES
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.table import build_table
from cilrepro.files import read_json, write_atomic, write_json
from cilrepro.launch.local import LaunchOptions, fetch_backbones, launch, warn_without_gpu
from cilrepro.launch.single import auxiliary_for, check_outside_images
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
    experiment: Experiment
    grid: dict[str, list[Any]]
    metric: str
    validation_share: float  # of each class's training images

    def run(self, out: Path, options: LaunchOptions) -> tuple[str, list[str]]:
        """Returns the ranking as text, and the best trial as KEY=VALUE words."""
        trials, experiment, catalogue = self._trials(), self.experiment, current_catalogue()
        resolved = [settings_of(experiment.choosing("flag", **trial)) for trial in trials]
        unused = self.grid.keys() & set(Schedule.names())
        if unused and all(each.frozen for each in resolved):
            raise UserError(
                f"{experiment.method} trains no network, so {min(unused)} cannot be tuned."
            )
        check_outside_images(out, experiment.data)
        find_device(options.device)
        readings = [reading_of(experiment.choosing("flag", **trial)) for trial in trials]
        largest = max(each.backbone_size or 0 for each in readings) or None
        cut = cache(
            partial(
                catalogue.validation, experiment.data, experiment.image_size, self.validation_share
            )
        )
        sets = [cut(replace(each, backbone_size=largest)) for each in readings]
        print(*sets[0].summary, sep="\n")
        jobs = [
            self._jobs(trial, each.settings, images, catalogue, out)
            for trial, each, images in zip(trials, resolved, sets, strict=True)
        ]
        images = cut(
            experiment.read_options
        )  # whatever the backbone, so that a grid can be widened
        record = {"format": FORMAT, "method": experiment.method, "data": images.fingerprint}
        _claim_folder(out, record)
        write_json(out / RECORD, record)

        runs = [job for trial in jobs for job in trial]
        first = runs[0].spec.describe()
        print(f"{counted(len(runs), 'run')} of {experiment.method}, the first on {first}")
        fetch_backbones(runs)
        warn_without_gpu(experiment.profile.name, runs, options)
        try:
            launch(runs, catalogue.images, options)
        except Failed as failures:  # a trial that diverges is ranked last
            print(failures)
        ranking = self._rank(trials, jobs)
        write_atomic(out / RESULTS, ranking.round(4).to_csv(index=False).encode())
        if pd.isna(ranking[self.metric].iloc[0]):
            raise Failed(f"No trial gave a value of {self.metric}. See {out / RESULTS}.")
        best = trials[ranking.index[0]]
        facts: dict[str, object] = {
            "profile": experiment.profile.name,
            "set": experiment.choices["flag"],
        }
        facts |= {"metric": self.metric, "seeds": experiment.seeds, "grid": self.grid, "best": best}
        write_json(out / RECORD, record | facts)
        shown = dict.fromkeys([*self.grid, self.metric, "std", "faa", "aia", "status"])
        table = ranking[list(shown)].dropna(axis="columns", how="all")
        return table.to_string(index=False, float_format="%.2f", na_rep=""), _words(best)

    def _trials(self) -> list[dict[str, Any]]:
        if self.metric not in METRIC_NAMES:
            raise UserError(unknown("metric", self.metric, METRIC_NAMES))
        if both := self.grid.keys() & self.experiment.chosen().keys():
            raise UserError(f"{min(both)} is both set and in the grid. Give it once.")
        runs = prod(map(len, self.grid.values())) * len(self.experiment.seeds)
        if not 0 < runs <= MAX_RUNS:
            raise UserError(f"The grid has {runs:,} runs. It may have 1 to {MAX_RUNS:,}.")
        return [dict(zip(self.grid, row, strict=True)) for row in product(*self.grid.values())]

    def _jobs(
        self,
        trial: dict[str, Any],
        settings: dict[str, Any],
        images: DatasetInfo,
        catalogue: Catalogue,
        out: Path,
    ) -> list[Job]:
        """Runs are stored by key, so that a wider grid repeats none."""
        experiment = self.experiment.choosing("flag", **trial)
        if self.metric != "min_acc" and "eval_every" not in experiment.chosen():
            experiment = experiment.choosing("flag", eval_every=0)  # task ends are enough
        name = settings.get("auxiliary")
        own = name and Path(name) == Path(experiment.data)  # the resolver refuses that
        auxiliary = images if own else auxiliary_for(experiment, settings, catalogue)
        return [
            Job.stored(" ".join(_words(trial)), spec, out / "runs", out / "tensorboard")
            for spec in resolve(experiment, images, auxiliary)
        ]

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
