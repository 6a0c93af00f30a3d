"""The scales at which the papers can be regenerated."""

from functools import cache
from pathlib import Path
from typing import Any

from cilrepro.errors import UserError, unknown
from cilrepro.files import read_yaml
from cilrepro.settings import Frozen


class Profile(Frozen):
    """See profiles.yaml."""

    name: str
    seeds: list[int]
    settings: dict[str, Any]
    epoch_share: float = 1.0
    lr_factor: float = 1.0
    exact_min_acc: bool = False
    stand_in: str | None = None

    def scale(self, recipe: dict[str, Any]) -> dict[str, Any]:
        """A method's published settings, at this profile's scale."""
        epochs = max(1, round(recipe["epochs"] * self.epoch_share))
        lr = float(f"{recipe['lr'] * self.lr_factor:.12g}")  # 0.1 × 3 is 0.3, as a user types it
        return recipe | {"epochs": epochs, "lr": lr} | self.settings


@cache
def load_profile(name: str) -> Profile:
    file = Path(__file__).with_name("profiles.yaml")
    profiles = read_yaml(file)
    if name not in profiles:
        raise UserError(unknown("profile", name, profiles))
    return Profile.parse({"name": name, **profiles[name]}, str(file))
