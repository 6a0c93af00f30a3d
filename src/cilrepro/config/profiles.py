"""Profiles: the scales (seeds, epochs, backbone, data) at which the papers can be regenerated."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field

from cilrepro.errors import UserError, unknown
from cilrepro.files import read_yaml
from cilrepro.settings import FrozenModel

_FILE = Path(__file__).with_name("profiles.yaml")
_HIGHEST_RATE = 0.1  # `lr_factor` raises no rate past this


class Profile(FrozenModel):
    """See profiles.yaml."""

    name: str
    seeds: list[int]
    settings: dict[str, Any]
    methods: dict[str, dict[str, Any]] = Field(default_factory=dict)
    epoch_share: float = 1.0
    lr_factor: float = 1.0
    exact_min_acc: bool = False
    stand_in: str | None = None
    budgets: dict[str, dict[str, Any]] = Field(default_factory=dict)

    def under(self, budget: str | None) -> "Profile":
        """This profile with a budget's overrides applied."""
        changes = self.budgets.get(budget or "", {})
        settings = self.settings | changes.get("settings", {})
        return Profile(**self.model_dump() | changes | {"settings": settings})

    def overrides(self, method: str) -> dict[str, Any]:
        """The settings that this profile replaces in a method's recipe."""
        return self.settings | self.methods.get(method, {})

    def scale(self, method: str, recipe: dict[str, Any]) -> dict[str, Any]:
        """The settings in which this profile departs from a method's recipe."""
        scaled: dict[str, Any] = {"epochs": max(1, round(recipe["epochs"] * self.epoch_share))}
        for key in {"lr", "first_lr"} & recipe.keys():
            raised = round(recipe[key] * self.lr_factor, 12)  # 0.1 × 3 is 0.3, as a user types it
            scaled[key] = min(raised, max(recipe[key], _HIGHEST_RATE))
        scaled |= self.overrides(method)
        return {key: value for key, value in scaled.items() if (key, value) not in recipe.items()}


@cache
def _declared() -> dict[str, Any]:
    return read_yaml(_FILE)


def load_profile(name: str) -> Profile:
    if name not in _declared():
        raise UserError(unknown("profile", name, _declared()))
    return Profile.parse({"name": name, **_declared()[name]}, str(_FILE))


def budgets() -> set[str]:
    """The names of the budgets in all profiles."""
    return {name for profile in _declared().values() for name in profile.get("budgets", {})}
