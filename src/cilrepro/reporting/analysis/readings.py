"""The schema of stages/readings.yaml: what the papers get wrong or leave open."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from cilrepro.files import read_yaml
from cilrepro.settings import FrozenModel
from cilrepro.store.spec import RunSpec

FILE = Path("stages/readings.yaml")
READING = "◊"  # the mark of a verdict that depends on a reading


class Reading(FrozenModel):
    where: str
    paper: str
    ours: str
    setting: str = ""  # the one that chooses between the readings
    values: dict[str | bool | int, str] = Field(default_factory=dict)  # each reading, in words
    table: str = ""  # of the report, that compares the readings

    @model_validator(mode="after")
    def _has_setting(self) -> Self:
        if self.values and not self.setting:
            raise ValueError(f"{self.where} has 'values', but names no 'setting'")
        return self

    def used_by(self, spec: RunSpec) -> str:
        """The reading that a run took. Empty if its method has no such setting."""
        if self.setting not in spec.settings:
            return ""
        value = spec.settings[self.setting]
        known = (words for each, words in self.values.items() if each == value)
        return next(known, f"{self.setting} = {value}")


class Readings(FrozenModel):
    papers: dict[str, dict[str, list[Reading]]] = Field(default_factory=dict)  # by heading

    @classmethod
    def of(cls, root: Path) -> Self:
        """A project may have no such file."""
        return cls.parse(((root / FILE).exists() and read_yaml(root / FILE)) or {}, str(FILE))

    def with_settings(self) -> list[Reading]:
        points = [p for parts in self.papers.values() for part in parts.values() for p in part]
        return [point for point in points if point.setting]
