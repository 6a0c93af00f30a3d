"""Errors that are shown as a message, with no traceback."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches


class UserError(Exception):
    """A mistake in what the user asked for. The message names the cause and the fix. Exit 2."""


class Failed(Exception):
    """Work that was rightly asked for did not succeed. Exit 1."""


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a mistyped name, with the nearest known one."""
    names = sorted(known)
    near = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean '{near[0]}'?" if near else ""
    return f"Unknown {kind} '{name}'.{hint}\nChoose from: {some(names, 40)}."


def some(names: Sequence[str], most: int = 10) -> str:
    """A list that is short enough for a message."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


@contextmanager
def messages() -> Iterator[None]:
    """Wraps a program, and turns these errors into their message and exit status."""
    try:
        yield
    except (UserError, Failed, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(1 if isinstance(error, Failed) else 2)
