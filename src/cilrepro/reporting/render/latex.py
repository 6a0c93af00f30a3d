"""Tables and figures as LaTeX floats that go into a paper as they are."""

import re
from collections.abc import Iterable, Iterator

from cilrepro.evaluation.glossary import TERMS
from cilrepro.reporting.escaping import latex, latex_label, plain
from cilrepro.reporting.render.blocks import OURS, YOURS, Block, Entry, Line

_PAGE_LINES = 30  # the most in one float, which cannot break across pages
_LABEL_WIDTH = 22  # characters, past which a row's label wraps
_WRAPPED = 9.0  # the least width of a wrapped label, in em
_COLUMN, _TEXT = 230, 345  # in points: of a two-column paper, and of a plain article
_SIZES = {"small": 9.25, "footnotesize": 8.5, "scriptsize": 8.0}  # an em, in points
_PADDING = 3  # on each side of a column, in points
_NUMBER = re.compile(r"([≤≥] )?([\d.]+)( ± [\d.]+)?((?: [†‡§¶])*)")
_TO = " to "  # in an interval, which takes two lines to stay narrow
_ADVICE = re.compile(r"\.yaml|dvc repro|^Profile \w+\.$")  # for the user, not for a paper's reader


def table_floats(name: str, caption: str, blocks: list[Block], notes: list[str]) -> str:
    """One float for each page that the blocks fill. It spans both columns if it needs to."""
    lines = []
    for number, page in enumerate(_pages(blocks)):
        fits = [size for size, em in _SIZES.items() if max(_width(b, em) for b in page) <= _TEXT]
        size = fits[0] if fits else "scriptsize"
        kind = "table" if max(_width(b, _SIZES[size]) for b in page) <= _COLUMN else "table*"
        label = f"{name}-{number + 1}" if number else name
        lines += [
            rf"\begin{{{kind}}}[tp]",
            rf"\caption{{{latex(caption)}{' Continued.' if number else ''}}}",
            rf"\label{{tab:{latex_label(label)}}}",
            rf"\centering\{size}\setlength{{\tabcolsep}}{{{_PADDING}pt}}\smallskip",
            *map(_tabular, page),
            rf"\parbox{{\linewidth}}{{\scriptsize\raggedright {for_readers(notes)}}}",
            *(rf"\end{{{kind}}}", ""),
        ]
    return "\n".join(lines)


def figure_float(name: str, title: str, sentences: list[str]) -> str:
    """It needs graphicx, and the PDF on the graphics path."""
    return "\n".join(
        [
            r"\begin{figure}[tp]",
            r"\centering",
            rf"\includegraphics{{{name}.pdf}}",
            rf"\caption{{{latex(title)}. {for_readers(sentences)}}}",
            rf"\label{{fig:{latex_label(name)}}}",
            *(r"\end{figure}", ""),
        ]
    )


def for_readers(notes: Iterable[str]) -> str:
    """The notes, without their sentences on how to use the pipeline."""
    sentences = [part for note in notes for part in re.split(r"(?<=\.) (?=[A-Z])", note)]
    return latex(" ".join(sentence for sentence in sentences if not _ADVICE.search(sentence)))


def _pages(blocks: list[Block]) -> Iterator[list[Block]]:
    page: list[Block] = []
    for block in blocks:
        most = _PAGE_LINES // max(sum(map(_height, group)) for group in block.groups)
        for start in range(0, len(block.groups), most):
            part = block.part(start, most)
            height = sum(sum(map(_height, each.lines())) + 2 for each in [*page, part])
            if page and height > _PAGE_LINES:
                yield page
                page = []
            page.append(part)
    yield page


def _height(line: Line) -> int:
    intervals = any(_TO in entry.text for entry in line.entries)
    return 2 if _wraps(line.label) or intervals else 1


def _tabular(block: Block) -> str:
    kinds = _shows_kinds(block)

    def row(label: str, kind: str, values: Iterable[str]) -> str:
        return " & ".join([_label(label), *([latex(kind)] if kinds else []), *values]) + r" \\"

    groups = [
        "\n".join(row(line.label, line.kind, map(_number, line.entries)) for line in group)
        for group in block.groups
    ]
    between = "\n\\addlinespace\n" if len(block.lines()) > len(groups) else "\n"
    return "\n".join(
        [
            rf"\begin{{tabular}}{{@{{}}l{'l' * kinds}{'r' * len(block.columns)}@{{}}}}",
            *(r"\toprule", row(block.heading, "", map(_header, block.columns)), r"\midrule"),
            *(between.join(groups), r"\bottomrule"),
            r"\end{tabular}\par\medskip",
        ]
    )


def _shows_kinds(block: Block) -> bool:
    """Whose a row is needs no column, unless it stands beside published values."""
    return any(line.kind not in (OURS, YOURS) for line in block.lines())


def _number(entry: Entry) -> str:
    if _TO in entry.text:
        low, high = map(latex, entry.text.split(_TO))
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{low}\\to {high}\end{{tabular}}"
    if not (found := _NUMBER.fullmatch(entry.text)):
        return latex(entry.text)
    bound, mean, deviation, marks = (part.replace(" ", "") for part in found.groups(""))
    text = latex(bound) + (rf"\textbf{{{mean}}}" if entry.best else mean)
    return text + (deviation and rf"{{\scriptsize$\pm${deviation[1:]}}}") + latex(marks)


def _header(heading: str) -> str:
    """A metric shows which way is better. Another heading breaks at its commas, to stay narrow."""
    for term in TERMS.values():
        if heading == term.title:
            return latex(heading) + (
                r"\,$\uparrow$" if term.higher_is_better else r"\,$\downarrow$"
            )
    lines = [latex(line) for line in _header_lines(heading)]
    return lines[0] if len(lines) == 1 else r"\shortstack{" + r"\\".join(lines) + "}"


def _header_lines(heading: str) -> list[str]:
    return heading.split(", ") if plain(heading) == heading else [heading]


def _wraps(label: str) -> bool:
    return _length(label) > _LABEL_WIDTH


def _length(text: str) -> int:
    """In characters. One that LaTeX lacks takes eight."""
    return len(plain(text)) + 7 * latex(text).count("[U+")


def _label_width(label: str) -> float:
    """In em. A wrapped label has room for its longest word, even in wide letters."""
    if not _wraps(label):
        return 0.58 * _length(label)
    return max(_WRAPPED, 0.7 * max(map(_length, label.replace("-", "- ").split())))


def _label(label: str) -> str:
    if not _wraps(label):
        return latex(label)
    width = _label_width(label)
    return rf"\parbox[t]{{{width:.3g}em}}{{\raggedright\hspace{{0pt}}{latex(label)}\strut}}"


def _entry_width(entry: Entry, em: float) -> float:
    """In em. A deviation is set in the smallest type."""
    if not (found := _NUMBER.fullmatch(entry.text)):
        return 0.5 * len(entry.text.split(_TO)[-1]) + 1.5 * (_TO in entry.text)
    bound, mean, deviation, marks = (len(part.replace(" ", "")) for part in found.groups(""))
    small = 0.5 * deviation * min(_SIZES.values()) / em
    return 0.8 * bound + (0.58 if entry.best else 0.5) * (mean - 0.4) + small + 0.5 * marks


def _width(block: Block, em: float) -> float:
    """An estimate in points, which errs on the wide side."""
    lines = block.lines()
    labels = [block.heading, *(line.label for line in lines)]
    widths = [max(map(_label_width, labels))]
    if _shows_kinds(block):
        widths.append(0.5 * max(len(line.kind) for line in lines))
    for at, heading in enumerate(block.columns):
        numbers = max(_entry_width(line.entries[at], em) for line in lines)
        widths.append(max(numbers, 0.55 * max(map(_length, _header_lines(heading))) + 0.7))
    return em * sum(widths) + 2 * _PADDING * (len(widths) - 1)
