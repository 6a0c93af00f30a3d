"""One table, ours beside the published values, as Markdown, CSV and LaTeX."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from cilrepro.reporting.cells import write_csv
from cilrepro.reporting.layout import LABELS
from cilrepro.reporting.tolerances import Verdict

_LEGEND = {
    "≤": "≤ marks an upper bound: some training steps were not followed by a test.",
    "†": "† marks a value outside the tolerance around the published one.",
    "‡": "‡ marks a value that the authors quoted or estimated.",
}
_GREEK = "alpha beta gamma delta epsilon eta theta lambda mu pi rho sigma tau phi omega"
_LATEX = {char: f"\\{char}" for char in "&%$#_{}"}
_LATEX |= {c: f"$\\{name}$" for c, name in zip("αβγδεηθλμπρστφω", _GREEK.split(), strict=True)}
_LATEX |= {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line's end, [ and * would be read as options of \\
    "*": "{*}",
    "\n": " ",
    "\r": " ",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
}


@dataclass(frozen=True)
class Block:
    """Each row of the paper's table is a group of lines: ours, then the published one."""

    header: list[str]
    groups: list[list[list[str]]]

    @classmethod
    def of(cls, heading: str, cells: pd.DataFrame, across: str, labels: dict[str, str]) -> Self:
        """A column for each value of `across`, in the order of `labels`."""
        columns = [column for column in labels if column in set(cells[across])]
        groups = []
        for row, group in cells.groupby("row", sort=False):
            found = {getattr(cell, across): cell for cell in group.itertuples()}
            line = [found.get(column) for column in columns]
            groups.append([[str(row), "ours", *map(_ours, line)]])
            if group["published"].notna().any():
                groups[-1].append(["", "published", *map(_published, line)])
        return cls([heading, "", *(labels[column] for column in columns)], groups)

    def markdown(self) -> str:
        """Padded, so that it reads well in a terminal too."""
        lines = [self.header, *(line for group in self.groups for line in group)]
        lines = [[_markdown(text) for text in line] for line in lines]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        aligns = ["<", "<"] + [">"] * (len(widths) - 2)
        rule = [f"{':':-{align}{width}}" for align, width in zip(aligns, widths, strict=True)]
        return "".join(
            "| " + " | ".join(map("{:{}{}}".format, line, aligns, widths)) + " |\n"
            for line in (lines[0], rule, *lines[1:])
        )

    def latex(self) -> str:
        def line(texts: list[str]) -> str:
            return " & ".join(map(_latex, texts)) + r" \\"

        body = "\n\\addlinespace\n".join("\n".join(map(line, group)) for group in self.groups)
        header = " & ".join(map(_stacked, self.header)) + r" \\"
        return "\n".join(
            [
                rf"\begin{{tabular}}{{ll{'r' * (len(self.header) - 2)}}}",
                *(r"\toprule", header, r"\midrule", body, r"\bottomrule"),
                r"\end{tabular}\par\medskip",
            ]
        )


@dataclass(frozen=True)
class Sheet:
    title: str
    blocks: list[Block]
    notes: list[str]
    numbers: pd.DataFrame

    @classmethod
    def of(
        cls, title: str, cells: pd.DataFrame, headings: dict[str, str], notes: list[str]
    ) -> Self:
        """Several benchmarks are columns if there is one metric, and otherwise blocks."""
        names = {name: headings.get(name, name) for name in cells["benchmark"]}
        if len(names) > 1 and cells["metric"].nunique() == 1:
            blocks = [Block.of(LABELS[cells["metric"].iloc[0]], cells, "benchmark", names)]
        else:
            blocks = [
                Block.of(names[name] if len(names) > 1 else "", rows, "metric", LABELS)
                for name, rows in cells.groupby("benchmark", sort=False)
            ]
        legend = [text for mark, text in _LEGEND.items() if mark in str(blocks)]
        return cls(title, blocks, notes + legend, _numbers(cells))

    def write(self, folder: Path, name: str) -> None:
        (folder / f"{name}.md").write_text(self.markdown(), encoding="utf-8")
        (folder / f"{name}.tex").write_text(self.latex(), encoding="utf-8")
        write_csv(self.numbers, folder / f"{name}.csv")

    def markdown(self) -> str:
        blocks = [block.markdown() for block in self.blocks]
        notes = [f"- {_markdown(note)}" for note in self.notes]
        return "\n".join([f"### {_markdown(self.title)}", "", *blocks, *notes, ""])

    def latex(self) -> str:
        """A table environment that needs the booktabs package."""
        return "\n".join(
            [
                r"\begin{table}[ht]",
                r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
                rf"\caption{{{_latex(self.title)}.}}",
                *(block.latex() for block in self.blocks),
                rf"\parbox{{\linewidth}}{{\scriptsize {_latex(' '.join(self.notes))}}}",
                *(r"\end{table}", ""),
            ]
        )


def _numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """For the CSV file: a line for each benchmark and row."""
    places = zip(cells["benchmark"], cells["row"], strict=True)
    lines: dict[object, dict[str, object]] = {place: {} for place in places}
    for metric in LABELS:
        for cell in cells[cells["metric"] == metric].to_dict("records"):
            line = lines[cell["benchmark"], cell["row"]]
            line |= {key: cell[key] for key in ("benchmark", "row", "seeds")}
            columns = ["mean", "std", "published", "published_std", "origin"]
            columns += ["upper_bound"] * (metric == "min_acc")
            line |= {f"{metric}_{column}": cell[column] for column in columns}
    return pd.DataFrame(list(lines.values()))


def _ours(cell: Any) -> str:
    if cell is None:
        return ""
    if pd.isna(cell.mean):
        return "undefined" if cell.seeds else "not run"
    spread = "" if pd.isna(cell.std) else f" ± {cell.std:.1f}"
    outside = cell.verdict == Verdict.OUTSIDE
    return f"{'≤ ' if cell.upper_bound else ''}{cell.mean:.2f}{spread}{' †' if outside else ''}"


def _published(cell: Any) -> str:
    if cell is None or pd.isna(cell.published):
        return ""
    spread = "" if pd.isna(cell.published_std) else f" ± {cell.published_std}"
    return f"{cell.published:.2f}{spread}{'' if cell.origin == 'run' else ' ‡'}"


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&$~])", r"\\\1", text.replace("\n", " "))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


def _stacked(heading: str) -> str:
    """Breaks a heading at its commas, to keep the column narrow."""
    lines = [_latex(line) for line in heading.split(", ")]
    return lines[0] if len(lines) == 1 else r"\shortstack{" + r"\\".join(lines) + "}"
