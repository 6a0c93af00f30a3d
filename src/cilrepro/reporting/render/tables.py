"""A results table, our values beside the published ones, as Markdown, CSV and LaTeX."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import pandas as pd

from cilrepro.evaluation.glossary import LABELS, TERMS
from cilrepro.files import write_atomic
from cilrepro.reporting.analysis.provenance import MADE_BY, SAMPLE, STALE
from cilrepro.reporting.escaping import csv_text, markdown, markdown_table
from cilrepro.reporting.render.blocks import OUTSIDE, PUBLISHED, QUOTED, Block
from cilrepro.reporting.render.latex import table_floats

FORMATS = {"tex": "LaTeX", "csv": "CSV", "md": "Markdown"}
LEGEND = {
    "≤": "≤ marks an upper bound: some training steps were not followed by a test.",
    "≥": "≥ marks a lower bound: some steps after a task boundary were not followed by a test.",
    OUTSIDE: f"{OUTSIDE} marks a value outside the tolerance around the published one.",
    QUOTED: f"{QUOTED} marks a value that the authors quoted or estimated.",
    SAMPLE: f"{SAMPLE} marks a result that used only a sample of a data set.",
    STALE: f"{STALE} marks a stale result: its settings, code or data have changed since it ran.",
}


@dataclass(frozen=True)
class ReportTable:
    name: str  # of its files and its LaTeX label
    title: str
    blocks: list[Block]
    remarks: list[str]
    cells: pd.DataFrame
    caption: str = ""  # replaces the title in LaTeX
    on_differences: list[str] = field(default_factory=list)  # the remarks on those blocks

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        cells: pd.DataFrame,
        headings: dict[str, str],
        remarks: list[str],
    ) -> Self:
        """Several benchmarks are columns if there is one metric, and otherwise blocks."""
        names = {each: headings.get(each, each) for each in cells["benchmark"]}
        if len(names) > 1 and cells["metric"].nunique() == 1:
            blocks = [Block.of(LABELS[cells["metric"].iloc[0]], cells, "benchmark", names)]
        else:
            blocks = [
                Block.of(names[each] if len(names) > 1 else "", rows, "metric", LABELS)
                for each, rows in cells.groupby("benchmark", sort=False)
            ]
        return cls(name, title, blocks, remarks, cells)

    @property
    def experiments(self) -> list[str]:
        return [name for name in self.cells["experiment"].unique() if name]

    @property
    def notes(self) -> list[str]:
        """The remarks, then the meaning of each mark that the table uses."""
        return self.remarks + self.on_differences + _legend(self.blocks)

    def text(self, format: str) -> str:
        return {"md": self.markdown, "tex": self.latex, "csv": self.csv}[format]()

    def write(self, folder: Path) -> None:
        for format in FORMATS:
            write_atomic(folder / f"{self.name}.{format}", self.text(format).encode())

    def csv(self) -> str:
        return csv_text(_csv_rows(self.cells))

    def markdown(self) -> str:
        """Padded, so that it reads well in a terminal too."""
        blocks = [
            markdown_table(
                [[block.heading, "", *block.columns], *(line.texts() for line in block.lines())],
                ["left", "left"] + ["right"] * len(block.columns),
            )
            for block in self.blocks
        ]
        notes = [f"- {markdown(note)}" for note in self.notes]
        return "\n".join([f"### {markdown(self.title)}", "", *blocks, *notes, ""])

    def latex(self) -> str:
        """A float for the values, and another for any differences. They need booktabs."""
        title, floats = self.caption or self.title, []
        differences = [block for block in self.blocks if not block.metrics]
        if values := [block for block in self.blocks if block.metrics]:
            metrics = dict.fromkeys(metric for block in values for metric in block.metrics)
            notes = [f"{TERMS[each].title} is {TERMS[each].definition}." for each in metrics]
            notes += self.remarks
            caption = f"{title}. {_how_to_read(values)}"
            floats.append(table_floats(self.name, caption, values, notes + _legend(values)))
        if differences:
            name = f"{self.name}-differences" if values else self.name
            notes = self.remarks + self.on_differences + _legend(differences)
            caption = f"{title}: differences, in points."
            floats.append(table_floats(name, caption, differences, notes))
        return "\n".join(floats)


def _legend(blocks: list[Block]) -> list[str]:
    shown = "".join(entry.bound + entry.marks for block in blocks for entry in block.entries())
    return [text for mark, text in LEGEND.items() if mark in shown]


def _how_to_read(blocks: list[Block]) -> str:
    lines = [line for block in blocks for line in block.lines()]
    entries = [entry for line in lines for entry in line.entries]
    spread = any(entry.deviation for entry in entries)
    text = "In percent: mean ± standard deviation over runs." if spread else "In percent."
    if any(entry.best for entry in entries):
        apart = any(line.kind == PUBLISHED for line in lines)
        text += f" Bold marks a column's best{', among ours and among the published' * apart}."
    return text


def _csv_rows(cells: pd.DataFrame) -> pd.DataFrame:
    """Pivots the cells to one line per benchmark and row, with columns for each metric."""
    places = zip(cells["benchmark"], cells["row"], strict=True)
    lines: dict[object, dict[str, object]] = {place: {} for place in places}
    facts = ("benchmark", "row", "experiment", "seeds", "sample", "stale")
    records = cells.to_dict("records")
    for metric in LABELS:
        for cell in (cell for cell in records if cell["metric"] == metric):
            line = lines[cell["benchmark"], cell["row"]]
            line |= {key: cell[key] for key in facts}
            columns = ["mean", "std", "published", "published_std", "origin"]
            if metric == "min_acc":
                columns.append("upper_bound")
            elif metric == "stability_gap":
                columns.append("lower_bound")
            line |= {f"{metric}_{column}": cell[column] for column in columns}
    rows = cells.reindex(columns=["benchmark", "row", *MADE_BY, "changed", "source"])
    rows["source"] = rows["source"].mask(rows["source"] == "")
    made_by = rows.groupby(["benchmark", "row"], sort=False).first().reset_index(drop=True)
    return pd.DataFrame(list(lines.values())).join(made_by)
