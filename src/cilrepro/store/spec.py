"""Everything that decides a run's result, and where each setting came from. Imports no torch."""

from typing import Any, Literal, NamedTuple

from pydantic import Field

from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import counted
from cilrepro.files import digest
from cilrepro.settings import FrozenModel
from cilrepro.weights.info import BackboneInfo

FROZEN = "no network is trained"  # such a run's settings hold a schedule that it never used
Origin = Literal["recipe", "profile", "benchmark", "params", "experiment", "flag"]
# These say how a run was asked for, and what its inputs were called there. Experiments that share
# a run each have their own.
LABELS = ("method", "files", "data", "auxiliary", "origins", "asked", "departures", "changes")
# These settings decide how a run is computed or watched, and not what it learns. Two runs that
# differ only in them are the same experiment.
INCIDENTAL = {"eval_every", "eval_dense", "min_acc_scan", "threads", "precision", "keep_tasks"}


class Choice(NamedTuple):
    value: Any
    origin: Origin


class EarlierRun(FrozenModel):
    """A finished run that was extended."""

    key: str
    model: str  # the checksum of its file: one key gives other bits on another processor
    tasks: int  # at its end
    class_counts: list[int]  # at its end
    data: DatasetInfo
    taught: list[str]  # the classes of `data` that it learned from


class RunSpec(FrozenModel):
    method: str  # a name, or the path of a file
    seed: int
    settings: dict[str, Any]  # all of them, defaults included
    origins: dict[str, Origin] = Field(default_factory=dict)  # of each setting
    asked: dict[str, Choice] = Field(default_factory=dict)  # see `Experiment.asked`
    departures: list[str]  # the settings that differ from the method's published recipe
    # The settings that a profile, params.yaml or a flag moved from what the experiment declares.
    changes: list[str] = Field(default_factory=list)
    task_sizes: list[int]
    class_order: list[str]  # the names of the classes used
    data: DatasetInfo  # in an extension, that of the last task
    auxiliary: DatasetInfo | None = None  # unlabelled images, for a method that takes them
    code: str  # the hash of all code that the run executes
    revision: int = 1  # of the built-in methods among that code: see `code_hash.revision`
    files: dict[str, str] = Field(default_factory=dict)  # the hash of each of the user's own
    backbone: BackboneInfo | None = None  # of a timm model or a user's file
    frozen: bool = False  # whether the method trains no network, so that it has no schedule
    # An extension lists the runs before it, and the classes of `data` that its last task learns.
    extends: list[EarlierRun] = Field(default_factory=list)
    taught: list[str] = Field(default_factory=list)
    dropped: list[str] = Field(default_factory=list)  # classes that are never the answer
    renamed: list[tuple[str, str]] = Field(default_factory=list)  # old and new names, in turn

    @property
    def key(self) -> str:
        """Equal keys give equal results. The code's hash stands for the method."""
        key = digest([self.seed, self.settings, *self.context])
        if self.dropped or self.renamed:
            key = digest([key, self.dropped, self.renamed])
        if self.extends:
            return digest([key, self.extends[-1].key, self.extends[-1].model, self.taught])
        return key

    @property
    def context(self) -> list[object]:
        """What decides the result beside the settings and the seed: images, code and files."""
        backbone = [self.backbone.model_dump(mode="json")] if self.backbone else []
        return [self.images_key, self.code, *backbone, *self.files.values()]

    @property
    def images_key(self) -> str:
        sets = " and ".join(each.fingerprint for each in (self.data, self.auxiliary) if each)
        return sets if self.data.mirror else f"{sets}, never flipped"

    def task_images(self) -> list[tuple[DatasetInfo, list[str]]]:
        """For each task: its set, and the classes that it took from there."""
        earlier = self.extends
        first, start, tasks = earlier[0].data if earlier else self.data, 0, []
        for size in self.task_sizes[: earlier[0].tasks if earlier else None]:
            tasks.append((first, self.class_order[start : start + size]))
            start += size
        tasks += [(run.data, run.taught) for run in earlier[1:]]
        return [*tasks, (self.data, self.taught)] if earlier else tasks

    def kept(self, classes: list[str]) -> list[str]:
        return [name for name in classes if name not in self.dropped]

    def class_counts_after(self) -> list[int]:
        """Each class's training images in all tasks of an extension."""
        before = dict(zip(self.class_order, self.extends[-1].class_counts, strict=False))
        held = dict(zip(self.data.classes, self.data.train_counts, strict=True))
        added = {name: held[name] for name in self.taught}
        return [before.get(name, 0) + added.get(name, 0) for name in self.class_order]

    def schedule(self) -> str:
        """The epochs and learning rate of the settings. A finished run knows each phase's."""
        if self.frozen:
            return FROZEN
        least = self.settings.get("least_steps")
        more = f", or more to reach {least} steps a task," if least else ""
        return f"{counted(self.settings['epochs'], 'epoch')}{more} at rate {self.settings['lr']:g}"

    def describe(self) -> str:
        """The data, network and schedule, which belong beside every number."""
        data, network, tasks = self.data, self.settings["backbone"], len(self.task_sizes)
        if self.extends:
            new, known = self.task_sizes[-1], len(self.taught) - self.task_sizes[-1]
            more = f" and more images of {counted(known, 'known class')}" if known else ""
            return (
                f"{data.name} as task {tasks}, with {counted(new, 'new class')}{more}, "
                f"after {counted(len(self.class_order) - new, 'class')}; {network}"
            )
        if self.backbone and self.backbone.size:
            scaled = f", scaled from {data.size}" if data.size != self.backbone.size else ""
            network += f" at {self.backbone.size} pixels{scaled}"
        training = self.schedule()
        if self.frozen:
            training = "frozen" if self.backbone else "frozen at random weights"
        return (
            f"{data.name} ({data.train_images:,} training and {data.test_images:,} test images), "
            f"{sum(self.task_sizes)} of its {len(data.classes)} classes "
            f"in {counted(tasks, 'task')}, {network}, {training}"
        )

    def differences(self, other: "RunSpec") -> list[str]:
        """How `other` differs from this run, as phrases for an error message."""
        if other.extends != self.extends:
            return ["it extends another run" if other.extends else "it extends no run"]
        if (other.dropped, other.renamed) != (self.dropped, self.renamed):
            return ["it renames or drops other classes"]
        if other.taught != self.taught:
            return ["it learned other classes"]

        def facts(spec: RunSpec) -> dict[str, Any]:
            identity = {"seed": spec.seed, "data": spec.images_key, "code": spec.code}
            if spec.backbone and self.settings["backbone"] == other.settings["backbone"]:
                identity["backbone files"] = [spec.backbone.weights, spec.backbone.code]
            return {"method": spec.method} | spec.settings | identity

        mine, theirs = facts(self), facts(other)
        plainly = {"code": "the method's or cilrepro's training code has changed"}
        plainly["backbone files"] = "the backbone's weights or code have changed"
        if self.data.mirror == other.data.mirror:
            plainly["data"] = "the images differ, or have changed"
        phrases = [
            plainly.get(key, f"{key} is {theirs[key]} there and {mine[key]} here")
            for key in mine
            if key in theirs and mine[key] != theirs[key]
        ]
        edited = [name for name, held in self.files.items() if other.files.get(name, held) != held]
        return phrases + [f"{name} has changed" for name in edited]
