"""A run to be done, with the folders that it writes to."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from cilrepro.store.folder import RunFolder
from cilrepro.store.spec import RunSpec


@dataclass(frozen=True)
class Parent:
    """The finished run that an extension goes on from."""

    folder: RunFolder
    classes: list[str] | None = None  # those to learn of the new images. None: all
    backbone: str | None = None  # the backbone's file, if the user named one
    rename: dict[str, str] = field(default_factory=dict)  # its classes' new names
    drop: list[str] = field(default_factory=list)
    places: dict[str, Path] = field(default_factory=dict)  # each set's folder, by fingerprint


@dataclass(frozen=True)
class Job:
    """A run's spec and its output folders."""

    name: str  # of the experiment
    spec: RunSpec
    folder: RunFolder
    first_tasks: Path | None = None  # the folder of a `FirstTaskCache` shared with other runs
    events: Path | None = None  # TensorBoard's folder, if not inside the run's
    order: int | None = None  # its class order, if the experiment is repeated over several
    parent: Parent | None = None
    method_file: str | None = None  # in an extension, a copy that stands in for the original

    @property
    def source(self) -> str:
        """The method's name, or the file to load it from."""
        return self.method_file or self.spec.method

    @classmethod
    def stored(
        cls, name: str, spec: RunSpec, store: Path, events: Path, order: int | None = None
    ) -> Self:
        """A job in a run store. Its folder is named by its key, its TensorBoard log by `name`."""
        title = re.sub(r"[^\w .,=+-]", "_", name)[:200]
        log = events / title / f"seed-{spec.seed}{_suffix(order)}-{spec.key[:6]}"
        return cls(name, spec, RunFolder(store / spec.key), store / "first-tasks", log, order)

    @property
    def label(self) -> str:
        """No two runs of a launch have the same."""
        order = "" if self.order is None else f", class order {self.order}"
        return f"{self.name}, seed {self.spec.seed}{order}"

    @property
    def dump_name(self) -> str:
        return f"seed-{self.spec.seed}{_suffix(self.order)}"

    def dump(self, dumps: Path) -> Path:
        return dumps / self.name / self.dump_name

    def copy_dump(self, dumps: Path, timing: bool = True) -> None:
        self.folder.copy_dump(self.dump(dumps), self.spec, **({} if timing else {"seconds": None}))


def order_seed(spec: RunSpec) -> int | None:
    """The seed that shuffled a run's classes. None for the set's own order or a list of names."""
    order = spec.settings.get("class_order")
    return order if isinstance(order, int) else None


def _suffix(order: int | None) -> str:
    return "" if order is None else f"-order-{order}"
