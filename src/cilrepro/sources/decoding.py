"""Decodes a listed set in threads, a little ahead of whoever takes the images."""

import os
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.markup import escape
from rich.progress import track

from cilrepro.errors import UserError
from cilrepro.sources.listed import FileSet
from cilrepro.sources.pictures import fitted

THREADS = min(os.cpu_count() or 1, 16)  # Pillow decodes and scales without the GIL
MAX_NAMED = 10  # damaged images in one message
_BATCH_BYTES = 2**17  # small images go to a thread together, or handing them over costs most

Batch = list[partial[np.ndarray]]


def decoded(name: str, files: FileSet) -> Generator[np.ndarray, None, None]:
    """The training images and then the test images. Damaged ones are named together."""
    problems: list[str] = []
    console, count = Console(stderr=True), len(files.train) + len(files.test)
    hidden = not console.is_terminal
    with ThreadPoolExecutor(THREADS) as pool:
        results = _results(files, pool)
        for result in track(
            results, escape(name), count, console=console, transient=True, disable=hidden
        ):
            if isinstance(result, str):
                problems.append(result)
            elif not problems:
                yield result
            if len(problems) == MAX_NAMED:
                break
    if problems:
        causes, _, fixes = zip(*(problem.partition("\n") for problem in problems), strict=True)
        more = ["There may be more."] if len(problems) == MAX_NAMED else []
        raise UserError("\n".join([*causes, *more, *sorted(set(fixes) - {""})]))


def _results(files: FileSet, pool: ThreadPoolExecutor) -> Iterator[np.ndarray | str]:
    ahead: deque[Future[list[np.ndarray | str]]] = deque()
    for batch in _batches(files):
        ahead.append(pool.submit(_attempt, batch))
        if len(ahead) > 4 * THREADS:
            yield from ahead.popleft().result()
    while ahead:
        yield from ahead.popleft().result()


def _batches(files: FileSet) -> Iterator[Batch]:
    batch: Batch = []
    weight = 0
    for entries, side in ((files.train, files.short_side), (files.test, files.size)):
        for entry, source in zip(entries, files.fetch(entries), strict=True):
            batch.append(partial(fitted, source, entry.where, files.short_side, side))
            weight += 3 * side**2
            weight += source.stat().st_size if isinstance(source, Path) else len(source)
            if weight > _BATCH_BYTES:
                yield batch
                batch, weight = [], 0
    yield batch


def _attempt(batch: Batch) -> list[np.ndarray | str]:
    """Each image, or what is wrong with it."""
    results: list[np.ndarray | str] = []
    for read in batch:
        try:
            results.append(read())
        except UserError as error:
            results.append(str(error))
    return results
