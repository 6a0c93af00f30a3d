"""Does a list of runs, in this process or in a pool of workers. One failure stops no other."""

import multiprocessing
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.queues import Queue
from pathlib import Path
from queue import Empty
from time import monotonic, sleep

from filelock import FileLock, Timeout

from cilrepro.errors import Failed, UserError, blame
from cilrepro.runs.execute import execute
from cilrepro.runs.folder import FAILURE, Job
from cilrepro.training.hardware import Hardware
from cilrepro.training.lanes import interleave
from cilrepro.training.runner import Progress

_INTERVAL = 0.25  # seconds between a job's reports, and between tries at a busy one
_PROCESSES = multiprocessing.get_context("spawn")  # CUDA does not survive a fork


@dataclass(frozen=True)
class Event:
    """News of a job: its progress, its end, or neither while it waits for another run."""

    label: str
    progress: Progress | None = None
    ended: bool = False
    error: str | None = None


class Board:
    """The jobs, and which of them are taken. All workers see the same marks."""

    def __init__(self, jobs: list[Job]) -> None:
        self.jobs, self._taken = jobs, _PROCESSES.Array("b", len(jobs))

    def take(self, index: int) -> bool:
        with self._taken.get_lock():
            free, self._taken[index] = not self._taken[index], True
        return free

    def give_back(self, index: int) -> None:
        self._taken[index] = False

    def any_free(self) -> bool:
        return not all(self._taken[:])


def work(board: Board, images: Path, hardware: Hardware, width: int = 1) -> Iterator[Event]:
    """Does jobs in this process, `width` at a time on a GPU, until none is free."""
    blocked: dict[int, str] = {}  # the lock that each job was last found waiting for
    lanes = (_lane(board, blocked, images, hardware, width) for _ in range(width))
    return filter(None, interleave(lanes, hardware.device, width))


def _lane(
    board: Board, blocked: dict[int, str], images: Path, hardware: Hardware, width: int
) -> Iterator[Event | None]:
    """Passes over a job whose run or first task is being done elsewhere, and comes back to it."""
    while board.any_free():
        for index, job in enumerate(board.jobs):
            if not board.take(index):
                continue
            try:
                if index in blocked:  # cheaper than loading the images to find out
                    with FileLock(blocked[index], timeout=0):
                        del blocked[index]
                yield from _attempt(job, images, hardware, width)
                break
            except Timeout as busy:
                board.give_back(index)
                blocked[index] = busy.lock_file
        else:
            yield from (Event(board.jobs[index].label) for index in list(blocked))
            retry = monotonic() + _INTERVAL
            while monotonic() < retry:
                sleep(_INTERVAL if width == 1 else 0)  # other runs may need this thread
                yield None


def _attempt(job: Job, images: Path, hardware: Hardware, width: int) -> Iterator[Event | None]:
    reported, error, progress = 0.0, None, None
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
        error = str(failure) if explained else blame(failure, job.spec.method)
        if isinstance(failure, AttributeError) and failure.name == "terms":
            error += '\nA loss must return Loss({"name": tensor}).'
        with suppress(OSError):
            log = job.folder.path / FAILURE
            log.write_text(f"{job.label}\n{progress}\n{traceback.format_exc()}", encoding="utf-8")
            error += f"\nLog: {log}"
    yield Event(job.label, ended=True, error=error)


def work_in_pool(
    board: Board, images: Path, workers: list[Hardware], width: int
) -> Iterator[Event]:
    """Does the jobs in one long-lived process for each entry of `workers`."""
    events: Queue[Event] = _PROCESSES.Queue()
    processes = [
        _PROCESSES.Process(target=_serve, args=(board, events, images, each, width), daemon=True)
        for each in workers
    ]
    for process in processes:
        process.start()
    unfinished = {job.label for job in board.jobs}
    while unfinished:
        alive = any(process.is_alive() for process in processes)
        try:
            event = events.get(timeout=1)
        except Empty:
            if alive:
                continue
            event = Event(min(unfinished), ended=True, error="Its worker died. Out of memory?")
        if event.ended:
            unfinished.discard(event.label)
        yield event
    for process in processes:
        process.join()


def _serve(
    board: Board, events: "Queue[Event]", images: Path, hardware: Hardware, width: int
) -> None:
    parent = multiprocessing.parent_process()
    with suppress(KeyboardInterrupt):
        for event in work(board, images, hardware, width):
            if parent and not parent.is_alive():
                events.cancel_join_thread()
                return
            events.put(event)
