"""The rows and columns of a table, which every format shares. Its entries are numbers."""

from dataclasses import dataclass, field, replace
from math import isnan, nan
from typing import Any, Self

import pandas as pd

from cilrepro.evaluation.glossary import TERMS
from cilrepro.reporting.analysis.provenance import SAMPLE, STALE
from cilrepro.reporting.analysis.verdicts import Verdict

OURS, YOURS, PUBLISHED = "ours", "yours", "published"
OUTSIDE, QUOTED = "†", "‡"


@dataclass(frozen=True)
class Entry:
    value: float = nan
    std: float = nan
    high: float = nan  # makes `value` the lower end of an interval
    bound: str = ""
    marks: str = ""
    missing: str = ""  # what stands in place of no value
    experiment: str = ""  # that the HTML cell links to
    best: bool = False
    value_format: str = "z.2f"
    std_format: str = ".1f"

    @property
    def number(self) -> str:
        return self.missing if isnan(self.value) else self._printed(self.value)

    @property
    def deviation(self) -> str:
        return "" if isnan(self.std) else format(self.std, self.std_format)

    @property
    def range(self) -> str:
        """What follows the number: its deviation, or the upper end of its interval."""
        if not isnan(self.high):
            return f" to {self._printed(self.high)}"
        return self.deviation and f" ± {self.deviation}"

    @property
    def text(self) -> str:
        return " ".join([self.bound + self.number + self.range, *self.marks])

    def _printed(self, value: float) -> str:
        return format(value, self.value_format).replace("-", "−")


@dataclass(frozen=True)
class Line:
    label: str
    kind: str  # such as "ours" or "published"
    entries: list[Entry]

    def texts(self) -> list[str]:
        return [self.label, self.kind, *(entry.text for entry in self.entries)]


@dataclass(frozen=True)
class Block:
    """A sub-table with its own header. Each group is one row: our line, then the published."""

    heading: str
    columns: list[str]
    groups: list[list[Line]]
    metrics: list[str] = field(default_factory=list)  # of the first columns. Differences name none.

    @classmethod
    def of(cls, heading: str, cells: pd.DataFrame, across: str, labels: dict[str, str]) -> Self:
        """A column for each value of `across`, in the order of `labels`."""
        rows: dict[str, dict[str, Any]] = {}
        for cell in cells.itertuples():
            rows.setdefault(str(getattr(cell, "shown", cell.row)), {})[getattr(cell, across)] = cell
        found = {key: [row[key] for row in rows.values() if key in row] for key in labels}
        columns = {key: column for key, column in found.items() if column}
        ours, theirs = (
            {index for column in columns.values() for index in _best(column, value)}
            for value in ("mean", "published")
        )
        groups = []
        for label, row in rows.items():
            line = [row.get(key) for key in columns]
            whose = YOURS if any(cell.own for cell in row.values()) else OURS
            groups.append([Line(label, whose, [_ours(cell, ours) for cell in line])])
            if any(pd.notna(cell.published) for cell in row.values()):
                groups[-1].append(Line("", PUBLISHED, [_published(cell, theirs) for cell in line]))
        metrics = [column[0].metric for column in columns.values()]
        return cls(heading, [labels[key] for key in columns], groups, metrics)

    def lines(self) -> list[Line]:
        return [line for group in self.groups for line in group]

    def entries(self) -> list[Entry]:
        return [entry for line in self.lines() for entry in line.entries]

    def with_column(self, title: str, values: list[float]) -> Self:
        """Adds a setting's value to each row, where rows are of one line."""
        groups = [
            [replace(line, entries=[*line.entries, Entry(value, value_format="g")])]
            for (line,), value in zip(self.groups, values, strict=True)
        ]
        return replace(self, columns=[*self.columns, title], groups=groups)

    def part(self, start: int, count: int) -> Self:
        return replace(self, groups=self.groups[start : start + count])


def _best(column: list[Any], value: str) -> list[int]:
    """The index of each best cell, as printed. Joint training does not compete.

    There is none if all the values are equal, or if a mere bound leads.
    """
    sign = 1 if TERMS[column[0].metric].higher_is_better else -1
    rivals = [cell for cell in column if cell.competes and pd.notna(getattr(cell, value))]
    scores = [sign * round(getattr(cell, value), 2) for cell in rivals]
    top = [cell for cell, score in zip(rivals, scores, strict=True) if score == max(scores)]
    if len(top) == len(rivals) or (value == "mean" and any(cell.bound for cell in top)):
        return []
    return [cell.Index for cell in top]


def _ours(cell: Any, best: set[int]) -> Entry:
    if cell is None:
        return Entry()
    if pd.isna(cell.mean):
        return Entry(missing="undefined" if cell.seeds else "not run", experiment=cell.experiment)
    applies = {OUTSIDE: cell.verdict == Verdict.OUTSIDE, SAMPLE: cell.sample, STALE: cell.stale}
    return Entry(
        cell.mean,
        cell.std,
        bound=cell.bound,
        marks="".join(mark for mark in applies if applies[mark]),
        experiment=cell.experiment,
        best=cell.Index in best,
    )


def _published(cell: Any, best: set[int]) -> Entry:
    if cell is None or pd.isna(cell.published):
        return Entry()
    return Entry(
        cell.published,
        cell.published_std,
        marks="" if cell.origin == "run" else QUOTED,
        best=cell.Index in best,
        std_format="",  # with the paper's own digits
    )
