"""Lays what was chosen over the profile and the recipe, and notes where each setting came from."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from cilrepro.config.backbones import with_prefix
from cilrepro.config.experiment import DECLARED, Experiment
from cilrepro.config.file_guard import guard_files
from cilrepro.config.limits import check_limits
from cilrepro.config.own_recipes import fine_tuning, keeps_backbone, least_steps
from cilrepro.config.profiles import Profile
from cilrepro.core import Method, OnlineSettings, Request, Schedule
from cilrepro.core.loading import load_method
from cilrepro.core.online import ONLINE, PROTOCOL
from cilrepro.data.task_split import TaskSplit
from cilrepro.datasets.class_names import class_name
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.settings import FrozenModel
from cilrepro.store.spec import INCIDENTAL, Choice, Origin
from cilrepro.training.classifiers import ClassifierSettings
from cilrepro.training.hardware import NumericSettings
from cilrepro.training.least_steps import StepSettings
from cilrepro.training.task_models import KeepSettings
from cilrepro.weights.info import InputSettings, is_external

# The settings of every method. An optional group yields to a method's setting of the same name.
COMMON: tuple[type[FrozenModel], ...] = (TaskSplit, EvalSchedule, NumericSettings)
OPTIONAL: tuple[type[FrozenModel], ...] = (
    StepSettings,
    ClassifierSettings,
    KeepSettings,
    InputSettings,
)
_FLAGS = {
    "seed": "Use --seed, or in a pipeline the key seeds",
    "image_size": "Use --image-size, or in a pipeline a benchmark's key image_size",
    "flip": "Use --no-flip, or in a pipeline a benchmark's key flip",
}


@dataclass(frozen=True)
class Resolved:
    """The part of a spec that needs no images. See `RunSpec` for the fields."""

    kind: type[Method]
    settings: dict[str, Any]
    origins: dict[str, Origin]
    departures: list[str]
    changes: list[str]
    frozen: bool


def resolve_settings(
    method: str, profile: Profile, chosen: dict[str, Any], size: int = 32, data: str | None = None
) -> dict[str, Any]:
    """The settings that these flags give. Without `data`, the images count as a stand-in."""
    return settings_of(Experiment(method, data or "", profile, {"flag": chosen}), size).settings


def settings_of(
    experiment: Experiment, size: int = 32, data: DatasetInfo | None = None
) -> Resolved:
    """For images of this `size`. Defaults that depend on more of them need their `data`."""
    method, profile = experiment.method, experiment.profile
    guard_files(method, _values(experiment.chosen()))
    kind, where = load_method(method), f"the settings of {method}"
    chosen = _checked(experiment.chosen(_names(kind)), kind, method)
    values, tasks = _values(chosen), {}
    online = _online_recipe(kind, values)
    if data and "tasks" not in chosen:
        tasks["tasks"] = _default_tasks(TaskSplit.pick(online | values, where), len(data.classes))
    recipe = _recipe(kind, method, Request(size, tasks | values), online)
    scaled, stand_in = profile.scale(method, recipe), experiment.data in ("", profile.stand_in)
    if keeps_backbone(kind, recipe, values, stand_in):
        scaled.pop("backbone", None)
    frozen = kind.trains_no_network(kind.Settings.pick(recipe | scaled | values, where))
    tuning = {} if frozen else fine_tuning(recipe, values)
    if (frozen or online) and not stand_in:  # it is cheap at full scale
        scaled = {key: scaled[key] for key in scaled if key == "threads" and not frozen}
    recipe, scaled = recipe | tuning, {key: scaled[key] for key in scaled if key not in tuning}
    defaults = online | tasks | {"classifier": kind.default_classifier} | recipe
    lengthens = not (frozen or online) and StepSettings in _groups(kind)
    if data and data.source not in NAMED and lengthens:
        defaults["least_steps"] = least_steps(values, bool(tuning))
    layers = _from("recipe", defaults) | _from("profile", scaled) | chosen
    if frozen:  # it has no schedule
        layers |= _from("recipe", {key: recipe[key] for key in Schedule.names()})
    check_limits(settings := _validated(_values(layers), kind, where))
    for key in set(chosen) - set(settings):
        if chosen[key].value is not None:
            raise UserError(
                f"{key} is for a timm or .py backbone. {settings['backbone']} takes the images as "
                "they are stored, at --image-size. Leave it out."
            )

    origins = {key: layers[key].origin if key in layers else "recipe" for key in settings}
    declared = {key: value for group in _groups(kind) for key, value in _defaults(group).items()}
    declared |= defaults | _values(_checked(experiment.chosen(origins=DECLARED), kind, method))
    changes = [
        key
        for key, origin in origins.items()
        if origin not in ("recipe", *DECLARED)
        and key not in INCIDENTAL
        and settings[key] != to_jsonable_python(declared[key])
    ]
    departures = [key for key in recipe if settings.get(key, recipe[key]) != recipe[key]]
    return Resolved(kind, settings, origins, departures, changes, frozen)


def setting_names(method: str) -> list[str]:
    return _names(load_method(method))


def _groups(kind: type[Method]) -> list[type[FrozenModel]]:
    own = kind.Settings
    return [*COMMON, *(group for group in OPTIONAL if group.free_beside(own)), own]


def _names(kind: type[Method]) -> list[str]:
    return [name for group in _groups(kind) for name in group.names()]


def _defaults(group: type[FrozenModel]) -> dict[str, Any]:
    return dict(zip(group.names(), (f.default for f in group.model_fields.values()), strict=True))


def _from(origin: Origin, values: dict[str, Any]) -> dict[str, Choice]:
    return {key: Choice(value, origin) for key, value in values.items()}


def _values(choices: dict[str, Choice]) -> dict[str, Any]:
    return {key: choice.value for key, choice in choices.items()}


def _recipe(
    kind: type[Method], method: str, request: Request, online: dict[str, Any]
) -> dict[str, Any]:
    """The method's published settings, under the online protocol if that applies."""
    where = f"the Settings of {method}, which each need a valid default"
    published = dict(kind.Settings.recipe(request))
    published |= {key: online[key] for key in kind.Settings.names() if key in online}
    names = InputSettings.names() if InputSettings.free_beside(kind.Settings) else []
    inputs = InputSettings.parse({k: published.pop(k) for k in names if k in published}, where)
    own = kind.Settings.parse(published, where).model_dump(mode="json")
    return own | inputs.model_dump(mode="json", exclude_none=True)


def _online_recipe(kind: type[Method], chosen: dict[str, Any]) -> dict[str, Any]:
    """The settings that `variant=online` stands for. There are none unless it applies."""
    own: type[Any] = kind.Settings
    if not issubclass(own, OnlineSettings):
        return {}
    if chosen.get("variant", own.model_fields["variant"].default) != ONLINE:
        return {}
    recipe, names = PROTOCOL | own.online_recipe | {"variant": ONLINE}, _names(kind)
    if is_external(backbone := (_defaults(own) | own.recipe(Request()))["backbone"]):
        recipe["backbone"] = backbone  # a protocol never swaps pretrained weights for random ones
    return {key: value for key, value in recipe.items() if key in names}


def _checked(choices: dict[str, Choice], kind: type[Method], method: str) -> dict[str, Choice]:
    """Refuses unknown keys, parses values, and adds the choices that these imply."""
    fields = {
        key: field
        for group in _groups(kind)
        for key, field in zip(group.names(), group.model_fields.values(), strict=True)
    }
    chosen = {}
    for key, (value, origin) in choices.items():
        if key not in fields:
            hint = key in _FLAGS and f"{key} is not a setting. {_FLAGS[key]}."
            raise UserError(hint or unknown(f"setting of {method}", key, fields))
        if key != "tasks" or value is not None:
            chosen[key] = Choice(_parsed(key, value, fields[key].annotation), origin)
    sizes, origin = chosen.get("task_sizes", Choice(None, "recipe"))
    if isinstance(sizes, list | tuple) and sizes:
        for key, implied in (("tasks", len(sizes)), ("first_task", sizes[0])):
            if key in chosen and (value := chosen[key].value) not in (None, implied):
                raise UserError(f"task_sizes is {sizes}, but {key} is {value}. Give one.")
        chosen |= _from(origin, {"tasks": len(sizes), "first_task": None})
    for key in (alternatives := kind.Settings.alternatives):
        if key in chosen and chosen[key].value is not None:
            chosen = _from(chosen[key].origin, dict.fromkeys(alternatives)) | chosen
    return chosen


def _parsed(key: str, value: Any, annotation: Any) -> Any:
    if isinstance(value, str):  # "20", or "no"
        with suppress(ValidationError):  # reported later, when its group is validated
            value = TypeAdapter(annotation or Any).validate_python(value)
    if key == "backbone" and isinstance(value, str):
        return with_prefix(value)
    if key == "class_order" and isinstance(value, list | tuple):
        return [class_name(str(name)) for name in value]
    return value


def _validated(values: dict[str, Any], kind: type[Method], where: str) -> dict[str, Any]:
    """Every setting, but those of the input only for a timm or .py backbone."""
    settings: dict[str, Any] = {}
    for group in _groups(kind):
        picked = group.pick(values, where).model_dump(mode="json")
        if group is not InputSettings or is_external(str(values["backbone"])):
            settings |= picked
    return settings


def _default_tasks(asked: TaskSplit, available: int) -> int:
    """The papers' ten tasks, or as many as can have two classes each."""
    first = asked.first_task or 0
    left = (asked.classes or available) - first
    later = max(left // 2, 1) if left > 0 else 0
    return min(asked.tasks, later + 1 if first else later)
