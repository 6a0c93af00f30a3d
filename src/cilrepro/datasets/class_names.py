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
