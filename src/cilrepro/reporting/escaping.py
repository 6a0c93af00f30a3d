"""Keeps a user's words text, in each format that the report writes."""

import re
import unicodedata
from collections.abc import Container, Iterable
from pathlib import Path

import pandas as pd

from cilrepro.files import digest

_GREEK = "alpha beta gamma delta epsilon eta theta lambda mu pi rho sigma tau phi omega"
_LETTERS = "ss ae AE oe OE o O l L"
_LATEX = {char: f"\\{char}" for char in "&%$#_{}"}
_LATEX |= {c: f"$\\{name}$" for c, name in zip("αβγδεηθλμπρστφω", _GREEK.split(), strict=True)}
_LATEX |= {c: f"\\{name}{{}}" for c, name in zip("ßæÆœŒøØłŁ", _LETTERS.split(), strict=True)}
_LATEX |= {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line's end, [ and * would be read as options of \\
    "*": "{*}",
    "`": "{`}",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "§": r"$^\mathsection$",
    "¶": r"$^\mathparagraph$",
    "−": "$-$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdc", strict=True))
_LONGEST_STEM = 40


def one_line(text: str) -> str:
    """Without line breaks, or the codes that steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", unicodedata.normalize("NFC", text))


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&$~#])", r"\\\1", one_line(text))


def latex(text: str) -> str:
    """Pure ASCII, which any engine sets with no font package."""
    return "".join(map(_latex_char, one_line(text)))


def _latex_char(char: str) -> str:
    if char in _LATEX or char.isascii():
        return _LATEX.get(char, char)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return rf"{{{_code_point(char)}}}\hspace{{0pt}}"


def drawable(text: str, glyphs: Container[int]) -> str:
    """For a font that has only these `glyphs`."""
    return "".join(char if ord(char) in glyphs else _code_point(char) for char in one_line(text))


def _code_point(char: str) -> str:
    """Stands for a character that cannot be set."""
    return f"[U+{ord(char):04X}]"


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A distinct part of a file name for each name, also on a disk that ignores case."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^\w+-]", "_", name)[:_LONGEST_STEM]
        if re.fullmatch(r"[\w+-]+(\.[\w+-]+)*", name) and len(name) <= _LONGEST_STEM:
            stem = name
        taken = stem.casefold() in map(str.casefold, stems.values())
        stems[name] = stem if stem == name and not taken else f"{stem}-{digest(name)[:6]}"
    return stems


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """An apostrophe keeps a spreadsheet from running a title as a formula."""

    def inert(value: object) -> object:
        formula = isinstance(value, str) and re.match(r"[\t\r]|\s*[=+@-]", value)
        return f"'{value}" if formula else value

    table.round(4).map(inert).to_csv(path, index=False)
