"""Submits runs to Slurm as one job array, and waits until each has ended."""

import re
import shutil
import subprocess
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from time import sleep
from typing import Any

import submitit

from cilrepro.config.code_hash import code_hash
from cilrepro.errors import Failed, UserError, counted, exit_on_error
from cilrepro.launch import local
from cilrepro.launch.cost import costs
from cilrepro.launch.local import LaunchOptions
from cilrepro.launch.progress import show_progress
from cilrepro.launch.worker import Event
from cilrepro.store.job import Job
from cilrepro.training.hardware import CPU

POLL = 15.0  # seconds between calls to squeue
_MINUTES = 240  # the time limit of one allocation
_TIMEOUTS = 100  # how often an element that reaches its time limit is requeued
_MARGIN = 2  # on the measured memory, for checkpoints and for the work between phases
_CUDA_BYTES = 4 * 2**30  # of the host's memory, for CUDA's libraries and torch.compile
_GPU_OPTIONS = ("gpus", "gpus_per_node", "gpus_per_socket", "gpus_per_task")
_GPU_RESOURCE = re.compile(r"(?:^|,)(?:gres[:/])?(?:gpu|mps|shard)(?:$|[:=,])")  # in a list of GRES


@dataclass(frozen=True)
class _Element(submitit.helpers.Checkpointable):
    """One array element. submitit requeues it unchanged, and its runs resume from checkpoints."""

    jobs: list[Job]
    images: Path
    options: LaunchOptions

    def __call__(self) -> None:
        with exit_on_error():
            if any(job.spec.code != code_hash(job.spec.method) for job in self.jobs):
                raise Failed("The code changed while this job was queued. Launch it again.")
            local.launch(self.jobs, self.images, self.options)


def launch_on_slurm(
    jobs: list[Job], images: Path, options: LaunchOptions, logs: Path, sbatch: dict[str, str]
) -> None:
    """`options` apply to each element, on `cpu` or `cuda`. `sbatch` holds sbatch's own options."""
    for key, value in sbatch.items():
        if not (re.fullmatch(r"[a-z][a-z_-]*", key) and value.isprintable()):
            raise UserError(f"--sbatch takes a long option and one line, as in time=60. Got {key}.")
    if not shutil.which("sbatch"):
        raise UserError("--slurm needs sbatch, which is not on the PATH. Run it on a login node.")
    if not (jobs := local.missing(jobs)):
        return
    local.fetch_backbones(jobs)  # compute nodes are often offline
    jobs, gpu = local.longest_first(jobs), options.device != "cpu"
    given = {key.replace("-", "_"): value for key, value in sbatch.items()}
    # Steps are taken for their peak memory alone, and a GPU's take none of the host's.
    stepped = not gpu and not given.keys() & {"mem", "mem_per_cpu"}
    shared = {job.label: cost.key for job, cost in costs(jobs, CPU if stepped else None)}
    each = options.at_once or (local.RUNS_PER_GPU if gpu else 1)
    threads = max(job.spec.settings["threads"] or 4 for job in jobs)
    defaults: dict[str, Any] = {
        "cpus_per_task": 4 if gpu else each * threads,
        "mem": f"{ceil(_memory(jobs, each, gpu) / 2**30)}G",
        "gpus_per_node": 1 if gpu else None,
    }
    executor = submitit.SlurmExecutor(logs, max_num_timeout=_TIMEOUTS)
    defaults = {key: defaults[key] for key in defaults.keys() - _replaced_defaults(given)}
    cpus = (defaults | given).get("cpus_per_task")
    executor.update_parameters(
        job_name="cilrepro",
        time=_MINUTES,
        stderr_to_stdout=True,
        additional_parameters={"requeue": True} | given,
        srun_args=[f"--cpus-per-task={cpus}"] if cpus else [],  # Slurm 22.05 does not pass it on
        **defaults,
    )
    groups = _independent_groups(jobs, shared, each) if gpu else _chunks(jobs, each)
    try:
        elements = executor.submit_array(
            [_Element(group, images, replace(options, at_once=each)) for group in groups]
        )
    except submitit.core.utils.FailedJobError as error:
        raise UserError(f"Slurm refused the jobs. Change --sbatch.\n{error}") from None
    array = elements[0].job_id.partition("_")[0]
    print(
        f"Submitted {counted(len(jobs), 'run')} as job {array}. Logs: {logs}\n"
        f"Ctrl-C leaves them running, and `scancel {array}` stops them.",
        flush=True,
    )
    owners = [(job, owner) for group, owner in zip(groups, elements, strict=True) for job in group]
    show_progress(_poll(owners), len(jobs))


def _memory(jobs: list[Job], at_once: int, gpu: bool) -> int:
    """The bytes that an element needs, from this process's peak after it has tried each run."""
    import resource  # Windows lacks it

    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    run = _MARGIN * peak + max(local.image_bytes(job.spec) for job in jobs)
    return at_once * run + (_CUDA_BYTES if gpu else 0)


def _replaced_defaults(given: dict[str, str]) -> set[str]:
    """The defaults that the user's options replace under another name. sbatch may refuse both."""
    replaced = set()
    resources = (given.get(key, "") for key in ("gres", "tres_per_task"))
    if given.keys() & _GPU_OPTIONS or any(map(_GPU_RESOURCE.search, resources)):
        replaced.add("gpus_per_node")
    if given.keys() & {"mem_per_cpu", "mem_per_gpu"}:
        replaced.add("mem")
    if "cpus_per_gpu" in given:
        replaced.add("cpus_per_task")
    return replaced


def _chunks(jobs: list[Job], size: int) -> list[list[Job]]:
    return [jobs[start : start + size] for start in range(0, len(jobs), size)]


def _independent_groups(jobs: list[Job], shared: dict[str, Hashable], size: int) -> list[list[Job]]:
    """Groups of up to `size` runs, none of which waits for another group's first task.

    Runs with one key in `shared` stay together. If they fill several groups, each group trains
    that first task for itself.
    """
    sharing: dict[object, list[Job]] = {}
    for job in jobs:
        sharing.setdefault(shared.get(job.label) or job.folder, []).append(job)
    groups: list[list[Job]] = []
    for runs in sharing.values():
        for copy, chunk in enumerate(_chunks(runs, size)):
            if copy:
                chunk = [_with_own_first_tasks(job, f"copy-{copy}") for job in chunk]
            if fits := next((group for group in groups if len(group) + len(chunk) <= size), None):
                fits.extend(chunk)
            else:
                groups.append(chunk)
    return groups


def _with_own_first_tasks(job: Job, folder: str) -> Job:
    return replace(job, first_tasks=job.first_tasks / folder) if job.first_tasks else job


def _poll(waiting: list[tuple[Job, Any]]) -> Iterator[Event]:
    """Yields each run's end. Polls squeue, since submitit's watcher needs Slurm's accounting."""
    gone: set[str] = set()
    while waiting:
        sleep(POLL)
        command = ["squeue", "--me", "--all", "--array", "--noheader", "--format=%i"]
        squeue = subprocess.run(command, capture_output=True, text=True, check=False)
        for job, element in list(waiting):
            if job.folder.finished:
                yield Event(job.label, ended=True)
            elif element.job_id in gone:  # since the last poll: a shared disk can lag
                problem = f"Job {element.job_id} failed or was cancelled. Launch again to resume."
                yield Event(job.label, ended=True, error=f"{problem}\nLog: {element.paths.stdout}")
            else:
                continue
            waiting.remove((job, element))
        if squeue.returncode == 0:  # a busy controller can fail to answer
            gone = {element.job_id for _, element in waiting} - set(squeue.stdout.split())
