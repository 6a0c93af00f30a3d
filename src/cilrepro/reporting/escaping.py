r"""Escapes user-supplied text for Markdown, LaTeX, figures, file names and CSV.

All of it stays text, except what the user marks as maths with \( and \).
"""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from functools import cache
from pathlib import Path
from textwrap import fill

import pandas as pd
from pylatexenc import latex2text, latexencode
from tabulate import tabulate

from cilrepro.errors import UserError
from cilrepro.files import digest, write_atomic

# pylatexenc also has macros that need other packages or font encodings. Plain pdflatex can set
# ASCII, most Latin and Greek letters, dashes, quotation marks and a few signs.
_PLAIN_LATEX = re.compile("[ -~À-ž\u0391-\u03c9\u2013\u2014\u2018\u2019“”−±≤≥]")
_NOT_PLAIN_LATEX = "ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų÷ΰ"
_LATEX_OVERRIDES = {
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, [ and * would be read as options of the \\ before it
    "*": "{*}",
    "`": "{`}",
    "×": r"$\times$",
    "−": "$-$",
    "◊": r"$^\diamond$",
    "§": r"$^\mathsection$",  # footnote marks are raised
    "¶": r"$^\mathparagraph$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
}
_LONGEST_STEM = 40
_MATHS = re.compile(r"\\\((.+?)\\\)")
_NOT_MATHS = re.compile(r"[^ -~]|(?<!\\)[%#&]|\$|\^\^|\\\\")


def one_line(text: str) -> str:
    """Replaces line breaks and terminal control characters with spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", unicodedata.normalize("NFC", text))


def _parts(text: str) -> list[tuple[bool, str]]:
    """The text in pieces, each with whether it is maths."""
    parts = _MATHS.split(one_line(text))
    return [(True, _checked(part)) if at % 2 else (False, part) for at, part in enumerate(parts)]


@cache
def _checked(maths: str) -> str:
    """matplotlib's parser knows symbols and no other command, so it lets only those through."""
    from matplotlib.mathtext import MathTextParser  # slow to import

    try:
        if not _NOT_MATHS.search(maths):
            MathTextParser("path").parse(f"${maths}$")
            return maths
    except ValueError:
        pass
    raise UserError(
        f"A title has \\({maths}\\), which cannot be set as maths. Use ASCII and LaTeX's symbols, "
        r"as in \(\lambda_1 = 0.5\), or drop the \( and \)."
    )


def plain(text: str) -> str:
    """Writes maths in Unicode, for the formats that cannot set it."""
    return "".join(_unicode(part) if maths else part for maths, part in _parts(text))


@cache
def _unicode(maths: str) -> str:
    return latex2text.LatexNodes2Text(strict_latex_spaces=True).latex_to_text(maths)


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&$~#])", r"\\\1", plain(text))


def markdown_table(rows: Iterable[Iterable[str]], aligns: Sequence[str] | None = None) -> str:
    """A pipe table whose first row is the header. Columns are padded only if `aligns` is given."""
    cells = [list(map(markdown, row)) for row in rows]
    table = tabulate(
        cells, "firstrow", "pipe", disable_numparse=True, stralign=None, colalign=aligns
    )
    return f"{table}\n"


def latex(text: str) -> str:
    """ASCII LaTeX that needs no package. A character that cannot be set becomes its code point."""
    return "".join(
        f"${part}$" if maths else "".join(map(_latex_char, part)) for maths, part in _parts(text)
    )


def latex_label(name: str) -> str:
    """A name that `\\label` takes. Different names stay different."""
    safe = re.sub(r"[^A-Za-z0-9+.-]", "-", name)
    return name if safe == name else f"{safe}-{digest(name)[:4]}"


@cache
def _latex_char(char: str) -> str:
    if char in _LATEX_OVERRIDES:
        return _LATEX_OVERRIDES[char]
    if _PLAIN_LATEX.match(char) and char not in _NOT_PLAIN_LATEX:
        macro = latexencode.unicode_to_latex(char, unknown_char_warning=False)
        if macro.isascii():
            return macro
    return rf"{{{_code_point(char)}}}\hspace{{0pt}}"  # a line may break after it


def drawable(text: str, glyphs: Container[int], width: int = 1000) -> str:
    """Text for matplotlib, in at most three lines of `width`.

    A character that is not among the font's `glyphs` becomes its code point.
    """
    formulas, shown = [], ""
    for maths, part in _parts(text):
        if maths:  # a control character holds its place, since no line may break inside it
            formulas.append(f"${part}$")
            shown += "\0" + "\1" * min(len(_unicode(part)) - 1, width - 1)
        else:
            shown += "".join(char if ord(char) in glyphs else _code_point(char) for char in part)
    lines = fill(shown, width, max_lines=3).replace("$", r"\$").replace("\1", "")
    return re.sub("\0", lambda _: formulas.pop(0), lines)


def _code_point(char: str) -> str:
    return f"[U+{ord(char):04X}]"


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A safe file stem for each name, unique even on a case-insensitive file system."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^\w+-]", "_", name)[:_LONGEST_STEM]
        if re.fullmatch(r"[\w+-]+(\.[\w+-]+)*", name) and len(name) <= _LONGEST_STEM:
            stem = name
        taken = stem.casefold() in map(str.casefold, stems.values())
        stems[name] = stem if stem == name and not taken else f"{stem}-{digest(name)[:6]}"
    return stems


def csv_text(table: pd.DataFrame) -> str:
    """Rounds to 4 decimals. Text that a spreadsheet would run as a formula gets an apostrophe."""

    def escape_formula(value: object) -> object:
        formula = isinstance(value, str) and re.match(r"[\t\r]|\s*[=+@-]", value)
        return f"'{value}" if formula else value

    return table.round(4).map(escape_formula).to_csv(index=False, lineterminator="\n")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    write_atomic(path, csv_text(table).encode())
