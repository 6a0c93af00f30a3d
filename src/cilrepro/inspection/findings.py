"""Gathers what can be said of a run, and the reason for all that cannot."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from cilrepro.config.prepared import find_prepared
from cilrepro.data.images import Images
from cilrepro.errors import UserError, first_few
from cilrepro.evaluation.metrics import percent
from cilrepro.files import read_json
from cilrepro.inspection import measures
from cilrepro.inspection.cost import cost
from cilrepro.inspection.suspects import suspects
from cilrepro.serving.classifier import Classifier, File
from cilrepro.store.counts import Counts
from cilrepro.store.folder import METRICS, MODEL, RunFolder
from cilrepro.store.spec import RunSpec
from cilrepro.training.backbones import feature_cache
from cilrepro.training.hardware import find_device
from cilrepro.training.task_sequence import task_splits

TABLES = ("task_accuracy", "confusion", "classes", "drift", "cost", "suspects")
SCORES = "Accuracy with the task known, confusion"
DRIFT = "Drift of features"
_DRIFT_COLUMNS = ["after_task", "task", "cosine_to_previous", "cka_to_previous"]
_DRIFT_COLUMNS += ["cosine_to_learned", "cka_to_learned"]


@dataclass
class Findings:
    spec: RunSpec
    record: dict[str, Any]
    metrics: dict[str, float | None]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # by a name in TABLES
    missing: dict[str, str] = field(default_factory=dict)  # the reason, by what is not shown
    notes: list[str] = field(default_factory=list)
    thumbnails: list[str] = field(default_factory=list)  # of the first suspects
    page: Path | None = None


def examine(
    run: RunFolder, device: str, source: File | None, backbone: File | None = None
) -> Findings:
    """`run` is finished. `source` and `backbone` are files that the user named."""
    find_device(device)
    counts, spec = Counts.read(run.path), run.spec()
    found, run = Findings(spec, run.record(), read_json(run.path / METRICS)), _with_model(run)
    accuracy = counts.accuracy[["after_task", "task", "correct", "total"]]
    found.tables["task_accuracy"] = accuracy.assign(
        accuracy=percent, accuracy_task_known=float("nan")
    )
    places = find_prepared((data for data, _ in spec.task_images()), run.path)
    cache = next(map(feature_cache, places.values()), None)
    load = partial(Classifier, run, device, source, backbone=backbone, cache=cache)
    try:
        model = load()
    except UserError as error:
        if source or backbone:
            raise
        model, reason = None, " ".join(str(error).split())
        found.missing[f"{SCORES}, drift and the number of parameters"] = reason
    found.tables["cost"] = cost(run, counts.curve, model.method if model else None)
    if run.record().get("seconds") is None:
        found.missing["Time"] = "This dump leaves it out. The run's own folder has it."
    if model and (tests := _test_images(found, places)):
        _measure(found, _models(found, run, model, load), tests)
        found.tables["suspects"], found.thumbnails = suspects(model, places)
    return found


def _with_model(run: RunFolder) -> RunFolder:
    """For a pipeline's dump, the run in the project's store, if that gave the same counts."""
    if not (run.path / MODEL).exists():
        for above in run.path.resolve().parents:
            stored = RunFolder(above / "data" / "runs" / str(run.record()["key"]))
            if stored.finished and (stored.path / MODEL).exists():
                same = Counts.read(stored.path).accuracy.equals(Counts.read(run.path).accuracy)
                return stored if same else run
    return run


def _test_images(found: Findings, places: dict[str, Path]) -> dict[int, Images]:
    tasks = found.spec.task_images()
    infos = {data.fingerprint: data for data, _ in tasks}
    splits = enumerate(task_splits(found.spec, places, "test"), 1)
    tests = {task: images for task, images in splits if images is not None}
    if gone := [task for task in range(1, len(tasks) + 1) if task not in tests]:
        which = f", for {_tasks(gone)}" if tests else ""
        names = first_few([f"'{data.name}'" for key, data in infos.items() if key not in places])
        found.missing[f"{SCORES} and drift{which}"] = (
            f"The test images of {names} are gone: neither the cache nor this project holds them "
            "as prepared. If you still have the files, repeat the command that first read them."
        )
    return {task: images for task, images in tests.items() if len(images)}


@dataclass(frozen=True)
class _Models:
    """Loads one model at a time."""

    final: Classifier
    load: Callable[[int], Classifier]
    earlier: list[int]  # the tasks whose models were kept

    def at(self, task: int) -> Classifier:
        return self.load(task) if task in self.earlier else self.final


def _models(
    found: Findings, run: RunFolder, final: Classifier, load: Callable[[int], Classifier]
) -> _Models:
    last, kept, reason = len(found.spec.task_sizes), [], ""
    if last == 1 or not final.method.incremental:
        found.missing[DRIFT] = "The run learned all its classes at once."
        return _Models(final, load, [])
    for task in range(1, last):
        try:
            run.kept_model(task)
            kept.append(task)
        except UserError as error:
            reason = str(error)
    if not found.spec.settings.get("keep_tasks"):
        reason = "The run kept only its last model. Train it again with --set keep_tasks=true."
    if reason:
        which = f" after {_tasks(sorted({*range(1, last)} - {*kept}))}" if kept else ""
        found.missing[f"{DRIFT}, and earlier accuracy with the task known{which}"] = reason
    return _Models(final, load, kept)


def _measure(found: Findings, models: _Models, tests: dict[int, Images]) -> None:
    sizes, with_features = found.spec.task_sizes, bool(models.earlier)
    if with_features:
        try:
            models.final.outputs_and_features(next(iter(tests.values())).images[:2])
        except UserError as error:
            with_features, found.missing[DRIFT] = False, str(error)
    rows, drift, seen = [], [], dict[tuple[int, int], torch.Tensor | None]()
    for after in (*models.earlier, len(sizes)):
        model = models.at(after)
        now = {t: measures.answer(model, tests[t], with_features) for t in tests if t <= after}
        for task, each in now.items():
            hits = [int((g == each.labels).sum()) for g in (each.guesses, each.guesses_in_task)]
            rows.append((after, task, *hits, len(each.labels)))
            if each.features is not None and task < after:
                pairs = [
                    (None, None) if then is None else measures.similarity(then, each.features)
                    for then in (seen.get((after - 1, task)), seen.get((task, task)))
                ]
                drift.append((after, task, *pairs[0], *pairs[1]))
        seen = {key: features for key, features in seen.items() if key[0] == key[1]}
        seen |= {(after, task): each.features for task, each in now.items()}
    _merge(found, pd.DataFrame(rows, columns=["after_task", "task", "correct", "known", "total"]))
    found.tables["confusion"] = measures.confusion(now, sizes)
    found.tables["classes"] = measures.by_class(now, found.spec.class_order, sizes)
    if drift:
        table = pd.DataFrame(drift, columns=_DRIFT_COLUMNS)
        found.tables["drift"] = table.astype(dict.fromkeys(_DRIFT_COLUMNS[2:], float))


def _merge(found: Findings, measured: pd.DataFrame) -> None:
    """The run's own counts stand. Those measured now fill what it could not score."""
    key = ["after_task", "task"]
    stored, now = found.tables["task_accuracy"].set_index(key), measured.set_index(key)
    if (off := (stored["correct"] - now["correct"]).abs().max()) > 0:
        found.notes.append(
            "Scored again here, a task's count of right images differs from the run's own by up "
            f"to {off:.0f}. Another device or precision rounds differently. Accuracy without the "
            "task is the run's own, and the rest was measured here."
        )
    table = stored[["correct", "total"]].combine_first(now[["correct", "total"]]).astype(int)
    known = 100 * now["known"] / now["total"]
    table = table.assign(accuracy=percent, accuracy_task_known=known)
    found.tables["task_accuracy"] = table.sort_index().reset_index()


def _tasks(numbers: list[int]) -> str:
    return f"task{'s' * (len(numbers) > 1)} {first_few(list(map(str, numbers)))}"
