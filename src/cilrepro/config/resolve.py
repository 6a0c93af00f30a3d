"""Resolves an experiment and its images into the specs of its runs."""

from dataclasses import replace
from typing import Any

from cilrepro.config.backbones import describe_backbone
from cilrepro.config.code_hash import code_hash, revision
from cilrepro.config.experiment import Experiment
from cilrepro.config.layers import settings_of
from cilrepro.config.own_network import brings_own_network, check_backbone, check_features
from cilrepro.core.loading import load_method
from cilrepro.core.method import OWN_BACKBONE
from cilrepro.data.task_split import TaskSplit
from cilrepro.data.tasks import class_ranges
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.scaling import Scaling
from cilrepro.errors import UserError
from cilrepro.store.spec import RunSpec
from cilrepro.weights.info import BackboneInfo, InputSettings


def resolve(
    experiment: Experiment, data: DatasetInfo, auxiliary: DatasetInfo | None = None
) -> list[RunSpec]:
    """A spec for each seed and each class order."""
    if experiment.class_orders and "class_order" in experiment.chosen():
        raise UserError(
            f"Its benchmark {experiment.benchmark} has class_orders, so class_order cannot be set "
            "too. Delete one of them."
        )
    images = data if experiment.flip else data.unflipped()
    repeats = [experiment.choosing("benchmark", class_order=n) for n in experiment.class_orders]
    specs = [_spec(each, images, auxiliary) for each in repeats or [experiment]]
    return [spec.model_copy(update={"seed": seed}) for seed in experiment.seeds for spec in specs]


def backbone_of(method: str, settings: dict[str, Any]) -> BackboneInfo | None:
    """The timm model or user's file that the settings name, with any change to its input."""
    info = describe_backbone(settings["backbone"])
    free = InputSettings.free_beside(load_method(method).Settings)
    return info.overridden(InputSettings.pick(settings)) if info and free else info


def reading_of(experiment: Experiment) -> ReadOptions:
    """The experiment's read options, with the size and scaling that its backbone asks for."""
    if experiment.data in NAMED:
        return experiment.read_options
    if not (info := backbone_of(experiment.method, settings_of(experiment).settings)):
        return experiment.read_options
    scaling = Scaling.pick(dict(info))
    return replace(experiment.read_options, backbone_size=info.size, scaling=scaling)


def _spec(experiment: Experiment, data: DatasetInfo, auxiliary: DatasetInfo | None) -> RunSpec:
    method, resolved = experiment.method, settings_of(experiment, data.size, data)
    settings, task_split = dict(resolved.settings), TaskSplit.pick(resolved.settings)
    order, sizes = task_split.order(data.classes), task_split.sizes(len(data.classes))
    _check_images(data, order, sizes)
    kind = resolved.kind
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
        settings["auxiliary"] = auxiliary.name  # a record holds no path
    if backbone := backbone_of(method, settings):
        settings["backbone"] = backbone.name
    if method.endswith(".py") and brings_own_network(method, settings, data, sizes, backbone):
        settings["backbone"], backbone = OWN_BACKBONE, None
    elif settings["backbone"] == OWN_BACKBONE:
        raise UserError(f"{method} uses one of our backbones, so backbone cannot be own. Name one.")
    if method.endswith(".py"):
        check_features(method, settings, data, sizes, backbone)
    if backbone and not resolved.frozen:
        check_backbone(method, settings, data, sizes, backbone)
    return RunSpec(
        method=method,
        seed=0,
        settings=settings,
        origins=resolved.origins,
        asked=experiment.asked(settings),
        departures=[key for key in resolved.departures if key != "auxiliary"],
        changes=resolved.changes,
        task_sizes=sizes,
        class_order=[data.classes[label] for label in order],
        data=data,
        auxiliary=auxiliary,
        code=code_hash(method),
        revision=revision(method),
        files=experiment.files(settings),
        backbone=backbone,
        frozen=resolved.frozen,
    )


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
