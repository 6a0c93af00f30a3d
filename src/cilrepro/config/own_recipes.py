"""Defaults for what no paper's recipe was made for: pretrained backbones, and small sets."""

from typing import Any

from cilrepro.config.backbones import is_pretrained
from cilrepro.core import FrozenSettings, Method, Recipe, Request, Schedule
from cilrepro.weights.info import is_external

# These were chosen on held-out training images: see docs/own-data.md.
LEAST_STEPS = 300
_FINE_TUNING_STEPS = 50
# The backbone moves at 5e-5. A new head would need thousands of steps at that rate.
_FINE_TUNING: Recipe = {"optimiser": "adam", "lr": 5e-3, "first_lr": 5e-3, "weight_decay": 0.0}
_FINE_TUNING |= {"backbone_lr_factor": 0.01}


def fine_tuning(recipe: Recipe, chosen: Recipe) -> Recipe:
    """What replaces a from-scratch recipe, which would wreck pretrained features."""
    own_rate = is_external(recipe["backbone"]) and any(
        recipe[key] != Schedule.model_fields[key].default for key in ("optimiser", "lr")
    )
    backbone = str(chosen.get("backbone", recipe["backbone"]))
    decided = chosen.get("optimiser") == "sgd" or {"optimiser", "lr"} <= chosen.keys()
    if own_rate or decided or not (is_external(backbone) and is_pretrained(backbone)):
        return {}
    return {key: value for key, value in _FINE_TUNING.items() if key in recipe}


def least_steps(chosen: Recipe, fine_tuned: bool) -> int:
    return 0 if "epochs" in chosen else _FINE_TUNING_STEPS if fine_tuned else LEAST_STEPS


def keeps_backbone(
    kind: type[Method], recipe: Recipe, chosen: dict[str, Any], stand_in: bool
) -> bool:
    """A profile never swaps pretrained weights for random ones.

    The one exception keeps `quick` offline: our own frozen default, on the stand-in's digits.
    """
    ours = FrozenSettings.recipe(Request(chosen=chosen))["backbone"]
    inherited = issubclass(kind.Settings, FrozenSettings) and recipe["backbone"] == ours
    return is_external(recipe["backbone"]) and not (stand_in and inherited)
