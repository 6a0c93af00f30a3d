"""Leaves an extension only the images that its run has not met, under the run's class names."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import save

from cilrepro.datasets.class_names import names_in_run
from cilrepro.datasets.images import FORMAT, SPLITS, DatasetInfo, ImageSet, Split, store
from cilrepro.errors import UserError, counted
from cilrepro.files import write_atomic
from cilrepro.store.met_images import among, hashed
from cilrepro.store.spec import RunSpec


@dataclass(frozen=True)
class Offer:
    """The images that were given to extend a run."""

    data: DatasetInfo
    folder: Path  # of the prepared images
    before: RunSpec
    met: pd.DataFrame
    renames: Mapping[str, str]  # of this extension. The images may still have the old names

    def unmet(self, classes: list[str], near: bool) -> tuple[DatasetInfo, list[str]]:
        """A set without the images that the run has met, and those of `classes` that it teaches."""
        chosen = self.before.kept([self._names[name] for name in classes])
        rows = self._rows[self._rows["class"].isin(chosen)]
        fresh = rows[~among(rows, self.met, near)]
        self._check_not_renamed(rows)
        if len(fresh) == len(rows) and set(chosen) <= set(classes) and chosen:
            return self.data, chosen
        trained = set(fresh.loc[fresh["split"] == "train", "class"])
        if not (taught := [name for name in chosen if name in trained]):
            raise UserError(
                f"The run has already met these images, or near copies of them, so "
                f"{self.data.name} has no new training image.\nAdd images or classes."
            )
        used = fresh[fresh["class"].isin(taught)]
        train, test = (self._split(used[used["split"] == part], taught) for part in SPLITS)
        notes = [
            f"Left out {counted(len(rows) - len(used), 'image')} that the run has met, or that "
            "test a class with nothing new to learn."
        ]
        images = replace(self._images, classes=taught, train=train, test=test)
        files = self.data.file_names(self.folder)
        parts = (used[used["split"] == part] for part in SPLITS if files)
        names = [files[row.split][row.row] for each in parts for row in each.itertuples()]
        stored = store(self.data.name, images, self.folder, notes, names)
        return stored.model_copy(update={"scaling": self.data.scaling}), taught

    def restore(self, gone: DatasetInfo) -> Path | None:
        """The folder of an earlier set's test split, if all that the run tested is here again."""
        tasks = [
            t
            for t, (d, _) in enumerate(self.before.task_images(), 1)
            if d.fingerprint == gone.fingerprint
        ]
        wanted = self.met[self.met["task"].isin(tasks)]
        here = self._rows.drop(columns="class").drop_duplicates("pixels").set_index("pixels")
        tests = wanted[wanted["split"] == "test"]
        if set(tasks) - set(wanted["task"]) or not tests["pixels"].isin(here.index).all():
            return None
        test = self._split(
            here.loc[tests["pixels"]].assign(
                **{"class": np.array(self.before.class_order)[tests["class"]]}
            ),
            gone.classes,
        )
        arrays = {"test.images": test.images[:], "test.labels": test.labels}
        arrays |= {name.replace("test", "train"): array[:0] for name, array in arrays.items()}
        # Another run may have tested other classes of that set.
        (folder := self.folder / "restored" / self.before.key).mkdir(parents=True, exist_ok=True)
        write_atomic(gone.file(folder), save(arrays, metadata=FORMAT))
        return folder

    def _check_not_renamed(self, rows: pd.DataFrame) -> None:
        """Refuses a new name for the images of an old class that the folder no longer has."""
        known = self.before.class_order
        new = rows[~rows["class"].isin(known)].merge(self.met, on="pixels", suffixes=("", "_then"))
        for (name, label), count in new.value_counts(["class", "class_then"]).items():
            gone = known[label] not in [*self._names.values(), *self.before.dropped]
            if gone and 2 * count > (self.met["class"] == label).sum():
                raise UserError(
                    f"The run knows the images of '{name}' as '{known[label]}'.\n"
                    f"Add --rename {shlex.quote(f'{known[label]}={name}')}, or rename the class."
                )

    def _split(self, rows: pd.DataFrame, classes: list[str]) -> Split:
        images = np.empty((len(rows), self.data.size, self.data.size, 3), np.uint8)
        for part in SPLITS:
            own = (rows["split"] == part).to_numpy()
            source = getattr(self._images, part).images
            if own.any() and source.shape[1] != self.data.size:
                raise UserError(f"The run has met some of {self.data.name}. Name only new classes.")
            if own.any():
                images[own] = source[rows["row"].to_numpy()[own]]
        return Split(images, pd.Index(classes).get_indexer(rows["class"]).astype(np.int64))

    @cached_property
    def _images(self) -> ImageSet:
        return self.data.load(self.folder)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        rows = hashed(self._images, self.data)
        return rows.assign(**{"class": rows["class"].map(self._names)})

    @cached_property
    def _names(self) -> dict[str, str]:
        """The run's name for each class of the images."""
        names = names_in_run(self.data.classes, self.before.class_order)
        return names | {
            old: new for old, new in self.renames.items() if old in names and new not in names
        }
