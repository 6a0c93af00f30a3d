"""Reads data/published.csv: one published value a line."""

import csv
from pathlib import Path
from typing import Literal, Self

import pandas as pd
from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.glossary import TERMS
from cilrepro.settings import FrozenModel

PUBLISHED = Path("data/published.csv")
FIRST_HAND, SECOND_HAND = "first-hand", "second-hand"
_REGENERATED = ("mitm", "murata")  # their rows come from the papers' own tables
_RENAMED = {"mean": "published", "std": "published_std", "tolerance": "stated_tolerance"}


class _Value(FrozenModel):
    paper: str
    table: str
    benchmark: str
    row: str
    metric: str
    mean: float
    std: NonNegativeFloat | None = None
    origin: Literal["run", "quoted", "estimated"]
    source: str = ""
    tolerance: PositiveFloat | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.metric not in TERMS:
            raise ValueError(unknown("metric", self.metric, TERMS))
        hand, _, where = self.source.partition(": ")
        needed = self.source or self.paper not in _REGENERATED
        if needed and not (hand in (FIRST_HAND, SECOND_HAND) and where.strip()):
            raise ValueError(f"source must read '{FIRST_HAND}: WHERE' or '{SECOND_HAND}: WHERE'")
        if self.tolerance and self.origin != "run":
            raise ValueError(f"a value that is {self.origin} is not compared: drop its tolerance")
        return self


def read_published(root: Path) -> pd.DataFrame:
    """`sheet` names a value's table, as in `mitm-4`. A project may have no such file."""
    file, values = root / PUBLISHED, {}
    lines = csv.DictReader(file.read_text("utf-8-sig").splitlines() if file.exists() else [])
    for line in lines:
        where = f"{PUBLISHED}, line {lines.line_num}"
        if None in line:
            raise UserError(
                f"In {where}: there are too many columns. Put text with a comma in quotes."
            )
        value = _Value.parse({key: text for key, text in line.items() if text}, where)
        place = f"{value.paper}-{value.table}", value.benchmark, value.row, value.metric
        if place in values:
            raise UserError(f"In {where}: this repeats a cell. Keep one.")
        values[place] = value.model_dump() | {"sheet": place[0]}
    cells = pd.DataFrame(values.values(), columns=[*_Value.names(), "sheet"])
    return cells.astype(dict.fromkeys(_RENAMED, float)).rename(columns=_RENAMED)
