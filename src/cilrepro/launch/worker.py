"""A worker: runs a queue's jobs in this process. Only a GPU failure stops the other jobs."""

import multiprocessing
import os
import traceback
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, sleep

import torch
from filelock import FileLock, Timeout

from cilrepro.errors import Failed, TooLarge, UserError, describe_exception
from cilrepro.launch.execute import execute
from cilrepro.store.folder import FAILURE
from cilrepro.store.job import Job
from cilrepro.training.cuda_streams import interleave
from cilrepro.training.hardware import Hardware
from cilrepro.training.runner import Progress

_INTERVAL = 0.25  # seconds between a job's progress events, and between retries of a locked job


class GpuFailed(Failed):
    """A device-side or out-of-memory error, after which no run can continue in this process."""


@dataclass(frozen=True)
class Event:
    """A job's progress, its end or a notice. With none of them, the job is waiting for a lock."""

    label: str
    progress: Progress | None = None
    ended: bool = False
    error: str | None = None
    notice: str | None = None
    mistake: bool = False  # whether the run was refused as too large


class JobQueue:
    """The jobs, and in shared memory the id of the process that has taken each."""

    def __init__(self, jobs: list[Job]) -> None:
        # Unlike the default context's, this lock reaches both forked and spawned processes.
        self.jobs, self._owners = jobs, multiprocessing.get_context("spawn").Array("q", len(jobs))

    def take(self, index: int) -> bool:
        with self._owners.get_lock():
            if free := not self._owners[index]:
                self._owners[index] = os.getpid()
        return free

    def give_back(self, index: int) -> None:
        self._owners[index] = 0

    def any_free(self) -> bool:
        return not all(self._owners[:])

    def taken_by(self, pid: int | None) -> list[Job]:
        return [job for job, owner in zip(self.jobs, self._owners[:], strict=True) if owner == pid]


def work(
    queue: JobQueue, images: Path, hardware: Hardware, width: int = 1
) -> Generator[Event, None, None]:
    """Runs jobs in this process, `width` at a time on a GPU, until none is free."""
    blocked: dict[int, str] = {}  # the lock that each job was last found waiting for
    loops = (_job_loop(queue, blocked, images, hardware, width) for _ in range(width))
    try:
        yield from filter(None, interleave(loops, hardware.device, width))
    except RuntimeError as failure:  # a device-side error can surface at any later call
        if not hardware.cuda:
            raise
        raise GpuFailed(f"{type(failure).__name__}: {failure}") from failure


def _job_loop(
    queue: JobQueue, blocked: dict[int, str], images: Path, hardware: Hardware, width: int
) -> Iterator[Event | None]:
    """Runs one job after another. One whose run or first task is locked is retried later."""
    while queue.any_free():
        for index, job in enumerate(queue.jobs):
            if not queue.take(index):
                continue
            try:
                if index in blocked:  # cheaper than loading the images to find out
                    with FileLock(blocked[index], timeout=0):
                        del blocked[index]
                yield from _attempt(job, images, hardware, width)
                break
            except Timeout as busy:
                queue.give_back(index)
                blocked[index] = busy.lock_file
        else:
            yield from (Event(queue.jobs[index].label) for index in list(blocked))
            retry = monotonic() + _INTERVAL
            while monotonic() < retry:
                sleep(_INTERVAL if width == 1 else 0)  # other runs may need this thread
                yield None


def _attempt(job: Job, images: Path, hardware: Hardware, width: int) -> Iterator[Event | None]:
    reported, error, progress, mistake = 0.0, None, None, False
    try:
        for progress in execute(job, images, hardware, width):
            if monotonic() - reported < _INTERVAL:
                yield None
            else:
                reported = monotonic()
                yield Event(job.label, progress)
    except Timeout:
        raise
    except OSError as failure:
        error = (
            f"{failure}\nOnce {job.folder.path} can be written, the same command resumes the run."
        )
    except Exception as failure:
        explained = isinstance(failure, Failed | UserError)
        mistake = isinstance(failure, TooLarge)
        error = str(failure) if explained else describe_exception(failure, job.spec.method)
        if isinstance(failure, AttributeError) and failure.name == "terms":
            error += '\nA loss must return Loss({"name": tensor}).'
        error += _log(job, f"{progress}\n{traceback.format_exc()}")
        if hardware.cuda and _breaks_the_gpu(failure):
            raise GpuFailed(error) from failure
    yield Event(job.label, ended=True, error=error, mistake=mistake)


def _breaks_the_gpu(failure: Exception) -> bool:
    """Whether a failure concerns the whole process: its other runs may cause it or be hit by it."""
    if isinstance(failure, torch.AcceleratorError | torch.OutOfMemoryError):
        return True
    try:
        torch.cuda.synchronize()  # cuDNN and cuBLAS report a broken context in errors of their own
    except RuntimeError:
        return True
    return False


def _log(job: Job, details: str) -> str:
    """Writes failure.log if it can, and returns the line that names it."""
    log = job.folder.path / FAILURE
    try:
        log.write_text(f"{job.label}\n{details}", encoding="utf-8")
    except OSError:
        return ""
    return f"\nLog: {log}"
