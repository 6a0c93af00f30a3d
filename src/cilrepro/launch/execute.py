"""Executes one run in its folder: starts it, resumes it, or returns if it is finished."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from cilrepro.config.code_hash import code_hash, shared_code_hash
from cilrepro.config.file_guard import guard_files
from cilrepro.core import Task
from cilrepro.core.loading import load_method
from cilrepro.errors import UserError
from cilrepro.evaluation.metrics import compute_metrics
from cilrepro.files import json_bytes, remove_partial_files, write_atomic
from cilrepro.launch.continuing import (
    continued_runner,
    inherit_models,
    restart_if_rescored,
    with_untested,
)
from cilrepro.own_files import hashes, method_files
from cilrepro.store.checksums import text_checksum
from cilrepro.store.counts import Counts, write_classifier_counts
from cilrepro.store.folder import (
    CHECKPOINT,
    FAILURE,
    FORMAT,
    IMAGES,
    METRICS,
    MODEL,
    TENSORBOARD,
    task_model,
)
from cilrepro.store.job import Job
from cilrepro.store.met_images import met_images
from cilrepro.store.method_copies import keep_source
from cilrepro.store.record import PlannedFit
from cilrepro.store.spec import RunSpec
from cilrepro.training.backbones import for_training, keep_backbone_files
from cilrepro.training.checkpoint import Checkpoint, RareCheckpoint
from cilrepro.training.classifiers import ClassifierSettings
from cilrepro.training.first_tasks import FirstTaskCache
from cilrepro.training.guards import check_saved_state
from cilrepro.training.hardware import Hardware
from cilrepro.training.runner import Progress, Runner
from cilrepro.training.task_models import KeepSettings
from cilrepro.training.tensor_files import serialise
from cilrepro.training.tensorboard import log_to_tensorboard

# Hashed once per process, since an edit to the package does not change the imported code.
_imported_code, _imported_shared_code = cache(code_hash), cache(shared_code_hash)


def execute(job: Job, images: Path, hardware: Hardware, sharing: int = 1) -> Iterator[Progress]:
    """Yields after every step. Raises `filelock.Timeout` if the run or its first task is locked.

    `images` is the folder of prepared data sets. `sharing` is the number of runs in this process.
    """
    spec, folder, source = job.spec, job.folder, job.source
    folder.check_usable(spec)
    folder.path.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.path / ".lock", timeout=0):
        folder.check_usable(spec)  # another process may have come first
        checkpoint = (RareCheckpoint if spec.frozen else Checkpoint)(
            folder.path / CHECKPOINT, sharing
        )
        if not folder.finished:
            check_unchanged(job)
            guard_files(source, spec.settings)
            remove_partial_files(folder.path)
            facts = restart_if_rescored(job, job.parent, checkpoint) if job.parent else {}
            folder.describe(spec, **facts)
            if source.endswith(".py"):
                keep_source(method_files(source, spec.settings), folder)
            (folder.path / FAILURE).unlink(missing_ok=True)
            keep = KeepSettings.of(load_method(source), spec.settings).keep_tasks
            with _shared_checkpoint(job, sharing, keep) as shared:
                runner = _runner(job, images, hardware, shared or checkpoint)
                if keep:
                    runner.on_task_end = partial(_keep_model, job, runner)
                keep_backbone_files(runner.method.setup.external, folder)
                steps = log_to_tensorboard(runner, job.events or folder.path / TENSORBOARD)
                yield from check_saved_state(runner.method, steps)
                _write_met_images(job, images)
                _finish(job, runner, facts)
        checkpoint.remove()


@contextmanager
def _shared_checkpoint(job: Job, sharing: int, keep_tasks: bool) -> Iterator[Checkpoint | None]:
    """The checkpoint of all runs in a store that differ only in `classifier` and `drift`.

    It holds every classifier's counts, and it is kept. So the first such run trains, and the
    others resume at its end. A min-ACC scan follows one classifier, so it shares nothing. Nor
    does a run that keeps its tasks' models, which only training gives.
    """
    spec = job.spec
    if (
        not job.first_tasks
        or keep_tasks
        or spec.settings["min_acc_scan"]
        or ClassifierSettings.of(load_method(spec.method), spec.settings).classifier == "own"
    ):
        yield None
        return
    settings = spec.settings | dict.fromkeys(ClassifierSettings.names())
    file = job.first_tasks / f"{spec.model_copy(update={'settings': settings}).key}.safetensors"
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock"), timeout=0):
        yield Checkpoint(file, sharing)


def _runner(job: Job, images: Path, hardware: Hardware, checkpoint: Checkpoint) -> Runner:
    if job.parent:
        return continued_runner(job, job.parent, hardware, checkpoint)
    spec = job.spec
    method, data = load_method(spec.method), spec.data.load(images)
    auxiliary = spec.auxiliary.load(images) if spec.auxiliary else None
    shared = FirstTaskCache(job.first_tasks, spec.context) if job.first_tasks else None
    return Runner(
        method,
        spec.settings,
        spec.seed,
        data,
        hardware,
        checkpoint,
        auxiliary,
        first_tasks=shared,
        external=for_training(spec, images),
    )


def _keep_model(job: Job, runner: Runner, task: Task) -> None:
    """The last task's model is the run's own."""
    if job.parent:
        inherit_models(job, job.parent)
    elif task is not runner.tasks[-1]:
        (file := job.folder.path / task_model(task.index + 1)).parent.mkdir(exist_ok=True)
        _write_model(file, job.spec, runner)


def _write_model(file: Path, spec: RunSpec, runner: Runner) -> None:
    header = {"format": FORMAT, "key": spec.key}
    write_atomic(file, serialise(runner.model_state(), header))


def _write_met_images(job: Job, images: Path) -> None:
    places = job.parent.places if job.parent else {job.spec.data.fingerprint: images}
    table = met_images(job.spec, job.parent.folder if job.parent else None, places)
    write_atomic(job.folder.path / IMAGES, table.to_parquet(index=False))


def check_unchanged(job: Job) -> None:
    """Raises if the code or a file differs from what was hashed into the run's key."""
    spec, method = job.spec, job.source
    if method.endswith(".py"):
        same = code_hash(method) == spec.code and _imported_shared_code() == shared_code_hash()
    else:
        same = _imported_code(method) == spec.code
    files = hashes(method_files(method, spec.settings))
    edited = [name for name in files if files[name] != spec.files.get(name)]
    if edited or not same:
        raise UserError(
            f"{edited[0] if edited else f'The code of {method}'} changed while this run waited, "
            "or since Python started. Start it again, in a new process."
        )


def _finish(job: Job, runner: Runner, facts: dict[str, Any]) -> None:
    """Writes the results. metrics.json comes last, since it marks the run as finished."""
    spec, folder, exact = job.spec, job.folder, runner.exact_min_acc
    _write_model(folder.path / MODEL, spec, runner)
    logs = runner.accuracy, runner.curve, runner.lowest
    rows = [*(log.rows() for log in logs), runner.lowest.boundaries]
    counts = Counts.from_rows(*(each.numpy() for each in rows))
    earlier, fits = job.parent.folder if job.parent else None, _planned_fits(runner)
    if earlier:
        counts = Counts.read(earlier.path).then(with_untested(counts, job, facts))
        exact &= earlier.spec().min_acc_exact
        fits = earlier.spec().fits + fits
    counts.write(folder.path)
    if runner.scorer.classifiers:
        ends = {variant: log.rows().numpy() for variant, log in runner.scorer.accuracies.items()}
        write_classifier_counts(folder.path, ends, earlier.path if earlier else None)
    metrics = json_bytes(compute_metrics(counts.accuracy, counts.inside_tasks))
    kept = len(spec.task_sizes) - 1 if runner.on_task_end else 0
    libraries = {name: version(name) for name in ("cilrepro", "torch", "numpy", "safetensors")}
    folder.describe(
        spec,
        fits=fits,
        chosen=runner.method.chosen_values(),
        device="; then ".join(runner.at.machines),
        seconds=round(runner.at.seconds, 1),
        min_acc_exact=exact,
        class_counts=runner.method.setup.class_counts,
        stored_shape=runner.method.setup.pixels.stored,
        versions={"python": platform.python_version(), **libraries},
        shared_code=_imported_shared_code(),
        checksums=folder.checksums(kept) | {METRICS: text_checksum(metrics)},
        **facts,
    )
    write_atomic(folder.path / METRICS, metrics)


def _planned_fits(runner: Runner) -> list[list[PlannedFit]]:
    return [
        [PlannedFit(name=fit.name, epochs=fit.schedule.epochs, lr=fit.schedule.lr) for fit in fits]
        for fits in runner.fits
    ]
