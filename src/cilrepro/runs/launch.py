"""Spreads runs over this machine's cores or GPUs."""

from math import ceil
from pathlib import Path

import torch

from cilrepro.runs.display import follow
from cilrepro.runs.folder import Job
from cilrepro.runs.jobs import Board, work, work_in_pool
from cilrepro.training.hardware import Hardware, cores, find_device

RUNS_PER_GPU = 4


def launch(
    jobs: list[Job],
    images: Path,
    at_once: int | None = None,
    device: str = "auto",
    capture: bool = False,
    compile: bool = False,
) -> None:
    """Does the jobs that are not finished. Jobs that share a folder are one run."""
    devices = [find_device(device)]
    distinct = {job.folder: job for job in reversed(jobs) if not job.folder.finished}
    missing = [job for job in jobs if distinct.get(job.folder) is job]
    if not missing:
        return
    if devices[0].type == "cuda":
        if device == "auto":
            devices = [torch.device("cuda", index) for index in range(torch.cuda.device_count())]
        at_once = min(at_once or RUNS_PER_GPU * len(devices), len(missing))
        devices = devices[:at_once]
    else:
        threads = max(job.spec.settings["threads"] or cores() for job in missing)
        at_once = min(at_once or max(1, cores() // threads), len(missing))
        devices *= at_once
    workers = [Hardware(each, capture, compile) for each in devices]
    width = ceil(at_once / len(workers))
    if len(workers) == 1:
        follow(work(Board(missing), images, workers[0], width), len(missing))
    else:
        follow(work_in_pool(Board(missing), images, workers, width), len(missing))
