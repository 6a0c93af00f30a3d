"""Decodes a `FileSet` in a thread pool, with a bounded prefetch queue."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.markup import escape
from rich.progress import track

from cilrepro.datasets.file_set import Entry, FileSet
from cilrepro.datasets.image_files import fitted
from cilrepro.datasets.summary import quote_few
from cilrepro.errors import UserError, counted

THREADS = min(os.cpu_count() or 1, 16)  # Pillow decodes and scales without the GIL
MAX_NAMED = 10  # damaged images in one message
_BATCH_BYTES = 2**17  # small images are batched, or the pool's overhead would dominate
_SKIP = "To go on without such images, add --skip-unreadable, or a benchmark's skip_unreadable."

Batch = list[partial[np.ndarray]]


def decoded(name: str, files: FileSet) -> Generator[np.ndarray, None, None]:
    """Yields the training images, then the test images. One error lists the damaged ones."""
    problems: list[str] = []
    for result in _with_progress(name, files):
        if isinstance(result, str):
            problems.append(result)
        elif not problems:
            yield result
        if len(problems) == MAX_NAMED:
            break
    if problems:
        causes, _, fixes = zip(*(problem.partition("\n") for problem in problems), strict=True)
        more = ["There may be more."] if len(problems) == MAX_NAMED else []
        raise UserError("\n".join([*causes, *more, *sorted(set(fixes) - {""}), _SKIP]))


def unreadable(name: str, files: FileSet) -> set[Entry]:
    results = zip(files.train + files.test, _with_progress(name, files), strict=True)
    return {entry for entry, result in results if isinstance(result, str)}


def without(failed: set[Entry], files: FileSet) -> FileSet:
    """Drops unreadable images, and lists them in the notes. No other image changes its split."""
    kept, notes = [], list(files.notes)
    for split, entries in (("training", files.train), ("test", files.test)):
        kept.append([entry for entry in entries if entry not in failed])
        if names := [f"'{entry.name}'" for entry in entries if entry in failed]:
            count = counted(len(names), f"unreadable {split} image")
            notes.append(f"Skipped {count}: {', '.join(names)}.")
        if lost := {e.label for e in entries} - {e.label for e in kept[-1]}:
            raise UserError(
                f"{notes[-1]}\nThat leaves no {split} image of "
                f"{quote_few([files.classes[n] for n in lost])}. Replace or remove those files."
            )
    return replace(files, train=kept[0], test=kept[1], notes=notes)


def _with_progress(name: str, files: FileSet) -> Iterable[np.ndarray | str]:
    console, count = Console(stderr=True), len(files.train) + len(files.test)
    results, hidden = _results(files), not console.is_terminal
    return track(results, escape(name), count, console=console, transient=True, disable=hidden)


def _results(files: FileSet) -> Iterator[np.ndarray | str]:
    pending: deque[Future[list[np.ndarray | str]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for batch in _batches(files):
            pending.append(pool.submit(_decode_batch, batch))
            if len(pending) > 4 * THREADS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _batches(files: FileSet) -> Iterator[Batch]:
    batch: Batch = []
    batch_bytes = 0
    for entries, side in ((files.train, files.short_side), (files.test, files.size)):
        for entry, source in zip(entries, files.fetch(entries), strict=True):
            batch.append(
                partial(fitted, source, entry.where, files.short_side, side, files.scaling)
            )
            batch_bytes += 3 * side**2
            batch_bytes += source.stat().st_size if isinstance(source, Path) else len(source)
            if batch_bytes > _BATCH_BYTES:
                yield batch
                batch, batch_bytes = [], 0
    yield batch


def _decode_batch(batch: Batch) -> list[np.ndarray | str]:
    """Each decoded image, or its error message."""
    results: list[np.ndarray | str] = []
    for read in batch:
        try:
            results.append(read())
        except UserError as error:
            results.append(str(error))
    return results
