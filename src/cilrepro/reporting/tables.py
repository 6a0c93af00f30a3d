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
    "≤": "≤ marks an upper bound: the test set was not scored after every step.",
    "†": "† marks a value outside the tolerance around the published one.",
    "‡": "‡ marks a value that the authors quoted or estimated.",
}
_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line's end, [ and * would be read as options of \\
    "*": "{*}",
    "\n": " ",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "σ": r"$\sigma$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
}


@dataclass(frozen=True)
class Sheet:
    """Each row of the paper's table is a group of lines: ours, then the published one."""

    title: str
    header: list[str]
    groups: list[list[list[str]]]
    notes: list[str]
    numbers: pd.DataFrame

    @classmethod
    def of(cls, title: str, cells: pd.DataFrame, notes: list[str]) -> Self:
        metrics = [metric for metric in LABELS if metric in set(cells["metric"])]
        several = cells["benchmark"].nunique() > 1
        groups, numbers = [], []
        for (benchmark, row), group in cells.groupby(["benchmark", "row"], sort=False):
            by_metric = {cell.metric: cell for cell in group.itertuples()}
            lines = [[f"{row} ({benchmark})" if several else row, "ours"]]
            lines[0] += [_ours(by_metric[m]) if m in by_metric else "" for m in metrics]
            if group["published"].notna().any():
                published = [_published(by_metric[m]) if m in by_metric else "" for m in metrics]
                lines.append(["", "published", *published])
            groups.append(lines)
            numbers.append({"benchmark": benchmark, "row": row, "seeds": group["seeds"].max()})
            for metric, cell in by_metric.items():
                for column in ("mean", "std", "published", "published_std"):
                    numbers[-1][f"{metric}_{column}"] = getattr(cell, column)
                if metric == "min_acc":
                    numbers[-1]["min_acc_upper_bound"] = cell.upper_bound
        legend = [text for mark, text in _LEGEND.items() if mark in str(groups)]
        header = ["", "", *(LABELS[metric] for metric in metrics)]
        return cls(title, header, groups, notes + legend, pd.DataFrame(numbers))

    def write(self, folder: Path, name: str) -> None:
        (folder / f"{name}.md").write_text(self.markdown(), encoding="utf-8")
        (folder / f"{name}.tex").write_text(self.latex(), encoding="utf-8")
        write_csv(self.numbers, folder / f"{name}.csv")

    def markdown(self) -> str:
        """Padded, so that it reads well in a terminal too."""
        lines = [self.header, *(line for group in self.groups for line in group)]
        lines = [[_markdown(text) for text in line] for line in lines]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        aligns = ["<", "<"] + [">"] * (len(widths) - 2)
        rule = [f"{':':-{align}{width}}" for align, width in zip(aligns, widths, strict=True)]
        body = [
            "| " + " | ".join(map("{:{}{}}".format, line, aligns, widths)) + " |"
            for line in (lines[0], rule, *lines[1:])
        ]
        notes = [f"- {_markdown(note)}" for note in self.notes]
        return "\n".join([f"### {_markdown(self.title)}", "", *body, "", *notes, ""])

    def latex(self) -> str:
        """A table environment that needs the booktabs package."""

        def line(texts: list[str]) -> str:
            return " & ".join(map(_latex, texts)) + r" \\"

        body = "\n\\addlinespace\n".join("\n".join(map(line, group)) for group in self.groups)
        return "\n".join(
            [
                r"\begin{table}[ht]",
                r"\centering\footnotesize",
                rf"\caption{{{_latex(' '.join([f'{self.title}.', *self.notes]))}}}",
                rf"\begin{{tabular}}{{ll{'r' * (len(self.header) - 2)}}}",
                *(r"\toprule", line(self.header), r"\midrule", body, r"\bottomrule"),
                *(r"\end{tabular}", r"\end{table}", ""),
            ]
        )


def _ours(cell: Any) -> str:
    if pd.isna(cell.mean):
        return "undefined" if cell.seeds else "not run"
    spread = "" if pd.isna(cell.std) else f" ± {cell.std:.1f}"
    outside = cell.verdict == Verdict.OUTSIDE
    return f"{'≤ ' if cell.upper_bound else ''}{cell.mean:.2f}{spread}{' †' if outside else ''}"


def _published(cell: Any) -> str:
    spread = "" if pd.isna(cell.published_std) else f" ± {cell.published_std}"
    return f"{cell.published:.2f}{spread}{'' if cell.origin == 'run' else ' ‡'}"


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&$~])", r"\\\1", text.replace("\n", " "))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)
