"""A pool of worker processes that share a job queue. A worker that dies is replaced.

`concurrent.futures` would not do. There one dead process fails every task, a task reports no
progress, and a process cannot take a second task while its first still runs on the GPU.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import torch

from cilrepro.launch.worker import Event, GpuFailed, JobQueue, work
from cilrepro.store.job import Job
from cilrepro.training.hardware import Hardware

_DIED = "Its worker died. Out of memory?"


@dataclass
class _Worker:
    process: BaseProcess
    hardware: Hardware
    failure: str = _DIED


def work_in_pool(
    jobs: list[Job], images: Path, workers: list[Hardware], width: int
) -> Generator[Event, None, None]:
    """Runs the jobs in one long-lived process per entry of `workers`, `width` at a time in each.

    When a process dies, there is no telling which of its runs was the cause. So each is retried
    alone at the end, and fails only if it kills a process again.
    """
    queue, running = JobQueue(jobs), dict[Connection, _Worker]()
    waiting, suspects, failure = {job.label for job in jobs}, list[Job](), _DIED

    def start(hardware: Hardware) -> None:
        context: Any = multiprocessing.get_context("fork" if _can_fork(jobs) else "spawn")
        reader, writer = context.Pipe(duplex=False)
        arguments = (queue, writer, images, hardware, width)
        (process := context.Process(target=_serve, args=arguments, daemon=True)).start()
        writer.close()  # or the pipe would outlive the worker
        running[reader] = _Worker(process, hardware)

    try:
        for hardware in workers[: len(jobs)]:
            start(hardware)
        while running:
            for pipe, message in _messages(running):
                if isinstance(message, Event):
                    waiting -= {message.label} if message.ended else set()
                    yield message
                    continue
                if isinstance(message, GpuFailed):
                    running[pipe].failure = failure = str(message)
                    continue
                dead = running.pop(pipe)
                pipe.close()
                dead.process.join()
                held = [job for job in queue.taken_by(dead.process.pid) if job.label in waiting]
                for job in held:
                    waiting.remove(job.label)
                    if width == 1:
                        yield Event(job.label, ended=True, error=dead.failure)
                    else:
                        suspects.append(job)
                        cause = dead.failure.partition("\n")[0]
                        yield Event(job.label, notice=f"will resume alone, after: {cause}")
                # One that died before it took a job is not replaced: the next would do the same.
                if held and queue.any_free():
                    start(dead.hardware)
    finally:
        for worker in running.values():
            worker.process.terminate()
            worker.process.join()
    for label in sorted(waiting):
        yield Event(label, ended=True, error=failure)
    if suspects:
        yield from work_in_pool(suspects, images, workers, 1)


def _can_fork(jobs: list[Job]) -> bool:
    """A forked worker starts at once, where a spawned one imports torch for seconds.

    But CUDA, other threads' locks and OpenMP's threads do not survive a fork.
    """
    alone = threading.active_count() == 1 and not torch.cuda.device_count()
    return sys.platform == "linux" and alone and all(j.spec.settings["threads"] == 1 for j in jobs)


def _messages(
    running: dict[Connection, _Worker],
) -> Generator[tuple[Connection, Event | GpuFailed | None], None, None]:
    """Waits for the workers' messages. Yields None for a worker that has exited."""
    pipes = list(running)
    ready = wait(pipes, timeout=1)
    for pipe in pipes:
        # A dead worker's children, such as a compiler, can hold its pipe open.
        if pipe not in ready and running[pipe].process.is_alive():
            continue
        try:
            message = pipe.recv() if pipe.poll() else None
        except (EOFError, OSError):
            message = None
        yield pipe, message


def _serve(queue: JobQueue, pipe: Connection, images: Path, hardware: Hardware, width: int) -> None:
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__  # a fork inherits the progress bar's
    # The worker sees its own GPU alone, so that it opens a context on no other.
    visible, own = os.environ.get("CUDA_VISIBLE_DEVICES"), ""
    if hardware.cuda:
        index = hardware.device.index
        own = visible.split(",")[index] if visible else str(index)
        hardware = replace(hardware, device=torch.device("cuda", 0))
    os.environ["CUDA_VISIBLE_DEVICES"] = own
    launcher = os.getppid()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            for event in work(queue, images, hardware, width):
                if os.getppid() != launcher:  # it was killed, and a fork holds both ends of a pipe
                    return
                pipe.send(event)
        except GpuFailed as failure:
            pipe.send(failure)
            os._exit(1)  # every clean-up would call the broken device
