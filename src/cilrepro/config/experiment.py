"""An experiment: what was asked for, by a command's flags or by a project's files. No torch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic_core import to_jsonable_python

from cilrepro.config.paths import located
from cilrepro.config.profiles import Profile, load_profile
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.own_files import backbone_files, hashes, method_files
from cilrepro.store.job import Parent
from cilrepro.store.spec import Choice, Origin
from cilrepro.weights.info import TIMM, is_path

# Where a user can choose a setting. A later place wins over an earlier one, and all of them win
# over the profile, which wins over the method's recipe.
_PRECEDENCE: tuple[Origin, ...] = ("benchmark", "params", "experiment", "flag")
DECLARED: tuple[Origin, ...] = ("benchmark", "experiment")  # what makes an experiment itself


@dataclass(frozen=True)
class Experiment:
    method: str  # a name, or the path of a .py file
    data: str  # a set's name, or a path
    profile: Profile = field(default_factory=lambda: load_profile("paper"))
    choices: Mapping[Origin, dict[str, Any]] = field(default_factory=dict)
    seeds: Sequence[int] = (0,)
    image_size: int | None = None
    flip: bool = True
    read_options: ReadOptions = field(default_factory=ReadOptions)
    auxiliary: str | None = None  # the name or path of its unlabelled images
    parent: Parent | None = None  # the finished run that it goes on from
    # Only an experiment of a project has these.
    title: str = ""
    benchmark: str = ""
    budget: str | None = None
    min_acc: bool = False
    class_orders: Sequence[int] = ()  # values of `class_order`, each run with every seed

    @property
    def settings(self) -> dict[str, Any]:
        """Those of its own entry in stages/experiments.yaml."""
        return self.choices.get("experiment", {})

    @property
    def sets(self) -> list[str]:
        """Its data set, then its auxiliary set if it declares one."""
        return [self.data] if self.auxiliary is None else [self.data, self.auxiliary]

    def choosing(self, origin: Origin, /, **values: Any) -> Self:
        own = self.choices.get(origin, {}) | values
        return replace(self, choices={**self.choices, origin: own})

    def chosen(
        self, known: Collection[str] | None = None, origins: Collection[Origin] = _PRECEDENCE
    ) -> dict[str, Choice]:
        """The choice that wins for each setting.

        params.yaml speaks to all experiments at once, so its keys reach only a method that has
        them among its `known` settings.
        """
        return {
            key: Choice(value, origin)
            for origin in _PRECEDENCE
            for key, value in self.choices.get(origin, {}).items()
            if origin in origins and (origin != "params" or known is None or key in known)
        }

    def asked(self, known: Collection[str]) -> dict[str, Choice]:
        """All that the resolver is given apart from the method, in the form that a run stores."""
        profile = self.profile
        factors = {"epoch_share": profile.epoch_share, "lr_factor": profile.lr_factor}
        scale = {
            key: value for key, value in profile.overrides(self.method).items() if key in known
        }
        asked = {key: Choice(value, "profile") for key, value in (factors | scale).items()}
        if not self.flip:
            asked["flip"] = Choice(False, "benchmark" if self.benchmark else "flag")
        return {
            key: Choice(_storable(key, value), origin)
            for key, (value, origin) in (asked | self.chosen(known)).items()
        }

    def files(self, settings: Mapping[str, Any]) -> dict[str, str]:
        """The hashes of the user's own files: its method's, and those of a backbone it chooses."""
        files = method_files(self.method, settings)
        backbone = str(self.chosen().get("backbone", [""])[0]).removeprefix(TIMM)
        if backbone.endswith(".py") or is_path(backbone):
            files += backbone_files(located(backbone))
        return hashes(dict.fromkeys(files))


def _storable(key: str, value: object) -> Any:
    """A record holds no path. What lies at one is known by its hash."""
    if key in ("backbone", "auxiliary") and value is not None:
        return Path(str(value)).name
    return to_jsonable_python(value, fallback=str)
