"""A run's folder: its files and their format. Imports no torch."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from cilrepro.errors import UserError
from cilrepro.files import read_json, write_json, write_whole
from cilrepro.runs.spec import RunSpec

FORMAT = 1
RECORD, METRICS = "run.json", "metrics.json"
ACCURACY, CURVE, LOWEST = "accuracy.csv", "curve.parquet", "lowest.csv"
MODEL, CHECKPOINT = "model.safetensors", "checkpoint.safetensors"
FAILURE, SOURCE, TENSORBOARD = "failure.log", "method_copy.py", "tensorboard"


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def finished(self) -> bool:
        return (self.path / METRICS).exists()

    def record(self) -> dict[str, Any]:
        file = self.path / RECORD
        try:
            record = read_json(file)
            version = record["format"]
        except (ValueError, LookupError, TypeError):
            raise UserError(f"{file} is not the record of a run. Choose another folder.") from None
        if version != FORMAT:
            raise UserError(f"{file} has format {version}. Upgrade cilrepro to read it.")
        return record

    def spec(self) -> RunSpec:
        return RunSpec.pick(self.record(), str(self.path / RECORD))

    def describe(self, spec: RunSpec, **facts: object) -> None:
        """Writes run.json."""
        record = {"format": FORMAT, "key": spec.key, **facts, **spec.model_dump(mode="json")}
        write_json(self.path / RECORD, record)

    def admit(self, spec: RunSpec) -> None:
        """Refuses a folder that holds anything that the run would wrongly reuse or overwrite."""
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"{self.path} is a file. The output must be a folder.")
        if not (self.path / RECORD).exists():
            for name in (METRICS, ACCURACY, CURVE, LOWEST, MODEL, CHECKPOINT, SOURCE):
                if (self.path / name).exists():
                    raise UserError(f"{self.path} already holds a {name}. Choose another folder.")
        elif (held := self.spec()).key != spec.key and self._has_work:
            raise UserError(
                f"{self.path} holds a different run: {'; '.join(spec.differences(held))}.\n"
                "Choose another folder, or delete this one."
            )

    @property
    def _has_work(self) -> bool:
        """False only for a run that failed before its first checkpoint, as at a typing error."""
        return (
            self.finished or (self.path / CHECKPOINT).exists() or not (self.path / FAILURE).exists()
        )

    def copy_dump(self, target: Path, timing: bool = True) -> None:
        """Copies all but the model. Without `timing`, a repeated run gives identical files."""
        target.mkdir(parents=True, exist_ok=True)
        record = self.record()
        write_json(target / RECORD, record if timing else record | {"seconds": None})
        for name in (ACCURACY, CURVE, *[LOWEST] * (self.path / LOWEST).exists(), METRICS):
            write_whole(target / name, (self.path / name).read_bytes())


@dataclass(frozen=True)
class Job:
    """A run and the folder in which it is to be done."""

    name: str  # of the experiment
    spec: RunSpec
    folder: RunFolder
    starts: Path | None = None  # where it may share its first task with other runs
    events: Path | None = None  # TensorBoard's folder, if not inside the run's

    @classmethod
    def stored(cls, name: str, spec: RunSpec, store: Path, events: Path) -> Self:
        """A run in a store of many. Its folder is named by its key, and its events legibly."""
        title = re.sub(r"[^\w .,=+-]", "_", name)[:200]
        own = events / title / f"seed-{spec.seed}-{spec.key[:6]}"
        return cls(name, spec, RunFolder(store / spec.key), store / "first-tasks", own)

    @property
    def label(self) -> str:
        return f"{self.name}, seed {self.spec.seed}"

    def dump(self, dumps: Path) -> Path:
        return dumps / self.name / f"seed-{self.spec.seed}"

    def copy_dump(self, dumps: Path, timing: bool = True) -> None:
        self.folder.copy_dump(self.dump(dumps), timing)
