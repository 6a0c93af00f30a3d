"""A run's folder: its files and their format. Imports no torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cilrepro.errors import UserError
from cilrepro.files import read_json, write_atomic, write_json
from cilrepro.store.checksums import checksum
from cilrepro.store.migrations.run_records import FORMAT, looks_whole, upgraded
from cilrepro.store.record import RunRecord
from cilrepro.store.spec import LABELS, RunSpec

RECORD, METRICS = "run.json", "metrics.json"
ACCURACY, CURVE, LOWEST = "accuracy.csv", "curve.parquet", "lowest.csv"
BOUNDARIES, CLASSIFIERS = "boundaries.parquet", "classifiers.csv"
MODEL, CHECKPOINT = "model.safetensors", "checkpoint.safetensors"
FAILURE, TENSORBOARD = "failure.log", "tensorboard"
SOURCE, SOURCES = "method_copy.py", "method_files"
TASK_MODELS, IMAGES, SCORE = "task_models", "images.parquet", "score.safetensors"
_DUMP = (ACCURACY, CURVE, LOWEST, BOUNDARIES, CLASSIFIERS, METRICS)  # in the order of writing
_MODEL = (MODEL, IMAGES)  # what a dump leaves out


def task_model(task: int) -> str:
    return f"{TASK_MODELS}/task-{task}.safetensors"


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def finished(self) -> bool:
        """Whether the run is complete. Raises `UserError` if it is, but a file is damaged."""
        if not (self.path / METRICS).exists():
            return False
        self.verify()
        return True

    def verify(self) -> None:
        """Checks a finished run's files. The model and the min-ACC scan's files are optional."""
        record = self.record()
        stored, tasks = record.get("checksums"), len(record["task_sizes"])
        for name in (*_DUMP, *_MODEL):
            file = self.path / name
            if not file.exists():
                needed = name in (stored or (ACCURACY, CURVE)) and name not in _MODEL
                fault = "missing" if needed else None
            elif stored is None:
                complete = looks_whole(file, tasks - 1 if name == LOWEST else tasks)
                fault = None if complete else "cut or damaged"
            else:
                fault = None if checksum(file) == stored.get(name) else "cut, damaged or edited"
            if fault:
                raise UserError(
                    f"{file} is {fault}.\n"
                    f"Restore it from a copy, or delete {self.path} and do the run again."
                )

    def checksums(self, tasks: int = 0) -> dict[str, str]:
        """Of the results, and of the kept models of the first `tasks` tasks."""
        names = (*_DUMP, *_MODEL, *map(task_model, range(1, tasks + 1)))
        return {name: checksum(self.path / name) for name in names if (self.path / name).exists()}

    def kept_model(self, task: int) -> Path:
        """The file of the model at the end of a task before the last. It is checked only here."""
        file, stored = self.path / task_model(task), self.record().get("checksums") or {}
        if task_model(task) not in stored:
            raise UserError(
                f"{self.path} kept no model of task {task}. Only a run that was trained with "
                "--set keep_tasks=true keeps more than its last."
            )
        if not file.exists() or checksum(file) != stored[task_model(task)]:
            raise UserError(f"{file} is missing, damaged or edited. Restore it from a copy.")
        return file

    def record(self) -> dict[str, Any]:
        """The content of run.json, in today's format."""
        file = self.path / RECORD
        try:
            record = read_json(file)
            if (version := record["format"]) not in range(1, FORMAT + 1):
                raise UserError(f"{file} has format {version}. Upgrade cilrepro to read it.")
            return upgraded(record, self.path)
        except (ValueError, LookupError, TypeError):
            raise UserError(
                f"{file} is not the record of a run, or is damaged.\n"
                "Restore it from a copy, or choose another folder."
            ) from None

    def spec(self) -> RunRecord:
        return RunRecord.pick(self.record(), str(self.path / RECORD))

    def describe(self, spec: RunSpec, **facts: object) -> None:
        """Writes run.json. `facts` are fields of `RunRecord`."""
        record = RunRecord.model_validate(dict(spec) | facts).model_dump(mode="json")
        write_json(self.path / RECORD, {"format": FORMAT, "key": spec.key} | record)

    def check_usable(self, spec: RunSpec) -> None:
        """Refuses a folder that holds anything that the run would wrongly reuse or overwrite."""
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"{self.path} is a file. The output must be a folder.")
        if not (self.path / RECORD).exists():
            for name in (
                *reversed(_DUMP),
                *_MODEL,
                SCORE,
                CHECKPOINT,
                SOURCE,
                SOURCES,
                TASK_MODELS,
            ):
                if (self.path / name).exists():
                    raise UserError(f"{self.path} already holds a {name}. Choose another folder.")
        elif (held := self.spec()).key != spec.key and self._has_work:
            raise UserError(
                f"{self.path} holds a different run: {'; '.join(spec.differences(held))}.\n"
                "Choose another folder, or delete this one."
            )

    @property
    def _has_work(self) -> bool:
        """False only for a run that failed before its first checkpoint, as on a typo."""
        kept = any(self.path.glob("checkpoint*.safetensors")) or (self.path / METRICS).exists()
        return kept or not (self.path / FAILURE).exists()

    def copy_dump(self, target: Path, asked_as: RunSpec | None = None, **facts: object) -> None:
        """Copies all but the model, with `facts` in place of the record's own.

        `asked_as` is the spec of an experiment that shares this run, whose origins the copy takes.
        """
        self.verify()
        target.mkdir(parents=True, exist_ok=True)
        for name in reversed(_DUMP):
            (target / name).unlink(missing_ok=True)
        labels = {name: getattr(asked_as, name) for name in LABELS} if asked_as else {}
        RunFolder(target).describe(self.spec(), **labels | facts)
        for name in _DUMP:
            if (self.path / name).exists():
                write_atomic(target / name, (self.path / name).read_bytes())
