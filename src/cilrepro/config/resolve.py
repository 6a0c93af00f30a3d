"""Resolves a method, a profile and a user's choices into the spec of a run."""

from contextlib import suppress
from typing import Any
from unicodedata import normalize

from pydantic import TypeAdapter, ValidationError

from cilrepro.config.backbones import describe_backbone, with_prefix
from cilrepro.config.code_hash import code_hash
from cilrepro.config.own_network import brings_own_network, check_backbone, check_features
from cilrepro.config.profiles import Profile
from cilrepro.core import Request, Schedule
from cilrepro.core.loading import load_method
from cilrepro.core.method import OWN_BACKBONE
from cilrepro.data.task_split import TaskSplit
from cilrepro.data.tasks import class_ranges
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.settings import FrozenModel, OptionalSettings
from cilrepro.store.spec import RunSpec
from cilrepro.training.classifiers import ClassifierSettings
from cilrepro.training.hardware import NumericSettings
from cilrepro.training.task_models import KeepSettings
from cilrepro.weights.info import BackboneInfo, InputSettings, is_external

COMMON: tuple[type[FrozenModel], ...] = (TaskSplit, EvalSchedule, NumericSettings)
OPTIONAL: tuple[type[OptionalSettings], ...] = (ClassifierSettings, KeepSettings, InputSettings)
_FLAGS = {
    "seed": "Use --seed, or in a pipeline the key seeds",
    "image_size": "Use --image-size, or in a pipeline a benchmark's key image_size",
    "flip": "Use --no-flip, or in a pipeline a benchmark's key flip",
}


def _groups(method: str) -> list[type[FrozenModel]]:
    own = load_method(method).Settings
    return [*COMMON, *(group for group in OPTIONAL if group.free_beside(own)), own]


def setting_names(method: str) -> list[str]:
    return [name for group in _groups(method) for name in group.names()]


def _recipe(method: str, chosen: dict[str, Any], size: int) -> dict[str, Any]:
    """The method's published settings, for images of this size."""
    group = load_method(method).Settings
    where = f"the Settings of {method}, which each need a valid default"
    published = dict(group.recipe(Request(size, chosen)))
    names = InputSettings.names() if InputSettings.free_beside(group) else []
    inputs = InputSettings.parse({k: published.pop(k) for k in names if k in published}, where)
    own = group.parse(published, where).model_dump(mode="json")
    return own | inputs.model_dump(mode="json", exclude_none=True)


def trains_no_network(method: str, settings: dict[str, Any]) -> bool:
    kind = load_method(method)
    return kind.trains_no_network(kind.Settings.pick(settings, f"the settings of {method}"))


def _normalise(method: str, chosen: dict[str, Any]) -> dict[str, Any]:
    """Parses string values, normalises class names, and derives `tasks` from `task_sizes`."""
    chosen = dict(chosen)
    for group in _groups(method):
        for key, field in zip(group.names(), group.model_fields.values(), strict=True):
            if isinstance(chosen.get(key), str):  # "20", or "no"
                with suppress(ValidationError):  # reported later, when the group is validated
                    chosen[key] = TypeAdapter(field.annotation or Any).validate_python(chosen[key])
    if isinstance(chosen.get("backbone"), str):
        chosen["backbone"] = with_prefix(chosen["backbone"])
    if isinstance(order := chosen.get("class_order"), list | tuple):
        chosen["class_order"] = [normalize("NFC", str(name)) for name in order]
    if isinstance(sizes := chosen.get("task_sizes"), list | tuple) and sizes:
        for key, implied in (("tasks", len(sizes)), ("first_task", sizes[0])):
            if chosen.get(key) not in (None, implied):
                raise UserError(f"task_sizes is {sizes}, but {key} is {chosen[key]}. Give one.")
        chosen |= {"tasks": len(sizes), "first_task": None}
    return chosen


def _default_tasks(asked: TaskSplit, available: int) -> int:
    """The papers' ten tasks, or as many as can have two classes each."""
    first = asked.first_task or 0
    left = (asked.classes or available) - first
    later = max(left // 2, 1) if left > 0 else 0
    return min(asked.tasks, later + 1 if first else later)


def _check_images(data: DatasetInfo, order: list[int], sizes: list[int]) -> None:
    for task, classes in enumerate(class_ranges(sizes), 1):
        if data.train_counts and sum(data.train_counts[label] for label in order[classes]) < 2:
            raise UserError(
                f"Task {task} has only one training image, of '{data.classes[order[classes][0]]}'. "
                "A task needs two: add images, or use fewer tasks."
            )


def _same_set(one: DatasetInfo, other: DatasetInfo) -> bool:
    """Whether both are the same data set, even at different image sizes."""
    alike = one.name == other.name and one.train_counts == other.train_counts
    return alike or one.fingerprint == other.fingerprint


def resolve_settings(
    method: str, profile: Profile, chosen: dict[str, Any], size: int = 32, data: str | None = None
) -> dict[str, Any]:
    """The user's choices win over the profile, and the profile over the method's recipe.

    `data` names the images. Without it, they count as a stand-in.
    """
    known, chosen = setting_names(method), _normalise(method, chosen)
    for key in chosen:
        if key in _FLAGS and key not in known:
            raise UserError(f"{key} is not a setting. {_FLAGS[key]}.")
        if key not in known:
            raise UserError(unknown(f"setting of {method}", key, known))
    recipe = _recipe(method, chosen, size)
    values = profile.scale(method, recipe)
    values.setdefault("classifier", load_method(method).default_classifier)
    alternatives = load_method(method).Settings.alternatives
    if any(chosen.get(key) is not None for key in alternatives):
        values |= dict.fromkeys(alternatives)
    unused: dict[str, Any] = {}
    if trains_no_network(method, values | chosen):  # it is cheap at full scale, and has no schedule
        unused = {key: recipe[key] for key in Schedule.names()}
        if data not in (None, profile.stand_in):
            values = recipe | {"classifier": values["classifier"]}
    values |= chosen | unused
    settings: dict[str, Any] = {}
    for group in _groups(method):
        picked = group.pick(values, f"the settings of {method}")
        listed = picked.model_dump(exclude_defaults=True) or recipe.keys() & set(group.names())
        if group is InputSettings and not is_external(str(values["backbone"])):
            _refuse_input_settings(chosen, values["backbone"])
        elif group not in OPTIONAL or listed:
            settings |= picked.model_dump(mode="json")
    return settings


def _refuse_input_settings(chosen: dict[str, Any], backbone: str) -> None:
    for key in InputSettings.names():
        if chosen.get(key) is not None:
            raise UserError(
                f"{key} is for a timm or .py backbone. {backbone} takes the images as they are "
                "stored, at --image-size. Leave it out."
            )


def backbone_of(method: str, settings: dict[str, Any]) -> BackboneInfo | None:
    """The timm model or user's file that the settings name, with any change to its input."""
    info = describe_backbone(settings["backbone"])
    free = InputSettings.free_beside(load_method(method).Settings)
    return info.overridden(InputSettings.pick(settings)) if info and free else info


def auxiliary_of(settings: dict[str, Any], data: str) -> str | None:
    """The name or path of the unlabelled images that a run on `data` asks for."""
    if "auxiliary" not in settings:
        return None
    return settings["auxiliary"] or (NAMED[data].auxiliary if data in NAMED else None)


def resolve(
    method: str,
    data: DatasetInfo,
    profile: Profile,
    chosen: dict[str, Any],
    seed: int,
    auxiliary: DatasetInfo | None = None,
) -> RunSpec:
    chosen = _normalise(method, chosen)
    if chosen.get("tasks") is None:
        asked = TaskSplit.pick(chosen | {"tasks": TaskSplit().tasks}, f"the settings of {method}")
        chosen["tasks"] = _default_tasks(asked, len(data.classes))
    settings = resolve_settings(method, profile, chosen, data.size, data.source)
    task_split, recipe = TaskSplit.pick(settings), _recipe(method, chosen, data.size)
    order, sizes = task_split.order(data.classes), task_split.sizes(len(data.classes))
    _check_images(data, order, sizes)
    kind = load_method(method)
    if kind.has_separated_softmax(kind.Settings.pick(settings)) and min(sizes) < 2:
        raise UserError(
            f"{method} takes a softmax over each task's own classes, so it learns nothing from a "
            f"task of one class. Cut the {sum(sizes)} classes into fewer tasks."
        )
    if "auxiliary" in settings:
        if auxiliary is None or _same_set(auxiliary, data):
            raise UserError(
                f"{method} needs unlabelled images that are not the benchmark's own, which would "
                "be replay. Set auxiliary to the name or path of another set."
            )
        settings["auxiliary"] = recipe["auxiliary"] = auxiliary.name  # a record holds no path
    if backbone := backbone_of(method, settings):
        settings["backbone"] = backbone.name  # a record holds no path
    frozen = trains_no_network(method, settings)
    if method.endswith(".py") and brings_own_network(method, settings, data, sizes, backbone):
        settings["backbone"], backbone = OWN_BACKBONE, None
    elif settings["backbone"] == OWN_BACKBONE:
        raise UserError(f"{method} uses one of our backbones, so backbone cannot be own. Name one.")
    if method.endswith(".py"):
        check_features(method, settings, data, sizes, backbone)
    if backbone and not frozen:
        check_backbone(method, settings, data, sizes, backbone)
    return RunSpec(
        method=method,
        seed=seed,
        settings=settings,
        departures=[key for key in recipe if settings.get(key, recipe[key]) != recipe[key]],
        task_sizes=sizes,
        class_order=[data.classes[label] for label in order],
        data=data,
        auxiliary=auxiliary,
        code=code_hash(method),
        backbone=backbone,
        frozen=frozen,
    )
