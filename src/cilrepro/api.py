"""The Python API: run a method, read a run, load its model, extend it. See docs/python.md."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import index
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from cilrepro.config.experiment import Experiment
from cilrepro.config.profiles import load_profile
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import Failed, UserError
from cilrepro.evaluation.metrics import percent
from cilrepro.files import read_json
from cilrepro.store.counts import Counts
from cilrepro.store.folder import METRICS, RECORD, RunFolder
from cilrepro.store.job import Parent

if TYPE_CHECKING:
    from cilrepro.inspection.findings import Findings
    from cilrepro.serving.classifier import Classifier

__all__ = ["Failed", "Run", "UserError", "load_run", "run"]


@dataclass(frozen=True, eq=False)
class Run:
    """A finished run. Its tables have the files' columns, and `accuracy` in percent."""

    path: Path
    record: dict[str, Any]  # run.json
    metrics: dict[str, float | None]
    accuracy: pd.DataFrame  # at each task's end
    curve: pd.DataFrame  # at each evaluated step

    def __repr__(self) -> str:
        faa = "undefined" if self.metrics["faa"] is None else f"{self.metrics['faa']:.2f}"
        return f"Run({str(self.path)!r}, {self.record['method']}, FAA {faa})"

    def load_model(
        self,
        device: str = "cpu",
        method: str | PathLike[str] | None = None,
        *,
        task: int | None = None,
        backbone: str | PathLike[str] | None = None,
    ) -> "Classifier":
        """`method` and `backbone` name their files, for a run that someone else's files made.

        `task`, from 1, gives the model of that task's end, in a run with `keep_tasks`.
        """
        from cilrepro.serving.classifier import Classifier

        task = None if task is None else index(task)
        return Classifier(RunFolder(self.path), device, method, task, backbone)

    def extend(
        self,
        data: str | PathLike[str] | None,
        out: str | PathLike[str],
        *,
        classes: Iterable[str] | None = None,
        rename: Mapping[str, str] | None = None,
        drop: Iterable[str] = (),
        flip: bool = True,
        label_column: str | None = None,
        skip_unreadable: bool = False,
        allow_near_copies: bool = False,
        auxiliary: str | PathLike[str] | None = None,
        method: str | PathLike[str] | None = None,
        backbone: str | PathLike[str] | None = None,
        device: str = "auto",
    ) -> "Run":
        """Does what `cilrepro extend` does, and returns the new run. `data` may be None."""
        from cilrepro.launch.extend import extend_once
        from cilrepro.launch.local import LaunchOptions
        from cilrepro.serving.classifier import method_source

        names = [classes] if isinstance(classes, str) else classes
        parent = Parent(
            RunFolder(self.path),
            None if names is None else list(map(str, names)),
            None if backbone is None else fspath(backbone),
            {str(old): str(new) for old, new in (rename or {}).items()},
            [drop] if isinstance(drop, str) else list(map(str, drop)),
        )
        experiment = Experiment(
            method_source(parent.folder, method),
            "" if data is None else _name_or_path(data),
            flip=flip,
            read_options=ReadOptions(label_column, bool(skip_unreadable), bool(allow_near_copies)),
            auxiliary=None if auxiliary is None else _name_or_path(auxiliary),
            parent=parent,
        )
        extend_once(experiment, Path(out), LaunchOptions(1, device))
        return load_run(out)

    def evaluate(
        self,
        data: str | PathLike[str],
        *,
        label_column: str | None = None,
        skip_unreadable: bool = False,
        allow_near_copies: bool = False,
        method: str | PathLike[str] | None = None,
        backbone: str | PathLike[str] | None = None,
        device: str = "auto",
    ) -> pd.DataFrame:
        """Does what `cilrepro evaluate` does, and returns a row for each class."""
        from cilrepro.serving.evaluation import evaluate

        options = ReadOptions(label_column, bool(skip_unreadable), bool(allow_near_copies))
        return evaluate(
            self.load_model(device, method, backbone=backbone), _name_or_path(data), options
        )

    def export(
        self,
        out: str | PathLike[str],
        *,
        method: str | PathLike[str] | None = None,
        backbone: str | PathLike[str] | None = None,
    ) -> None:
        """Does what `cilrepro export` does."""
        from cilrepro.serving.classifier import Classifier
        from cilrepro.serving.export import export

        model = Classifier(RunFolder(self.path), "cpu", method, None, backbone, fp32=True)
        export(model, Path(out).expanduser())

    def inspect(
        self,
        out: str | PathLike[str] | None = None,
        *,
        method: str | PathLike[str] | None = None,
        backbone: str | PathLike[str] | None = None,
        device: str = "auto",
    ) -> "Findings":
        """Does what `cilrepro inspect` does. The result's `tables` hold its CSV files."""
        from cilrepro.inspection.findings import examine
        from cilrepro.inspection.page import check_target, write_page

        check_target(target := Path(out).expanduser() if out else self.path / "inspect")
        findings = examine(RunFolder(self.path), device, method, backbone)
        findings.page = write_page(findings, target)
        return findings


def _name_or_path(data: str | PathLike[str]) -> str:
    """A Path always means a location, even if a known data set has the same name."""
    return data if isinstance(data, str) else str(Path(data).expanduser().absolute())


def load_run(path: str | PathLike[str]) -> Run:
    """Reads a run's folder or a dump, without torch."""
    folder = RunFolder(Path(path).expanduser())
    if not (folder.path / RECORD).is_file():
        below = sorted(folder.path.glob(f"*/{RECORD}")) or sorted(folder.path.glob(f"*/*/{RECORD}"))
        example = f"such as {below[0].parent}" if below else "as given to `cilrepro run --out`"
        raise UserError(f"{path} holds no run: it has no {RECORD}. Name a run's folder, {example}.")
    record = folder.record()
    if not folder.finished:
        raise UserError(f"The run in {path} is not finished. Repeat its command to resume it.")
    counts = Counts.read(folder.path)
    accuracy, curve = (table.assign(accuracy=percent) for table in (counts.accuracy, counts.curve))
    return Run(folder.path, record, read_json(folder.path / METRICS), accuracy, curve)


def run(
    method: str | PathLike[str],
    data: str | PathLike[str],
    out: str | PathLike[str],
    *,
    profile: str = "quick",
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    image_size: int | None = None,
    flip: bool = True,
    label_column: str | None = None,
    skip_unreadable: bool = False,
    allow_near_copies: bool = False,
    crop_wide: bool = False,
    device: str = "auto",
) -> Run:
    """Does what `cilrepro run` does. `settings` holds its `--set` keys, `tasks` among them."""
    from cilrepro.launch.local import LaunchOptions
    from cilrepro.launch.single import run_once

    experiment = Experiment(
        fspath(method),
        _name_or_path(data),
        load_profile(profile),
        {"flag": dict(settings or {})},
        seeds=[index(seed)],  # NumPy's integers too
        image_size=None if image_size is None else index(image_size),
        flip=flip,
        read_options=ReadOptions(
            label_column, *map(bool, (skip_unreadable, allow_near_copies, crop_wide))
        ),
    )
    run_once(experiment, Path(out), LaunchOptions(1, device))
    return load_run(out)
