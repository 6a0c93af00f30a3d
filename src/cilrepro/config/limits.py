"""Refuses settings so large that a run would fill the memory or never end."""

from typing import Any

from cilrepro.errors import UserError

# By the end of a setting's name.
_MOST = {
    "batch_size": 16_384,
    "epochs": 100_000,
    "_steps": 10**7,
    "_rounds": 10**5,
    "threads": 1024,
}


def check_limits(settings: dict[str, Any]) -> None:
    for key, value in settings.items():
        for end, most in _MOST.items():
            if key.endswith(end) and isinstance(value, int | float) and value > most:
                raise UserError(f"{key} is {value:,}, and may be at most {most:,}. Lower it.")
    for key in (key for key in settings if key.endswith("_epochs")):  # multiples of `epochs`
        if isinstance(value := settings[key], float) and value * settings["epochs"] > 10**6:
            raise UserError(f"{key} times epochs may be at most {10**6:,}. Lower one of them.")
