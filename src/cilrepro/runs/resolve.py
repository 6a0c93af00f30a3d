"""Resolves a method, a profile and a user's choices into the spec of a run."""

from typing import Any

from cilrepro.data.tasks import Sequencing
from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.probes import Probes
from cilrepro.methods.core.discovery import load_method
from cilrepro.runs.profiles import Profile
from cilrepro.runs.spec import RunSpec, code_hash
from cilrepro.settings import Frozen
from cilrepro.sources.images import Prepared
from cilrepro.training.hardware import Numerics

COMMON: tuple[type[Frozen], ...] = (Sequencing, Probes, Numerics)


def _groups(method: str) -> list[type[Frozen]]:
    return [*COMMON, load_method(method).Settings]


def setting_names(method: str) -> list[str]:
    return [name for group in _groups(method) for name in group.names()]


def resolve_settings(method: str, profile: Profile, chosen: dict[str, Any]) -> dict[str, Any]:
    """The user's choices win over the profile, and the profile over the method's recipe."""
    known = setting_names(method)
    for key in chosen:
        if key not in known:
            raise UserError(unknown(f"setting of {method}", key, known))
    values = profile.scale(load_method(method).Settings().model_dump()) | chosen
    settings: dict[str, Any] = {}
    for group in _groups(method):
        settings |= group.pick(values, f"the settings of {method}").model_dump(mode="json")
    return settings


def resolve(
    method: str, data: Prepared, profile: Profile, chosen: dict[str, Any], seed: int
) -> RunSpec:
    kind, settings = load_method(method), resolve_settings(method, profile, chosen)
    sizes = Sequencing.pick(settings).sizes(len(data.classes))
    if kind.separated_softmax and min(sizes) < 2:
        raise UserError(
            f"{method} takes a softmax over each task's own classes, so it learns nothing from a "
            f"task of one class. Cut the {sum(sizes)} classes into fewer tasks."
        )
    recipe = kind.Settings().model_dump(mode="json")
    return RunSpec(
        method=method,
        seed=seed,
        settings=settings,
        departures=[key for key in recipe if settings[key] != recipe[key]],
        task_sizes=sizes,
        data=data,
        code=code_hash(method),
    )
