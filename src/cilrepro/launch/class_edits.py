"""Renames and drops a finished run's classes. Neither changes a weight."""

import shutil

from cilrepro.datasets.class_names import check_spellings, class_name
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import UserError, unknown
from cilrepro.files import write_atomic
from cilrepro.store.folder import METRICS, RECORD, TENSORBOARD, RunFolder
from cilrepro.store.job import Parent
from cilrepro.store.record import RunRecord


def edited(run: RunRecord, parent: Parent) -> RunRecord:
    """The record with the parent's drops, and then its renames. Both go by the present names."""
    for flag, names in (("--drop", parent.drop), ("--rename", parent.rename)):
        for name in names:
            if name not in run.kept(run.class_order):
                raise UserError(f"In {flag}: {unknown('class', name, run.kept(run.class_order))}")
    renames = {old: class_name(new) for old, new in parent.rename.items()}

    def now(names: list[str]) -> list[str]:
        return [renames.get(name, name) for name in names]

    def in_set(data: DatasetInfo) -> DatasetInfo:
        """A class of the set that the run did not learn may have had a new name already."""
        freed = {new: f"{new} (unused)" for new in renames.values() if new not in run.class_order}
        classes = [(freed | renames).get(name, name) for name in data.classes]
        return data.model_copy(update={"classes": classes})

    order, dropped = now(run.class_order), now([*run.dropped, *dict.fromkeys(parent.drop)])
    for new in renames.values():
        if order.count(new) > 1 or not new.strip():
            raise UserError(f"In --rename: '{new}' is empty or taken. Classes cannot be merged.")
        check_spellings([name for name in order if name.casefold() == new.casefold()])
    if len(order) - len(dropped) < 1:
        raise UserError("--drop names every class. Keep one.")
    listed = run.settings.get("class_order")
    earlier = [
        e.model_copy(update={"data": in_set(e.data), "taught": now(e.taught)}) for e in run.extends
    ]
    changes = {"class_order": order, "taught": now(run.taught), "data": in_set(run.data)}
    changes |= {"extends": earlier, "dropped": dropped, "renamed": [*run.renamed, *renames.items()]}
    settings = run.settings | ({"class_order": now(listed)} if isinstance(listed, list) else {})
    return run.model_copy(update=changes | {"settings": settings})


def copy_run(source: RunFolder, record: RunRecord, target: RunFolder) -> None:
    """The same files under another record. metrics.json comes last, as in any run."""
    target.check_usable(record)
    if target.finished:
        return
    target.path.mkdir(parents=True, exist_ok=True)
    target.describe(record)
    left_out = shutil.ignore_patterns(RECORD, METRICS, TENSORBOARD, "inspect", ".*")
    shutil.copytree(
        source.path, target.path, ignore=left_out, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    write_atomic(target.path / METRICS, (source.path / METRICS).read_bytes())
