"""Tables and figures as LaTeX floats that go into a paper as they are."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from cilrepro.evaluation.glossary import TERMS
from cilrepro.reporting.escaping import latex, latex_label, plain
from cilrepro.reporting.render.blocks import OURS, YOURS, Block, Line

_PAGE_LINES = 30  # the most in one float, which cannot break across pages
_LONG_LABEL = 24  # characters, past which a row's label wraps
_NARROW = 4  # the most columns after the labels, in a float for one column of a two-column paper
_ADVICE = re.compile(r"\.yaml|dvc repro|^Profile \w+\.$")  # for the user, not for a paper's reader


def table_floats(name: str, caption: str, blocks: list[Block], notes: list[str]) -> str:
    """One float for each page that the blocks fill."""
    wide = any(len(block.columns) + _shows_kinds(block) > _NARROW for block in blocks)
    return "\n".join(
        _template().render(
            kind="table*" if wide else "table",
            name=latex_label(f"{name}-{number + 1}" if number else name),
            caption=f"{caption} Continued." if number else caption,
            blocks=page,
            notes=for_readers(notes),
        )
        for number, page in enumerate(_pages(blocks))
    )


def figure_float(name: str, title: str, sentences: list[str], inches: float) -> str:
    """It needs graphicx, and the PDF on the graphics path. Only a small page shrinks the figure."""
    width = rf"\ifdim\linewidth<{inches}in\linewidth\else {inches}in\fi"
    size = rf"width={width},height=0.76\textheight,keepaspectratio"
    return "\n".join(
        [
            r"\begin{figure}[tp]",
            r"\centering",
            rf"\includegraphics[{size}]{{{name}.pdf}}",
            rf"\caption{{{latex(title)}.}}",
            rf"\label{{fig:{latex_label(name)}}}",
            rf"\smallskip\parbox{{\linewidth}}{{\scriptsize\raggedright {for_readers(sentences)}}}",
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
    return 2 if _wraps(line.label) else 1


def _wraps(label: str) -> bool:
    return len(plain(label)) > _LONG_LABEL


def _shows_kinds(block: Block) -> bool:
    """Whose a row is needs no column, unless it stands beside published values."""
    return any(line.kind not in (OURS, YOURS) for line in block.lines())


@cache
def _template() -> Template:
    templates = Environment(
        *("<%", "%>", "<<", ">>", "<#", "#>"),  # since TeX uses braces itself
        loader=PackageLoader(__package__, ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["tex"] = latex
    arrows = {t.title: "uparrow" if t.higher_is_better else "downarrow" for t in TERMS.values()}
    helpers = {"wraps": _wraps, "shows_kinds": _shows_kinds, "plain": plain, "ARROWS": arrows}
    return templates.get_template("table.tex.jinja", globals=helpers)
