"""Does one run in its folder: starts it, resumes it or finds it finished."""

import platform
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from cilrepro.errors import UserError
from cilrepro.evaluation.metrics import compute_metrics
from cilrepro.files import write_json, write_whole
from cilrepro.methods.core.discovery import load_method
from cilrepro.runs.code import code_hash, shared_code_hash
from cilrepro.runs.counts import Counts
from cilrepro.runs.folder import (
    CHECKPOINT,
    FAILURE,
    FORMAT,
    METRICS,
    MODEL,
    TENSORBOARD,
    Job,
    RunFolder,
)
from cilrepro.runs.guards import guarded
from cilrepro.runs.own_code import keep_source
from cilrepro.runs.spec import RunSpec
from cilrepro.runs.watch import watched
from cilrepro.training.checkpoint import Checkpoint, serialise
from cilrepro.training.hardware import Hardware
from cilrepro.training.runner import Progress, Runner
from cilrepro.training.starts import Starts

_loaded_code = cache(shared_code_hash)  # an edit does not reach a process that is under way


def execute(job: Job, images: Path, hardware: Hardware, sharing: int = 1) -> Iterator[Progress]:
    """Yields after every step. Raises `filelock.Timeout` if the run or its first task is taken.

    `images` is the folder of prepared sets. `sharing` runs take turns in this process.
    """
    spec, folder = job.spec, job.folder
    folder.admit(spec)
    folder.path.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.path / ".lock", timeout=0):
        folder.admit(spec)  # another process may have come first
        if not folder.finished:
            if spec.method.endswith(".py") and spec.code != code_hash(spec.method):
                raise UserError(f"{spec.method} changed while this run waited. Start it again.")
            folder.describe(spec)
            if spec.method.endswith(".py"):
                keep_source(spec.method, folder)
            (folder.path / FAILURE).unlink(missing_ok=True)
            checkpoint = Checkpoint(folder.path / CHECKPOINT, sharing)
            kind, data = load_method(spec.method), spec.data.load(images)
            auxiliary = spec.auxiliary.load(images) if spec.auxiliary else None
            context = [spec.data.fingerprint, _loaded_code()]
            starts = Starts(job.starts, context) if job.starts else None
            runner = Runner(
                kind, spec.settings, spec.seed, data, hardware, checkpoint, auxiliary, starts
            )
            steps = watched(runner, job.events or folder.path / TENSORBOARD)
            yield from guarded(runner.method, steps)
            _finish(spec, folder, runner)
        (folder.path / CHECKPOINT).unlink(missing_ok=True)


def _finish(spec: RunSpec, folder: RunFolder, runner: Runner) -> None:
    """metrics.json comes last, since it marks the run as finished."""
    header = {"format": FORMAT, "key": spec.key}
    write_whole(folder.path / MODEL, serialise(runner.method.state_dict(), header))
    tallies = runner.accuracy, runner.curve, runner.lowest
    counts = Counts.from_rows(*(tally.rows().numpy() for tally in tallies))
    counts.write(folder.path)
    libraries = {name: version(name) for name in ("torch", "numpy", "safetensors")}
    folder.describe(
        spec,
        device="; then ".join(runner.at.machines),
        seconds=round(runner.at.seconds, 1),
        min_acc_exact=runner.exact_min_acc,
        class_counts=runner.method.setup.class_counts,
        stored_shape=runner.method.setup.pixels.stored,
        versions={"python": platform.python_version(), **libraries},
    )
    write_json(folder.path / METRICS, compute_metrics(counts.accuracy, counts.inside_tasks))
