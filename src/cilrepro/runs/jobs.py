"""Does a list of runs, in this process or in a pool of workers. One failure stops no other."""

import multiprocessing
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.queues import Queue
from pathlib import Path
from queue import Empty
from time import monotonic, sleep

from filelock import Timeout

from cilrepro.errors import Failed, UserError
from cilrepro.runs.execute import execute
from cilrepro.runs.folder import Job
from cilrepro.training.hardware import Hardware
from cilrepro.training.lanes import interleave
from cilrepro.training.runner import Progress

_REPORT_INTERVAL = 0.25  # seconds


@dataclass(frozen=True)
class Event:
    """News of a job: its progress, its end, or neither while another process has it."""

    label: str
    progress: Progress | None = None
    ended: bool = False
    error: str | None = None


def work(jobs: Iterable[Job], images: Path, hardware: Hardware, width: int = 1) -> Iterator[Event]:
    """Does the jobs in this process, `width` at a time on a GPU."""
    attempts = (_attempt(job, images, hardware, width) for job in jobs)
    return filter(None, interleave(attempts, hardware.device, width))


def _attempt(job: Job, images: Path, hardware: Hardware, width: int) -> Iterator[Event | None]:
    reported, error = 0.0, None
    while True:
        try:
            for progress in execute(job.spec, job.folder, images, hardware, width):
                if monotonic() - reported < _REPORT_INTERVAL:
                    yield None
                else:
                    reported = monotonic()
                    yield Event(job.label, progress)
        except Timeout:
            yield Event(job.label)
            retry = monotonic() + _REPORT_INTERVAL
            while monotonic() < retry:
                sleep(_REPORT_INTERVAL if width == 1 else 0)  # other runs may need this thread
                yield None
            continue
        except (Failed, UserError, OSError) as failure:
            error = str(failure)
        except Exception:
            error = traceback.format_exc()
        yield Event(job.label, ended=True, error=error)
        return


def work_in_pool(
    jobs: list[Job], images: Path, workers: list[Hardware], width: int
) -> Iterator[Event]:
    """Does the jobs in one long-lived process for each entry of `workers`."""
    context = multiprocessing.get_context("spawn")  # CUDA does not survive a fork
    waiting: Queue[Job | None] = context.Queue()
    events: Queue[Event] = context.Queue()
    for job in (*jobs, *[None] * len(workers)):
        waiting.put(job)
    waiting.cancel_join_thread()
    processes = [
        context.Process(target=_serve, args=(waiting, events, images, hardware, width), daemon=True)
        for hardware in workers
    ]
    for process in processes:
        process.start()
    unfinished = {job.label for job in jobs}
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
    waiting: "Queue[Job | None]",
    events: "Queue[Event]",
    images: Path,
    hardware: Hardware,
    width: int,
) -> None:
    parent = multiprocessing.parent_process()
    with suppress(KeyboardInterrupt):
        for event in work(iter(waiting.get, None), images, hardware, width):
            if parent and not parent.is_alive():
                events.cancel_join_thread()
                return
            events.put(event)
