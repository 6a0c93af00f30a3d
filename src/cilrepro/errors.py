"""Errors that are shown as a message, with no traceback."""

import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class UserError(Exception):
    """A mistake in what the user asked for. The message names the cause and the fix. Exit 2."""


class TooLarge(UserError):
    """What was asked for does not fit this machine."""


class Failed(Exception):
    """The request was valid, but the work failed. Exit 1."""


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a mistyped name, with the nearest known one."""
    names = sorted(known)
    return f"Unknown {kind} '{name}'.{nearest(name, names)}\nChoose from: {first_few(names, 40)}."


def nearest(name: object, known: Iterable[str]) -> str:
    """A "Did you mean" hint with the closest of `known`, or "" if none is close."""
    by_casefold = {each.casefold(): each for each in known}
    near = get_close_matches(str(name).casefold(), by_casefold, n=1)
    return f" Did you mean '{by_casefold[near[0]]}'?" if near else ""


def first_few(names: Sequence[str], most: int = 10) -> str:
    """The first `most` names, joined by commas, and a count of the rest."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(count: int, noun: str) -> str:
    """A number with its noun, as in "1 run" and "2 classes"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def describe_exception(error: BaseException, file: str) -> str:
    """An exception's type and message, with the innermost traceback line that is in `file`."""
    stack = traceback.extract_tb(error.__traceback__)
    own = Path(file).expanduser().resolve()
    frames = [frame for frame in stack if Path(frame.filename).resolve() == own]
    where = f"\n{file}, line {frames[-1].lineno}: {frames[-1].line}" if frames else ""
    return f"{type(error).__name__}: {error}{where}"


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Wraps a program: prints an expected error's message, and exits with its status."""
    try:
        yield
    except (UserError, Failed, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(1 if isinstance(error, Failed) else 2)
