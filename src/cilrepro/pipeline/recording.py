"""Copies the dumps of finished runs to reports/recorded, where they are committed."""

import shutil
from pathlib import Path

from cilrepro.config.project import Project
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.reporting.render.recorded_tables import write_tables
from cilrepro.store.folder import METRICS, RunFolder
from cilrepro.store.job import Job, order_seed
from cilrepro.store.spec import RunSpec


class Recorder:
    def __init__(self, project: Project) -> None:
        self._project, self._jobs = project, planned_jobs(project)

    def wanted(self, jobs: list[Job]) -> list[Job]:
        """The jobs without a recorded dump of the present settings, data and code.

        They are sorted by seed, and then by their budget's position in the profile.
        """
        with (project := self._project).lock("recorded"):
            recorded_keys = self._dumps().values()
        budgets = [*project.profile.budgets, None]

        def rank(job: Job) -> tuple[int, int]:
            budget = project.budget_of(project.experiments[job.name])
            return job.spec.seed, budgets.index(budget if budget in budgets else None)

        return sorted((job for job in jobs if job.spec.key not in recorded_keys), key=rank)

    def update(self) -> int:
        """Records newly finished runs, rewrites the tables, and returns the number of runs added.

        An experiment that gains a run loses its outdated ones, so that versions never mix.
        """
        with self._project.lock("recorded"):
            return self._update()

    def _update(self) -> int:
        dumps, recorded, added = self._dumps(), self._project.recorded, []
        for job in self._jobs:
            same_run = next((folder for folder in dumps if dumps[folder] == job.spec.key), None)
            source = job.folder if job.folder.finished else same_run
            target = RunFolder(job.dump(recorded))
            if source and dumps.get(target) != job.spec.key:
                source.copy_dump(target.path)
                dumps[target] = job.spec.key
                added.append(job)
        for job in {job.name: job for job in added}.values():
            for folder, key in dumps.items():
                if folder.path.parent.name == job.name and self._outdated(folder, key, job):
                    shutil.rmtree(folder.path)
        if recorded.exists():
            write_tables(self._project)
        return len(added)

    def _outdated(self, dump: RunFolder, key: str, job: Job) -> bool:
        """Whether a dump is not the job's run at another seed or at a declared class order."""
        project, held, settings = self._project, dump.spec(), job.spec.settings
        if (order := order_seed(held)) in project.class_orders_of(project.experiments[job.name]):
            settings = settings | {"class_order": order}
        spec = job.spec.model_copy(update={"seed": held.seed, "settings": settings})
        return (key, dump.path) != (spec.key, project.job(job.name, spec).dump(project.recorded))

    def _dumps(self) -> dict[RunFolder, str]:
        folders = [RunFolder(f.parent) for f in self._project.recorded.glob(f"*/*/{METRICS}")]
        return {folder: folder.record()["key"] for folder in folders}


def recorded_equivalent(job: Job, recorded: Path) -> RunFolder | None:
    """The job's recorded dump, if it differs from the job at most in its evaluation schedule."""
    dump = RunFolder(job.dump(recorded))
    return dump if dump.finished and _trains_alike(dump.spec(), job.spec) else None


def record_thinned(job: Job, recorded: Path) -> str | None:
    """Records a finished run whose evaluation was thinned, or else returns why it may not be.

    It replaces no exact dump and deletes no other seed. Nor is it added to seeds that were
    trained differently, since the tables would average the two versions.
    """
    target = job.dump(recorded)
    for marker in sorted(target.parent.glob(f"*/{METRICS}")):
        dump = RunFolder(marker.parent)
        if dump.path == target and dump.record()["min_acc_exact"]:
            return f"{dump.path} has an exact min-ACC"
        if dump.path != target and not _trains_alike(dump.spec(), job.spec):
            return f"{dump.path} was made with other settings, data or code"
    if target.exists():
        shutil.rmtree(target)
    job.copy_dump(recorded)
    return None


def _trains_alike(one: RunSpec, other: RunSpec) -> bool:
    """Whether two runs differ in no more than their seeds and the steps that they evaluate."""
    evaluation = {key: other.settings[key] for key in EvalSchedule.names()}
    same = one.model_copy(update={"seed": other.seed, "settings": one.settings | evaluation})
    return same.key == other.key
