"""The rows and columns of a table, which every format shares."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from cilrepro.evaluation.glossary import TERMS
from cilrepro.evaluation.results import AT_LEAST, AT_MOST
from cilrepro.reporting.analysis.provenance import SAMPLE, STALE
from cilrepro.reporting.analysis.tolerances import Verdict

OURS, YOURS, PUBLISHED = "ours", "yours", "published"


@dataclass(frozen=True)
class Entry:
    text: str = ""
    experiment: str = ""  # the experiment that the HTML cell links to
    best: bool = False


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
    metrics: list[str] = field(default_factory=list)  # of each column. Differences name none.

    @classmethod
    def of(cls, heading: str, cells: pd.DataFrame, across: str, labels: dict[str, str]) -> Self:
        """A column for each value of `across`, in the order of `labels`."""
        rows: dict[str, dict[str, Any]] = {}
        for cell in cells.itertuples():
            rows.setdefault(str(cell.row), {})[getattr(cell, across)] = cell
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
    if len(top) == len(rivals) or (value == "mean" and any(map(_bound, top))):
        return []
    return [cell.Index for cell in top]


def _bound(cell: Any) -> str:
    return AT_MOST if cell.upper_bound else AT_LEAST if cell.lower_bound else ""


def _ours(cell: Any, best: set[int]) -> Entry:
    if cell is None:
        return Entry()
    if pd.isna(cell.mean):
        return Entry("undefined" if cell.seeds else "not run", cell.experiment)
    deviation = "" if pd.isna(cell.std) else f" ± {cell.std:.1f}"
    marks = {"†": cell.verdict == Verdict.OUTSIDE, SAMPLE: cell.sample, STALE: cell.stale}
    text = f"{_bound(cell)}{cell.mean:.2f}{deviation}"
    text += "".join(f" {mark}" for mark in marks if marks[mark])
    return Entry(text, cell.experiment, cell.Index in best)


def _published(cell: Any, best: set[int]) -> Entry:
    if cell is None or pd.isna(cell.published):
        return Entry()
    deviation = "" if pd.isna(cell.published_std) else f" ± {cell.published_std}"
    text = f"{cell.published:.2f}{deviation}{'' if cell.origin == 'run' else ' ‡'}"
    return Entry(text, best=cell.Index in best)
