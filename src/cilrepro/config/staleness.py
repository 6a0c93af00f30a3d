"""Says why a dump is not what its experiment would give now. Imports no torch.

A run of the pipeline is a cache, which any edit to its code makes stale. A recorded dump is
evidence, so of our code only a raised `REVISION` makes it stale.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from cilrepro.config.code_hash import code_hash, revision
from cilrepro.config.experiment import Experiment
from cilrepro.config.inputs import Input, inputs_as_in
from cilrepro.config.project import Project
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.store.record import RunRecord

_PLACES = {"params": "params.yaml", "flag": "a flag"}


class Staleness:
    """It looks at each method and each set of images once. It downloads nothing."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._code, self._revision = cache(code_hash), cache(revision)
        self._images = cache(self._read)

    def reasons(self, name: str, runs: list[RunRecord]) -> list[str]:
        """Empty if these runs of the experiment are current."""
        experiment = self._project.experiments[name]
        found = [reason for run in runs for reason in self._reasons(experiment, run)]
        seeds = {run.seed for run in runs if run.asked and not run.commit}
        if seeds and seeds != set(experiment.seeds):  # recorded dumps come a seed at a time
            found.append(f"its seeds are now {list(experiment.seeds)}, and were {sorted(seeds)}")
        return list(dict.fromkeys(found))

    def _reasons(self, experiment: Experiment, run: RunRecord) -> list[str]:
        if experiment.method != run.method:
            return [f"its method is now {experiment.method}, and was {run.method}"]
        try:
            return [
                *_settings(experiment, run),
                *self._code_and_files(experiment, run),
                *self._data(experiment, run),
            ]
        except UserError as error:  # its method or its images cannot be read any more
            return [str(error).partition("\n")[0].removesuffix(".")]

    def _code_and_files(self, experiment: Experiment, run: RunRecord) -> Iterator[str]:
        method, files = experiment.method, experiment.files(run.settings)
        edited = [name for name in files | run.files if files.get(name) != run.files.get(name)]
        if self._revision(method) != run.revision:
            yield f"{method} is now at revision {self._revision(method)}, and was at {run.revision}"
        elif not (edited or run.commit) and self._code(method) != run.code:
            yield "the method's or cilrepro's training code has changed"
        yield from (
            f"{name} has changed" if name in files else f"{name} is gone" for name in edited
        )

    def _data(self, experiment: Experiment, run: RunRecord) -> Iterator[str]:
        catalogue = self._project.catalogue
        for wanted, used in zip(
            inputs_as_in(run, experiment), (run.data, run.auxiliary), strict=False
        ):
            if wanted.data not in NAMED:
                at_hand = Path(wanted.location(self._project)).exists()
            elif used is None or used.name != wanted.data:
                yield f"its images are now {wanted.data}"
                continue
            else:  # a recorded dump may be of a sample, and the report says so
                missing = catalogue.absent(wanted.data) or catalogue.to_download(wanted.data)
                at_hand = not (run.commit or missing)
            if at_hand and self._images(wanted).fingerprint != (used and used.fingerprint):
                yield f"the images of {wanted.data} have changed"

    def _read(self, wanted: Input) -> DatasetInfo:
        return wanted.read(self._project)


def _settings(experiment: Experiment, run: RunRecord) -> Iterator[str]:
    if orders := experiment.class_orders:
        used = run.settings.get("class_order")
        experiment = experiment.choosing(
            "benchmark", class_order=used if used in orders else orders
        )
    now = experiment.asked(run.settings | run.origins)
    if not run.asked:  # the release that made it did not note this, so only values can be compared
        now = {k: v for k, v in now.items() if k in run.settings and v.origin != "profile"}
    for key in now | run.asked:
        new, old = now.get(key), run.asked.get(key)
        if new == old or (run.commit and key in EvalSchedule.names()):  # it changes no weight
            continue
        if new is None:
            yield f"{key} is no longer set to {run.asked[key].value}"
        elif old is None and new.value == run.settings.get(key):
            continue
        elif old and new.value == old.value:
            yield f"{key} now comes from {_PLACES.get(new.origin, f'the {new.origin}')}"
        else:
            yield f"{key} is now {new.value}, and was {old.value if old else run.settings.get(key)}"
