"""Copies the dumps of finished runs to reports/recorded, where they are committed as evidence.

A recorded dump belongs to its experiment by its settings, images, seed and the method's revision.
It names the commit that made it, and a later refactor does not replace it.
"""

import shutil
import subprocess
from collections.abc import Collection
from itertools import groupby
from pathlib import Path

from cilrepro.config.project import Project
from cilrepro.evaluation.results import find_dumps
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.files import PACKAGE
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.reporting.render.recorded_tables import write_tables
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Job, order_seed
from cilrepro.store.record import RunRecord
from cilrepro.store.spec import LABELS, RunSpec

Dumps = dict[RunFolder, RunRecord]


class Recorder:
    def __init__(self, project: Project, jobs: list[Job] | None = None) -> None:
        self._project, self._jobs = project, planned_jobs(project) if jobs is None else jobs

    def wanted(self) -> list[Job]:
        """The jobs without a recorded dump: by seed, and then by their budget's position."""
        with (project := self._project).lock("recorded"):
            dumps = _recorded(project)
        budgets = [*project.profile.budgets, None]

        def rank(job: Job) -> tuple[int, int]:
            budget = project.experiments[job.name].budget
            return job.spec.seed, budgets.index(budget if budget in budgets else None)

        return sorted((job for job in self._jobs if not _twin(job, dumps)), key=rank)

    def update(self) -> int:
        """Records newly finished runs, rewrites the tables, and returns the number of runs added.

        An experiment that gains a run loses its outdated ones, so that versions never mix.
        """
        with (project := self._project).lock("recorded"):
            dumps, added = _recorded(project), 0
            for _, jobs in groupby(self._jobs, key=lambda job: job.name):
                added += self._update(list(jobs), dumps)
            if project.recorded.exists():
                write_tables(project)
            return added

    def _update(self, jobs: list[Job], dumps: Dumps) -> int:
        """Of one experiment. `dumps` follows the change."""
        recorded, sources, added = self._project.recorded, {}, 0
        for job in jobs:
            target, twin = RunFolder(job.dump(recorded)), _twin(job, dumps)
            if target in dumps and _same_run(dumps[target], job.spec):
                if any(getattr(dumps[target], key) != getattr(job.spec, key) for key in LABELS):
                    sources[target.path.name] = target, job.spec
            elif source := twin or (job.folder if job.folder.finished else None):
                sources[target.path.name], added = (source, job.spec), added + 1
        if sources:
            folder = recorded / jobs[0].name
            held = [dump for dump in dumps if dump.path.parent == folder]
            outdated = [d.path.name for d in held if added and self._outdated(d, dumps[d], jobs[0])]
            _replace(folder, sources, outdated)
            for dump in held:
                del dumps[dump]
            dumps |= _dumps_in(folder)
        return added

    def _outdated(self, dump: RunFolder, held: RunRecord, job: Job) -> bool:
        """Whether a dump is not the job's run at another seed or at a declared class order."""
        project, settings = self._project, job.spec.settings
        if (order := order_seed(held)) in project.experiments[job.name].class_orders:
            settings = settings | {"class_order": order}
        spec = job.spec.model_copy(update={"seed": held.seed, "settings": settings})
        return not _same_run(held, spec) or dump.path.name != project.job(job.name, spec).dump_name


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
    for dump, held in _dumps_in(target.parent).items():
        if dump.path == target and held.min_acc_exact:
            return f"{dump.path} has an exact min-ACC"
        if dump.path != target and not _trains_alike(held, job.spec):
            return f"{dump.path} was made with other settings, data or code"
    _replace(target.parent, {target.name: (job.folder, job.spec)}, [])
    return None


def _same_run(held: RunSpec, wanted: RunSpec, ignoring: Collection[str] = ()) -> bool:
    """A setting that was added after the dump was made must be at its default."""

    def identity(spec: RunSpec) -> tuple[object, ...]:
        backbone = spec.backbone and spec.backbone.model_dump()
        return spec.method, spec.revision, spec.seed, spec.images_key, backbone, spec.files

    return identity(held) == identity(wanted) and all(
        held.settings[key] == value if key in held.settings else wanted.origins[key] == "recipe"
        for key, value in wanted.settings.items()
        if key not in ignoring
    )


def _trains_alike(held: RunSpec, wanted: RunSpec) -> bool:
    return _same_run(held.model_copy(update={"seed": wanted.seed}), wanted, EvalSchedule.names())


def _twin(job: Job, dumps: Dumps) -> RunFolder | None:
    """A recorded dump of the job's run, under any experiment."""
    return next((dump for dump, held in dumps.items() if _same_run(held, job.spec)), None)


def _recorded(project: Project) -> Dumps:
    for set_aside in project.recorded.glob(".*.old"):  # by a `_replace` that was killed
        _settle(project.recorded / set_aside.name[1:].removesuffix(".old"))
    folders = (project.recorded / name for name in project.experiments)
    return {dump: held for folder in folders for dump, held in _dumps_in(folder).items()}


def _dumps_in(folder: Path) -> Dumps:
    dumps = map(RunFolder, find_dumps(folder.parent, folder.name))
    return {dump: dump.spec() for dump in dumps}


def _replace(
    folder: Path, sources: dict[str, tuple[RunFolder, RunSpec]], outdated: list[str]
) -> None:
    """Builds an experiment's new folder beside the old one, and then swaps the two.

    So after Ctrl-C or a full disk, the experiment has either all its old dumps or all its new ones.
    """
    new, old = (folder.with_name(f".{folder.name}.{end}") for end in ("new", "old"))
    _settle(folder)
    try:
        if folder.exists():
            shutil.copytree(folder, new)
        for name in outdated:
            shutil.rmtree(new / name)
        for name, (source, spec) in sources.items():
            held = source.spec()
            facts = {"commit": held.commit or _commit(), "checksums": source.checksums()}
            source.copy_dump(new / name, spec, **facts)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        _settle(folder)


def _settle(folder: Path) -> None:
    """Undoes a swap that did not finish, and removes what one left behind."""
    new, old = (folder.with_name(f".{folder.name}.{end}") for end in ("new", "old"))
    if old.exists() and not folder.exists():
        old.rename(folder)
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)


def _commit() -> str:
    """The project's commit. A run is recorded only while its code is the present code."""

    def git(*words: str) -> str:
        return subprocess.run(["git", *words], capture_output=True, text=True).stdout.strip()

    commit = git("rev-parse", "--verify", "--quiet", "--short=12", "HEAD") or "unknown"
    edited = git("status", "--porcelain", "--", str(PACKAGE))
    return f"{commit} with uncommitted edits" if edited else commit
