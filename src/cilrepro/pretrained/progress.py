"""Tells the user how far the extraction of features has got."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from time import monotonic

_INTERVAL = 30.0  # seconds between two lines of a log
# A launcher on a terminal sets it, to draw a bar from a title, the images done and their total.
BAR: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("bar", default=None)


class ExtractionProgress:
    """Calls the launcher's bar, or else prints a line now and then."""

    def __init__(self) -> None:
        self._since, self._computed = monotonic(), 0

    def show(self, title: str, done: int, total: int, computed: int) -> None:
        """`computed` images were not in the cache, of those done since the last call."""
        self._computed += computed
        if bar := BAR.get():
            bar(title, done, total)
        elif computed and (seconds := monotonic() - self._since) > _INTERVAL:
            pace = f"{self._computed / seconds:.1f} a second"
            print(f"{title}: {done:,} of {total:,}, {pace}", file=sys.stderr, flush=True)
            self._since, self._computed = monotonic(), 0
