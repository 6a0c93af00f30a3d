"""Launches runs on this machine's cores or GPUs."""

import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import torch

from cilrepro.host import cores, default_threads, free_memory
from cilrepro.launch.pool import work_in_pool
from cilrepro.launch.progress import show_progress
from cilrepro.launch.worker import JobQueue, work
from cilrepro.pretrained.source import BackboneSource
from cilrepro.store.job import Job
from cilrepro.store.spec import RunSpec
from cilrepro.training.hardware import Hardware, find_device, find_devices
from cilrepro.weights.pinned import PINNED

RUNS_PER_GPU = 4
_WORKER_BYTES = 2**30  # Python, torch and a small network's step


@dataclass(frozen=True)
class LaunchOptions:
    """Where and how to run. None of these options enters a run's key."""

    at_once: int | None = None  # concurrent runs; None fills the machine
    device: str = "auto"
    capture: bool = True
    compile: bool = False

    def workers(self, jobs: list[Job]) -> tuple[list[Hardware], int]:
        """The hardware of each worker process, and the number of concurrent runs in each."""
        devices = find_devices(self.device)
        if devices[0].type == "cuda":
            at_once = min(self.at_once or RUNS_PER_GPU * len(devices), len(jobs))
            devices = devices[:at_once]
        else:
            at_once = min(self.at_once or _cpu_workers(jobs), len(jobs))
            devices *= at_once
        hardware = [Hardware(device, self.capture, self.compile) for device in devices]
        return hardware, ceil(at_once / len(devices))


def launch(
    jobs: list[Job],
    images: Path,
    options: LaunchOptions = LaunchOptions(),
    on_finish: Callable[[], object] | None = None,
) -> None:
    """Runs the unfinished jobs in parallel. A lone job runs in this process.

    Given `on_finish`, it calls that as each job ends, and starts the jobs in their given order.
    """
    if not (jobs := missing(jobs)):
        return
    workers, width = options.workers(jobs)
    in_order = on_finish or len(workers) * width == 1
    jobs = jobs if in_order else longest_first(jobs)
    # A device-side error ends its process, so several runs need a worker even on one GPU.
    if len(workers) > 1 or (workers[0].cuda and len(jobs) > 1):
        events = work_in_pool(jobs, images, workers, width)
    else:
        events = work(JobQueue(jobs), images, workers[0], width)
    try:
        with closing(events):
            show_progress(events, len(jobs), on_finish)
    except KeyboardInterrupt:
        print("Stopped. The same command resumes from the last checkpoint.", file=sys.stderr)
        raise


def missing(jobs: list[Job]) -> list[Job]:
    """The jobs that are not finished. Jobs that share a folder are one run."""
    distinct = {job.folder: job for job in reversed(jobs) if not job.folder.finished}
    return [job for job in jobs if distinct.get(job.folder) is job]


def longest_first(jobs: list[Job]) -> list[Job]:
    """Sorts by the pixels that a run trains on, so that no long one starts near the end."""

    def pixels(spec: RunSpec) -> float:
        images = spec.data.train_images * sum(spec.task_sizes) / len(spec.data.classes)
        return (1 if spec.frozen else spec.settings["epochs"]) * images * spec.data.size**2

    return sorted(jobs, key=lambda job: -pixels(job.spec))


def fetch_backbones(jobs: list[Job]) -> None:
    """Downloads and tries the weights that missing runs need, before any run starts."""
    specs = [job.spec for job in missing(jobs)]
    for info, size in {str(s.backbone): (s.backbone, s.data.size) for s in specs}.values():
        if info and info.name in PINNED and info.size == PINNED[info.name].size:  # known to fit
            BackboneSource(info).locate()
        elif info:
            with torch.random.fork_rng(devices=[]):
                BackboneSource(info).build(size)


def estimate(jobs: list[Job], options: LaunchOptions) -> list[str]:
    """A line for each missing run, and the total last."""
    from cilrepro.launch.cost import describe_costs

    if not (jobs := missing(jobs)):
        return ["No run is missing."]
    return describe_costs(jobs, options.workers(jobs)[0])


def warn_without_gpu(
    profile: str, jobs: list[Job], options: LaunchOptions = LaunchOptions()
) -> None:
    trains = profile == "paper" and any(not job.spec.frozen for job in missing(jobs))
    if trains and find_device(options.device).type != "cuda":
        print(
            "The paper profile is meant for GPUs, and one run can take days on a CPU. The laptop "
            "profile is sized for one. In a project, `cilrepro launch --dry-run` gives the hours.",
            flush=True,
        )


def _cpu_workers(jobs: list[Job]) -> int:
    """As many as the cores and the free memory allow."""
    # A frozen run takes all cores, but must not make the runs that train wait in line.
    training = [job for job in jobs if not job.spec.frozen] or jobs
    threads = max(job.spec.settings["threads"] or default_threads() for job in training)
    # A run holds its images twice while it cuts them into tasks.
    memory = _WORKER_BYTES + 2 * max(image_bytes(job.spec) for job in jobs)
    return max(1, min(cores() // threads, free_memory() // memory))


def image_bytes(spec: RunSpec) -> int:
    """The size of a run's images in memory. A memory-mapped set stays on disk."""
    sets = [data for data in (spec.data, spec.auxiliary) if data and not data.mapped]
    return sum((data.train_images + data.test_images) * data.size**2 * 3 for data in sets)
