"""Keeps two spellings of one name from becoming two classes."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from cilrepro.errors import UserError

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def class_name(text: str) -> str:
    """In composed Unicode, without invisible marks, and with single plain spaces between words."""
    return " ".join(_INVISIBLE.sub("", normalize("NFC", text)).split()) or text


def check_spellings(names: Iterable[str]) -> None:
    """Refuses names that differ only in case. Single letters may, as in handwriting."""
    first: dict[str, str] = {}
    for name in names:
        if len(name) > 1 and (other := first.setdefault(name.casefold(), name)) != name:
            raise UserError(
                f"The classes '{other}' and '{name}' differ only in case.\n"
                f"If they are one class, write '{other}' for both. If not, rename '{name}'."
            )


def names_in_run(
    offered: list[str], known: list[str], renamed: list[tuple[str, str]]
) -> dict[str, str]:
    """For each class of a set, the name under which a run knows it, or else its own.

    A set may still have a class's earlier name, unless it has the present one too.
    """
    names = {class_name(name): name for name in known} | {name: name for name in known}
    for old, new in reversed(renamed):
        if old not in names and (present := names.get(new, new)) not in offered:
            names[old] = present
    others = {name.casefold(): name for name in names if name not in offered}
    for name in offered:
        if name not in names and name.casefold() in others:
            check_spellings([others[name.casefold()], name])
    return {name: names.get(name, name) for name in offered}
