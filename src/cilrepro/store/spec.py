"""Everything that decides a run's result. Imports no torch."""

from typing import Any

from pydantic import SerializerFunctionWrapHandler, model_serializer

from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import counted
from cilrepro.files import digest
from cilrepro.settings import FrozenModel
from cilrepro.weights.info import BackboneInfo, InputSettings

FROZEN = "no network is trained"  # such a run's settings hold a schedule that it never used
# What no setting says. A test holds both to the methods' plans.
_TWICE_THE_FIRST_TASK = ("apr", "dpcr", "lwf-ldc")
_FIRST_TASK_ALONE = ("fecam", "fetril")


class RunSpec(FrozenModel):
    method: str  # a name, or the path of a file
    seed: int
    settings: dict[str, Any]  # all of them, defaults included
    departures: list[str]  # the settings that differ from the method's published recipe
    task_sizes: list[int]
    class_order: list[str]  # the names of the classes used
    data: DatasetInfo
    auxiliary: DatasetInfo | None = None  # unlabelled images, for a method that takes them
    code: str
    backbone: BackboneInfo | None = None  # of a timm model or a user's file
    frozen: bool = False  # whether the method trains no network, so that it has no schedule

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {k: v for k, v in dump(self).items() if v or k not in ("backbone", "frozen")}

    @property
    def key(self) -> str:
        """Equal keys give equal results. The code's hash stands for the method."""
        backbone = [self.backbone.model_dump(mode="json")] if self.backbone else []
        return digest([self.seed, self.settings, self.images_key, self.code, *backbone])

    @property
    def images_key(self) -> str:
        sets = " and ".join(each.fingerprint for each in (self.data, self.auxiliary) if each)
        return sets if self.data.mirror else f"{sets}, never flipped"

    @property
    def first_schedule(self) -> tuple[int, float]:
        """The first task's epochs and learning rate."""
        epochs, lr = self.settings["epochs"], self.settings["lr"]
        if self.method.endswith(".py"):  # a user's settings may mean anything
            return epochs, lr
        factor = self.settings.get("first_epochs", 2 if self.method in _TWICE_THE_FIRST_TASK else 1)
        return max(1, round(factor * epochs)), self.settings.get("first_lr", lr)

    @property
    def trains_later_tasks(self) -> bool:
        return not self.frozen and self.method not in _FIRST_TASK_ALONE

    def schedule(self) -> str:
        """The epochs and learning rate of each task's main phase, in words."""
        if self.frozen:
            return FROZEN
        epochs, lr = self.first_schedule
        if not self.trains_later_tasks:
            return f"{counted(epochs, 'epoch')} at rate {lr:g} in the first task alone"
        later = self.settings["epochs"], self.settings["lr"]
        if len(self.task_sizes) == 1 or later == (epochs, lr):
            return f"{counted(epochs, 'epoch')} a task at rate {lr:g}"
        first = f"{epochs} at {lr:g} in the first"
        return f"{counted(later[0], 'epoch')} a task at rate {later[1]:g} ({first})"

    def describe(self) -> str:
        """The data, network and schedule, which belong beside every number."""
        data, settings, tasks = self.data, self.settings, len(self.task_sizes)
        network = settings["backbone"]
        if self.backbone and self.backbone.size:
            scaled = f", scaled from {data.size}" if data.size != self.backbone.size else ""
            network += f" at {self.backbone.size} pixels{scaled}"
        training = self.schedule()
        if self.frozen:
            training = "frozen" if self.backbone else "frozen at random weights"
        return (
            f"{data.name} ({data.train_images:,} training and {data.test_images:,} test images), "
            f"{sum(self.task_sizes)} of its {len(data.classes)} classes "
            f"in {counted(tasks, 'task')}, "
            f"{network}, {training}"
        )

    def differences(self, other: "RunSpec") -> list[str]:
        """How `other` differs from this run, as phrases for an error message."""

        def facts(spec: RunSpec) -> dict[str, Any]:
            identity = {"seed": spec.seed, "data": spec.images_key, "code": spec.code}
            if spec.backbone and self.settings["backbone"] == other.settings["backbone"]:
                identity["backbone files"] = [spec.backbone.weights, spec.backbone.code]
            inputs = dict.fromkeys(InputSettings.names())  # listed only once one is changed
            return {"method": spec.method} | inputs | spec.settings | identity

        mine, theirs = facts(self), facts(other)
        plainly = {"code": "the method's or cilrepro's training code has changed"}
        plainly["backbone files"] = "the backbone's weights or code have changed"
        if self.data.mirror == other.data.mirror:
            plainly["data"] = "the images differ, or have changed"
        return [
            plainly.get(key, f"{key} is {theirs[key]} there and {mine[key]} here")
            for key in mine
            if key in theirs and mine[key] != theirs[key]
        ]
