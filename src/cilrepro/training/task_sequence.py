"""The tasks that a runner trains and scores: all of a set's, or one more for a finished run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from cilrepro.data.images import Images, MemmapRows
from cilrepro.data.task_split import TaskSplit
from cilrepro.data.tasks import Task, class_counts, class_ranges, image_format, make_tasks, select
from cilrepro.datasets.images import ImageSet, Split
from cilrepro.evaluation.evaluator import Evaluator
from cilrepro.store.spec import RunSpec
from cilrepro.training.checkpoint import Position


@dataclass(frozen=True)
class Continuation:
    """Where a finished run ended, and the task that follows. All lists include that task."""

    state: dict[str, Tensor]  # as `Runner.model_state` gave it
    position: Position
    classes: list[str]
    task_sizes: list[int]
    class_counts: list[int]
    taught: list[list[str]]  # by task: the classes that had images, known ones too
    sets: list[ImageSet | None]  # by task: where those lie. None if they are gone
    dropped: Sequence[int] = ()  # classes that are never the answer


@dataclass(frozen=True)
class TaskSequence:
    sizes: list[int]  # of the tasks as the method sees them, the earlier ones too
    class_counts: list[int]
    tasks: list[Task]  # those to be trained
    evaluator: Evaluator

    @classmethod
    def whole(
        cls, data: ImageSet, settings: dict[str, Any], incremental: bool, device: torch.device
    ) -> Self:
        split = TaskSplit.pick(settings)
        order, sizes = split.order(data.classes), split.sizes(len(data.classes))
        test = select(data.test, order, 0, image_format(data), device)
        evaluator = Evaluator(test, class_counts(data.test, order), sizes)
        sizes = sizes if incremental else [sum(sizes)]
        tasks = make_tasks(data, order, sizes, device)
        return cls(sizes, class_counts(data.train, order), tasks, evaluator)

    @classmethod
    def continued(cls, data: ImageSet, earlier: Continuation, device: torch.device) -> Self:
        sizes, classes = earlier.task_sizes, earlier.classes
        train = labelled(data, data.train, earlier.taught[-1], classes, device)
        task = Task(len(sizes) - 1, train, class_ranges(sizes)[-1])
        tests = [
            labelled(images, images.test, names, classes, device) if images else None
            for images, names in zip(earlier.sets, earlier.taught, strict=True)
        ]
        present = [each for each in tests if each is not None]
        rows: Any = _JoinedRows([each.images for each in present])
        test = replace(train, images=rows, labels=torch.cat([each.labels for each in present]))
        totals = [0 if each is None else len(each) for each in tests]
        return cls(
            sizes, earlier.class_counts, [task], Evaluator(test, [], sizes, totals, earlier.dropped)
        )


def task_sets(spec: RunSpec, places: Mapping[str, Path]) -> list[ImageSet | None]:
    """Each task's set, if it is in `places`. Tasks may know one set's classes by other names."""
    infos = {data.fingerprint: data for data, _ in spec.task_images()}
    sets = {key: data.load(places[key]) for key, data in infos.items() if key in places}
    return [
        replace(sets[data.fingerprint], classes=data.classes) if data.fingerprint in sets else None
        for data, _ in spec.task_images()
    ]


def task_splits(spec: RunSpec, places: Mapping[str, Path], split: str) -> list[Images | None]:
    """Each task's training or test images, without those of dropped classes."""
    cpu, order = torch.device("cpu"), spec.class_order
    return [
        labelled(data, getattr(data, split), spec.kept(names), order, cpu) if data else None
        for data, (_, names) in zip(task_sets(spec, places), spec.task_images(), strict=True)
    ]


def labelled(
    data: ImageSet, split: Split, names: list[str], classes: list[str], device: torch.device
) -> Images:
    """The images of the classes `names`, in that order, labelled by their place in `classes`."""
    in_set, in_run = ({name: i for i, name in enumerate(each)} for each in (data.classes, classes))
    images = select(split, [in_set[name] for name in names], 0, image_format(data), device)
    labels = torch.tensor([in_run[name] for name in names], dtype=torch.int64, device=device)
    return replace(images, labels=labels[images.labels])


class _JoinedRows:
    """Several sets' images as one sequence, without a copy."""

    def __init__(self, parts: list[Tensor | MemmapRows]) -> None:
        self._parts, self._starts = parts, [0, *accumulate(part.shape[0] for part in parts)]
        self.shape = (self._starts[-1], *parts[0].shape[1:])

    def __getitem__(self, index: Tensor | slice) -> Tensor:
        rows = torch.arange(self.shape[0])[index] if isinstance(index, slice) else index.cpu()
        rows, order = rows.sort()
        pieces = [
            part[rows[(start <= rows) & (rows < start + part.shape[0])] - start]
            for part, start in zip(self._parts, self._starts, strict=False)
        ]
        return torch.cat(pieces)[order.argsort()]
