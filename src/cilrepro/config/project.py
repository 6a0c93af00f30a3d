"""A pipeline project: its parameters, its experiments and the paths of their files."""

import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from filelock import FileLock
from pydantic import ConfigDict, Field, PositiveInt

from cilrepro.config.params import Params, Seeds
from cilrepro.config.paths import project_home, run_store, stage_output
from cilrepro.config.profiles import Profile, budgets, load_profile
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError, unknown
from cilrepro.files import read_yaml
from cilrepro.settings import FrozenModel
from cilrepro.store.job import Job, order_seed
from cilrepro.store.spec import RunSpec

EXPERIMENTS = Path("stages/experiments.yaml")
ClassOrders = Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], Field(min_length=1)]
_NAME = re.compile(r"\w[\w.+-]*")  # of an experiment: it names a stage and a folder


class _Entry(FrozenModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a folder may be called 2024

    settings: dict[str, Any] = Field(default_factory=dict)
    seeds: Seeds | None = None
    budget: str | None = None


class Benchmark(_Entry):
    data: str  # a set's name, or a path
    image_size: PositiveInt | None = None
    flip: bool = True
    label_column: str | None = None
    skip_unreadable: bool = False
    class_orders: ClassOrders | None = None  # values of `class_order`, each run with every seed


class Experiment(_Entry):
    method: str  # a name, or the path of a .py file
    title: str = Field(default_factory=lambda given: Path(given.get("method", "")).stem)
    benchmark: str
    min_acc: bool = False


class _Declarations(FrozenModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    benchmarks: dict[str, Any]
    experiments: dict[str, Any]


def _read_declarations() -> tuple[dict[str, Benchmark], dict[str, Experiment]]:
    declared, experiments = _Declarations.parse(read_yaml(EXPERIMENTS), str(EXPERIMENTS)), {}
    benchmarks = {
        name: Benchmark.parse(entry, f"{EXPERIMENTS}, benchmark {name}")
        for name, entry in declared.benchmarks.items()
    }
    for name, entry in declared.experiments.items():
        where = f"{EXPERIMENTS}, experiment {name}"
        if not _NAME.fullmatch(name):
            raise UserError(
                f"In {where}: a name takes letters, digits and _ . + - only. Put the rest in title."
            )
        experiments[name] = experiment = Experiment.parse(entry, where)
        if experiment.benchmark not in benchmarks:
            raise UserError(f"In {where}: {unknown('benchmark', experiment.benchmark, benchmarks)}")
        for budget in filter(None, (experiment.budget, benchmarks[experiment.benchmark].budget)):
            if budget not in budgets():
                raise UserError(f"In {where}: {unknown('budget', budget, budgets())}")
    return benchmarks, experiments


@dataclass(frozen=True)
class Project:
    """`root` holds the files that DVC tracks. `home` holds the images and the run store.

    They differ under `dvc exp run --temp` and `--queue`, which work in a copy of the project.
    """

    root: Path
    home: Path
    params: Params
    profile: Profile
    benchmarks: dict[str, Benchmark]
    experiments: dict[str, Experiment]
    dry_run: bool = False  # nothing is downloaded

    @classmethod
    def open(cls, profile: str | None = None) -> Self:
        """The project in the working directory, at `profile` or at that of params.yaml."""
        root = Path()
        if not EXPERIMENTS.exists():
            raise UserError(
                f"There is no {EXPERIMENTS} here. Run this in a project's top folder, "
                "or make a project with `cilrepro init DIR`."
            )
        params = Params.parse(read_yaml(root / "params.yaml"), "params.yaml")
        external = [name for name in NAMED if not NAMED[name].embedded]
        for name in params.sources:
            if name not in external:
                raise UserError(f"In params.yaml: {unknown('source', name, external)}")
        benchmarks, experiments = _read_declarations()
        for name in params.only or []:
            if name not in (known := [*benchmarks, *experiments]):
                raise UserError(f"In params.yaml, only: {unknown('name', name, known)}")
        chosen = load_profile(profile or params.profile)
        return cls(root, project_home(), params, chosen, benchmarks, experiments)

    def budget_of(self, experiment: Experiment) -> str | None:
        return experiment.budget or self.benchmarks[experiment.benchmark].budget

    def scale_of(self, experiment: Experiment) -> Profile:
        return self.profile.under(self.budget_of(experiment))

    def seeds_of(self, experiment: Experiment) -> list[int]:
        own = experiment.seeds or self.benchmarks[experiment.benchmark].seeds
        return sorted(set(self.params.seeds or own or self.scale_of(experiment).seeds))

    def class_orders_of(self, experiment: Experiment) -> list[int]:
        """The class orders that its benchmark is repeated over, if it is."""
        return sorted(set(self.benchmarks[experiment.benchmark].class_orders or []))

    @property
    def wanted(self) -> dict[str, Experiment]:
        """The experiments that `only` selects."""
        only = self.params.only
        return {
            name: experiment
            for name, experiment in self.experiments.items()
            if only is None or name in only or experiment.benchmark in only
        }

    @property
    def catalogue(self) -> Catalogue:
        sources = {
            name: source if source in ("download", "absent") else str(self.locate(source))
            for name, source in self.params.sources.items()
        }
        return Catalogue(self.home / "data", sources, self.dry_run)

    def locate(self, data: str) -> Path:
        """Resolves a data path: under `root` if `dvc add` tracks it there, else under `home`."""
        path = Path(data).expanduser()
        tracked = any((self.root / f"{part}.dvc").is_file() for part in (path, *path.parents))
        top = self.root if tracked and (self.root / path).exists() else self.home
        return top.resolve() / path

    @property
    def store(self) -> Path:
        return run_store(self.home)

    @property
    def reports(self) -> Path:
        return self.root / "reports" / self.profile.name

    @property
    def recorded(self) -> Path:
        """The committed dumps, which no stage writes."""
        return self.root / "reports" / "recorded" / self.profile.name

    def lock(self, name: str) -> AbstractContextManager[object]:
        """Makes launchers take turns at files that each of them reads and then rewrites."""
        return nullcontext() if self.dry_run else FileLock(self.store / "locks" / name)

    def output(self, stage: str) -> Path:
        return stage_output(self.root, self.profile.name, stage)

    def data_of(self, experiment: Experiment) -> str:
        """Its data set, or the profile's stand-in. A user's own images are never replaced."""
        data = self.benchmarks[experiment.benchmark].data
        return self.profile.stand_in or data if data in NAMED else data

    def reading_of(self, experiment: Experiment) -> ReadOptions:
        """The benchmark's read options. They do not apply to a stand-in."""
        benchmark = self.benchmarks[experiment.benchmark]
        if self.data_of(experiment) != benchmark.data:
            return ReadOptions()
        return ReadOptions(benchmark.label_column, benchmark.skip_unreadable)

    def inputs_of(self, experiment: Experiment) -> list[str]:
        """Its data set, then its auxiliary set if it declares one."""
        data, auxiliary = self.data_of(experiment), experiment.settings.get("auxiliary")
        if auxiliary is None:
            return [data]
        return [data, NAMED[data].auxiliary if data == self.profile.stand_in else str(auxiliary)]

    def job(self, experiment: str, spec: RunSpec) -> Job:
        """Runs are stored by key outside the stages' outputs, which DVC clears before a stage."""
        events = self.home / "data" / "tensorboard" / self.profile.name
        declared = self.experiments.get(experiment)
        repeated = declared and self.class_orders_of(declared)
        order = order_seed(spec) if repeated else None
        return Job.stored(experiment, spec, self.store, events, order)
