"""What an extension's job takes over from the run that it extends."""

import sys
from dataclasses import replace
from typing import Any

import pandas as pd
from safetensors.torch import load_file

from cilrepro.core.loading import load_method
from cilrepro.errors import UserError
from cilrepro.files import write_atomic
from cilrepro.store.checksums import checksum
from cilrepro.store.counts import Counts
from cilrepro.store.folder import MODEL, RECORD, task_model
from cilrepro.store.job import Job, Parent
from cilrepro.training.backbones import for_extension
from cilrepro.training.checkpoint import Checkpoint, Position
from cilrepro.training.hardware import Hardware
from cilrepro.training.runner import Runner
from cilrepro.training.task_sequence import Continuation, task_sets


def continued_runner(
    job: Job, parent: Parent, hardware: Hardware, checkpoint: Checkpoint
) -> Runner:
    spec, record, model = job.spec, parent.folder.record(), parent.folder.path / MODEL
    if checksum(model) != spec.extends[-1].model:
        raise UserError(f"{model} changed while this run waited. Start it again.")
    sets = task_sets(spec, parent.places)
    position = Position(
        task=len(spec.task_sizes) - 1,
        step=int(Counts.read(parent.folder.path).curve["step"].max()),
        seconds=record["seconds"] or 0.0,
        machines=record["device"].split("; then "),
    )
    earlier = Continuation(
        load_file(model),
        position,
        spec.class_order,
        spec.task_sizes,
        spec.class_counts_after(),
        [spec.kept(names) for _, names in spec.task_images()],
        sets,
        [spec.class_order.index(name) for name in spec.dropped],
    )
    loose = (
        spec.auxiliary.load(parent.places[spec.auxiliary.fingerprint]) if spec.auxiliary else None
    )
    kind, data = load_method(job.source), sets[-1]
    assert data
    external = for_extension(
        spec, parent.folder, parent.places[spec.data.fingerprint], parent.backbone
    )
    return Runner(
        kind,
        spec.settings,
        spec.seed,
        data,
        hardware,
        checkpoint,
        loose,
        earlier=earlier,
        external=external,
    )


def restart_if_rescored(job: Job, parent: Parent, checkpoint: Checkpoint) -> dict[str, object]:
    """Drops a checkpoint whose counts cover other tasks. Returns what the record must note."""
    sets = (data.fingerprint for data, _ in job.spec.task_images())
    unscored = [task for task, each in enumerate(sets, 1) if each not in parent.places]
    if (job.folder.path / RECORD).exists() and job.folder.spec().unscored_tasks != unscored:
        print("Old test images came or went meanwhile. The task starts again.", file=sys.stderr)
        checkpoint.remove()
    return {"unscored_tasks": unscored}


def with_untested(counts: Counts, job: Job, facts: dict[str, Any]) -> Counts:
    """A task that brought no test images scores 0 of 0. One whose images are gone has no row."""
    last, known = len(job.spec.task_sizes), {*counts.accuracy["task"], *facts["unscored_tasks"]}
    rows = [(last, task, 0, 0) for task in range(1, last + 1) if task not in known]
    table = pd.DataFrame([*counts.accuracy.to_numpy(), *rows], columns=counts.accuracy.columns)
    return replace(counts, accuracy=table.sort_values("task"))


def inherit_models(job: Job, parent: Parent) -> None:
    """Copies the earlier tasks' models, so that the new folder needs no other."""
    last = job.spec.extends[-1].tasks
    for task in range(1, last + 1):
        (target := job.folder.path / task_model(task)).parent.mkdir(exist_ok=True)
        try:
            file = parent.folder.path / MODEL if task == last else parent.folder.kept_model(task)
        except UserError as error:
            print(f"The model of task {task} is not kept: {error}", file=sys.stderr)
            target.unlink(missing_ok=True)
        else:
            write_atomic(target, file.read_bytes())
