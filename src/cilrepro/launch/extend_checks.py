"""Refuses, before any training, an extension whose result would be wrong."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import torch

from cilrepro.contracts.rehearsal import rehearse
from cilrepro.core import Method
from cilrepro.datasets.holdout import ALLOW
from cilrepro.errors import UserError, first_few
from cilrepro.store.spec import RunSpec
from cilrepro.training.growth import grown

_CHOOSE = "Take them out, or name the others with --classes."


def check_method(method: Method, name: str) -> None:
    if not method.incremental:
        raise UserError(
            f"{name} learns all classes at once, so it has no next task.\n"
            "Train a new run on all classes."
        )
    if method.needs_future_classes:
        other = method.extendable_with and f"with --set {method.extendable_with}"
        raise UserError(
            f"{name} cannot be extended: from the first task on, it trains the outputs of the "
            "classes still to come, and this run had none for the new ones.\n"
            f"Train a new run on all classes, or one {other or 'of another method'} to extend."
        )


def check_task(method: Method, spec: RunSpec, places: dict[str, Path]) -> None:
    """`places` has the folders of the prepared sets that were found."""
    new = spec.task_sizes[-1]
    known = spec.taught[: len(spec.taught) - new]
    if known and not method.accepts_known_classes:
        raise UserError(
            f"The run already knows {_quoted(known)}, and {spec.method} cannot add images to a "
            f"class that it has learned.\n{_CHOOSE}"
        )
    scored = [data.test_images for data, _ in spec.task_images() if data.fingerprint in places]
    if not sum(scored):
        raise UserError("There is no test image to score the run on. Give the old ones too.")
    if new == 1 and method.has_separated_softmax(method.settings):
        raise UserError(
            f"{spec.method} takes a softmax over each task's own classes, so it learns nothing "
            "from a task of one class. Add two or more at a time."
        )
    if sum(spec.class_counts_after()) - sum(spec.extends[-1].class_counts) < 2:
        raise UserError("The new task has only one training image, and needs two. Add images.")
    if auxiliary := spec.auxiliary:
        sets = {(data.name, *data.train_counts): data for data, _ in spec.task_images()}
        alike = (auxiliary.name, *auxiliary.train_counts) in sets
        if alike or any(auxiliary.fingerprint == data.fingerprint for data in sets.values()):
            raise UserError(
                f"{spec.method} needs unlabelled images that are not the run's own, which would be "
                "replay. Name another set with --auxiliary."
            )
        if auxiliary.fingerprint not in places:
            raise UserError(
                f"{spec.method} needs unlabelled images, and the run's {auxiliary.name} are no "
                "longer in the cache. Name them, or others, with --auxiliary."
            )


def check_all_noted(spec: RunSpec, met: pd.DataFrame) -> None:
    """A run that an earlier version stored has no hashes, so its images must be in the cache."""
    *earlier, _ = enumerate(spec.task_images(), 1)
    unknown = {
        name for task, (_, names) in earlier if task not in set(met["task"]) for name in names
    }
    if doubtful := [name for name in spec.taught if name in unknown]:
        raise UserError(
            f"The run's images of {_quoted(doubtful)} are gone from the cache, and it has no "
            f"hashes of them.\n{_CHOOSE} Otherwise old test images may be trained on. {ALLOW}"
        )


def check_growth(method: Method, spec: RunSpec) -> None:
    """For a user's method: whether copying its state is the same as having known the classes."""
    setup = replace(
        method.setup, task_sizes=spec.task_sizes, class_counts=spec.class_counts_after()
    )
    with torch.random.fork_rng(devices=[]):
        before, after = method.state_dict(), type(method)(method.settings, setup).state_dict()
    grown(before, after)
    growing = [name for name in before if before[name].shape != after[name].shape]
    if fault := rehearse(type(method), spec.settings, setup, growing):
        raise UserError(
            f"{spec.method} cannot be extended safely. {fault}\n"
            "A method can be extended if its training ignores the classes still to come, and if "
            "more classes only append rows or columns to its tensors."
        )


def _quoted(names: list[str]) -> str:
    return first_few([f"'{name}'" for name in names])
