"""A pipeline project: its parameters, its experiments and where their files lie."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from cilrepro.errors import UserError, unknown
from cilrepro.files import read_yaml
from cilrepro.runs.folder import Job, RunFolder
from cilrepro.runs.profiles import Profile, load_profile
from cilrepro.runs.spec import RunSpec
from cilrepro.settings import Frozen
from cilrepro.sources.catalogue import Catalogue
from cilrepro.sources.named import NAMED

EXPERIMENTS = Path("stages/experiments.yaml")


class Params(Frozen):
    """params.yaml, which describes each key."""

    profile: str = "quick"
    seeds: Annotated[list[NonNegativeInt], Field(min_length=1)] | None = None
    sources: dict[str, str] = Field(default_factory=dict)
    leading_weight: float | None = Field(None, ge=0, alias="lambda")
    epochs: PositiveInt | None = None
    lr: PositiveFloat | None = None
    backbone: str | None = None
    eval_every: NonNegativeInt | None = None
    min_acc_scan: bool = False

    def settings(self) -> dict[str, Any]:
        """The values that go to every method that has such a setting."""
        own = {"profile", "seeds", "sources", "min_acc_scan"}
        return self.model_dump(exclude=own, exclude_none=True)


class Benchmark(Frozen):
    data: str
    settings: dict[str, Any] = Field(default_factory=dict)
    budget: str | None = None


class Experiment(Frozen):
    title: str
    method: str
    benchmark: str
    settings: dict[str, Any] = Field(default_factory=dict)
    min_acc: bool = False
    budget: str | None = None


class _Declared(Frozen):
    benchmarks: dict[str, Benchmark]
    experiments: dict[Annotated[str, Field(pattern=r"^\w[\w.+-]*$")], Experiment]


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

    @classmethod
    def open(cls, profile: str | None = None) -> Self:
        """The project in the working directory, at `profile` or at that of params.yaml."""
        root = Path()
        if not EXPERIMENTS.exists():
            raise UserError(
                f"There is no {EXPERIMENTS} here. Run this in the project's top folder."
            )
        params = Params.parse(read_yaml(root / "params.yaml"), "params.yaml")
        external = [name for name in NAMED if not NAMED[name].embedded]
        for name in params.sources:
            if name not in external:
                raise UserError(f"In params.yaml: {unknown('source', name, external)}")
        declared = _Declared.parse(read_yaml(EXPERIMENTS), str(EXPERIMENTS))
        for name, experiment in declared.experiments.items():
            if experiment.benchmark not in declared.benchmarks:
                problem = unknown("benchmark", experiment.benchmark, declared.benchmarks)
                raise UserError(f"In {EXPERIMENTS}, experiment {name}: {problem}")
        home = Path(os.environ.get("DVC_ROOT", root))
        chosen = load_profile(profile or params.profile)
        return cls(root, home, params, chosen, declared.benchmarks, declared.experiments)

    def budget_of(self, experiment: Experiment) -> str | None:
        return experiment.budget or self.benchmarks[experiment.benchmark].budget

    def scale_of(self, experiment: Experiment) -> Profile:
        return self.profile.under(self.budget_of(experiment))

    def seeds_of(self, experiment: Experiment) -> list[int]:
        return sorted(set(self.params.seeds or self.scale_of(experiment).seeds))

    @property
    def catalogue(self) -> Catalogue:
        sources = {
            name: source
            if source in ("download", "absent")
            else str(self.home / Path(source).expanduser())
            for name, source in self.params.sources.items()
        }
        return Catalogue(self.home / "data", sources)

    @property
    def reports(self) -> Path:
        return self.root / "reports" / self.profile.name

    @property
    def recorded(self) -> Path:
        """The committed dumps, which no stage writes."""
        return self.root / "reports" / "recorded" / self.profile.name

    def output(self, stage: str) -> Path:
        return self.root / "data" / self.profile.name / stage

    def data_of(self, experiment: Experiment) -> str:
        return self.profile.stand_in or self.benchmarks[experiment.benchmark].data

    def inputs_of(self, experiment: Experiment) -> list[str]:
        """Its data set, then its auxiliary set if it declares one."""
        data, auxiliary = self.data_of(experiment), experiment.settings.get("auxiliary")
        if auxiliary is None:
            return [data]
        return [data, NAMED[data].auxiliary if self.profile.stand_in else str(auxiliary)]

    def job(self, experiment: str, spec: RunSpec) -> Job:
        """Runs are stored by key outside the stages' outputs, which DVC clears before a stage."""
        store = self.home / "data" / "runs"
        return Job(experiment, spec, RunFolder(store / spec.key), store / "first-tasks")
