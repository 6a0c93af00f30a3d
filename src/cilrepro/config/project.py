"""A pipeline project: its parameters, its experiments and the paths of their files."""

import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from filelock import FileLock
from pydantic import ConfigDict, Field, PositiveInt

from cilrepro.config.experiment import Experiment
from cilrepro.config.params import Params, Seeds
from cilrepro.config.paths import project_home, run_store, stage_output, tensorboard_logs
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
OTHERS = "others"  # the training stage of all methods that have none of their own
ClassOrders = Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], Field(min_length=1)]
_NAME = re.compile(r"\w[\w.+-]*")  # of an experiment: it names a folder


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
    allow_near_copies: bool = False
    crop_wide: bool = False
    class_orders: ClassOrders | None = None  # values of `class_order`, each run with every seed


class _Declared(_Entry):
    method: str  # a name, or the path of a .py file
    title: str = Field(default_factory=lambda given: Path(given.get("method", "")).stem)
    benchmark: str
    min_acc: bool = False


class _Declarations(FrozenModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    benchmarks: dict[str, Any]
    experiments: dict[str, Any]
    train_stages: list[str] = Field(default_factory=list)
    only_in: dict[str, list[str]] = Field(default_factory=dict)


def _experiment(
    name: str, entry: object, benchmarks: dict[str, Benchmark], params: Params, profile: Profile
) -> Experiment:
    """What an entry of stages/experiments.yaml asks for, under these parameters."""
    where = f"{EXPERIMENTS}, experiment {name}"
    if not _NAME.fullmatch(name):
        raise UserError(
            f"In {where}: a name takes letters, digits and _ . + - only. Put the rest in title."
        )
    own = _Declared.parse(entry, where)
    if own.benchmark not in benchmarks:
        raise UserError(f"In {where}: {unknown('benchmark', own.benchmark, benchmarks)}")
    benchmark = benchmarks[own.benchmark]
    for budget in filter(None, (own.budget, benchmark.budget)):
        if budget not in budgets():
            raise UserError(f"In {where}: {unknown('budget', budget, budgets())}")
    scale, shared = profile.under(own.budget or benchmark.budget), params.settings()
    if own.min_acc and params.min_acc_scan:
        shared = {"min_acc_scan": True} | shared
    elif own.min_acc and profile.exact_min_acc:
        scale = scale.model_copy(update={"settings": scale.settings | {"eval_every": 1}})
    data, auxiliary = benchmark.data, own.settings.get("auxiliary")
    reading = ReadOptions(
        benchmark.label_column,
        benchmark.skip_unreadable,
        benchmark.allow_near_copies,
        benchmark.crop_wide,
    )
    if profile.stand_in and data in NAMED:  # a user's own images are never replaced
        data, reading = profile.stand_in, ReadOptions()
        auxiliary = auxiliary and NAMED[data].auxiliary
    return Experiment(
        method=own.method,
        data=data,
        profile=scale,
        choices={"benchmark": benchmark.settings, "params": shared, "experiment": own.settings},
        seeds=sorted(set(params.seeds or own.seeds or benchmark.seeds or scale.seeds)),
        image_size=benchmark.image_size,
        flip=benchmark.flip,
        read_options=reading,
        title=own.title,
        benchmark=own.benchmark,
        budget=own.budget or benchmark.budget,
        min_acc=own.min_acc,
        class_orders=sorted(set(benchmark.class_orders or [])),
        auxiliary=None if auxiliary is None else str(auxiliary),
    )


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
    train_stages: list[str]
    only_in_profile: list[str] | None  # what the profile runs, unless params.yaml has `only`
    dry_run: bool = False  # nothing is downloaded

    @classmethod
    def open(cls, profile: str | None = None) -> Self:
        """The project in the working directory, at `profile` or at that of params.yaml."""
        if not EXPERIMENTS.exists():
            raise UserError(
                f"There is no {EXPERIMENTS} here. Run this in a project's top folder, "
                "or make a project with `cilrepro init DIR`."
            )
        params = Params.parse(read_yaml(Path("params.yaml")), "params.yaml")
        external = [name for name in NAMED if not NAMED[name].embedded]
        for name in params.sources:
            if name not in external:
                raise UserError(f"In params.yaml: {unknown('source', name, external)}")
        return cls.at(Path(), params, load_profile(profile or params.profile))

    @classmethod
    def at(cls, root: Path, params: Params, scale: Profile) -> Self:
        declared = _Declarations.parse(read_yaml(root / EXPERIMENTS), str(EXPERIMENTS))
        benchmarks = {
            name: Benchmark.parse(entry, f"{EXPERIMENTS}, benchmark {name}")
            for name, entry in declared.benchmarks.items()
        }
        experiments = {
            name: _experiment(name, entry, benchmarks, params, scale)
            for name, entry in declared.experiments.items()
        }
        only = declared.only_in.get(scale.name)
        for name in params.only or only or []:
            if name not in (known := [*benchmarks, *experiments]):
                where = "params.yaml, only" if params.only else f"{EXPERIMENTS}, only_in"
                raise UserError(f"In {where}: {unknown('name', name, known)}")
        stages = declared.train_stages
        return cls(root, project_home(), params, scale, benchmarks, experiments, stages, only)

    @property
    def wanted(self) -> dict[str, Experiment]:
        """The experiments that `only` selects."""
        only = self.params.only or self.only_in_profile
        return {
            name: experiment
            for name, experiment in self.experiments.items()
            if only is None or name in only or experiment.benchmark in only
        }

    @property
    def next_step(self) -> str:
        """The instruction that brings finished runs into the report, to end a sentence with."""
        if self.profile.name == self.params.profile:
            return "run `dvc repro`"
        return f"set 'profile: {self.profile.name}' in params.yaml and run `dvc repro`"

    def stage_of(self, name: str) -> str:
        """The training stage that holds an experiment."""
        method = self.experiments[name].method
        return method if method in self.train_stages else OTHERS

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

    def job(self, experiment: str, spec: RunSpec) -> Job:
        """Runs are stored by key outside the stages' outputs, which DVC clears before a stage."""
        events = tensorboard_logs(self.home, self.profile.name)
        order = order_seed(spec) if self.experiments[experiment].class_orders else None
        return Job.stored(experiment, spec, self.store, events, order)
