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
        chosen = [self._names[name] for name in classes]
        rows = self._rows[self._rows["class"].isin(chosen)]
        again = self._met_again(rows)
        self._check_names(classes, again)
        fresh = rows[~among(rows, self.met, near) & ~rows["class"].isin(self.before.dropped)]
        if len(fresh) == len(rows) and chosen == classes:
            return self.data, chosen
        trained = set(fresh.loc[fresh["split"] == "train", "class"])
        notes = self._notes(chosen, again)
        if not (taught := [name for name in chosen if name in trained]):
            nothing = f"Beside what the run has met, {self.data.name} has no new training image."
            raise UserError("\n".join([nothing, *notes, "Add images or classes."]))
        used = fresh[fresh["class"].isin(taught)]
        train, test = (self._split(used[used["split"] == part], taught) for part in SPLITS)
        notes.insert(
            0, f"Left out {counted(len(rows) - len(used), 'image')} with nothing new to teach."
        )
        images = replace(self._images, classes=taught, train=train, test=test)
        files = self.data.file_names(self.folder)
        parts = (used[used["split"] == part] for part in SPLITS if files)
        names = [files[row.split][row.row] for each in parts for row in each.itertuples()]
        stored = store(self.data.name, images, self.folder, notes, names)
        print(*notes, sep="\n")
        return stored.model_copy(update={"scaling": self.data.scaling}), taught

    def restore(self, gone: DatasetInfo) -> Path | None:
        """A folder with an earlier set's images that are here again, if all its test images are."""
        sets = enumerate(self.before.task_images(), 1)
        tasks = [task for task, (data, _) in sets if data.fingerprint == gone.fingerprint]
        wanted = self.met[self.met["task"].isin(tasks)]
        here = self._rows.drop_duplicates("pixels").set_index("pixels")
        found = wanted["pixels"].isin(here.index)
        if set(tasks) - set(wanted["task"]) or not found[wanted["split"] == "test"].all():
            return None
        arrays: dict[str, np.ndarray] = {}
        names = np.array(self.before.class_order)
        for part in SPLITS:
            own = wanted[found & (wanted["split"] == part)]
            rows = here.loc[own["pixels"]].assign(**{"class": names[own["class"]]})
            split = self._split(rows, gone.classes)
            arrays |= {f"{part}.images": split.images[:], f"{part}.labels": split.labels}
        # Another run may have used other classes of that set.
        (folder := self.folder / "restored" / self.before.key).mkdir(parents=True, exist_ok=True)
        write_atomic(gone.file(folder), save(arrays, metadata=FORMAT))
        return folder

    def _met_again(self, rows: pd.DataFrame) -> pd.Series:
        """How many of these very images the run knows, by their class here and there."""
        then = self.met.assign(then=np.array(self.before.class_order)[self.met["class"]])
        pairs = rows[["pixels", "class"]].merge(then[["pixels", "then"]])
        unmoved = pairs.loc[pairs["class"] == pairs["then"], "pixels"]
        pairs = pairs[(pairs["class"] == pairs["then"]) | ~pairs["pixels"].isin(unmoved)]
        return pairs.value_counts(["class", "then"])

    def _check_names(self, classes: list[str], again: pd.Series) -> None:
        """Refuses a name that may mean an old class or a new one."""
        known = self.before.class_order
        for (name, then), count in again.items():
            gone = name not in known and then not in [*self._names.values(), *self.before.dropped]
            if gone and 2 * count > (self.met["class"] == known.index(then)).sum():
                raise UserError(
                    f"The run knows the images of '{name}' as '{then}'.\n"
                    f"Add --rename {shlex.quote(f'{then}={name}')}, or rename the class."
                )
        for old in {old for old, _ in self.before.renamed} & set(classes) - set(self.renames):
            if (new := self._names[old]) != old and (new, new) not in again:
                raise UserError(
                    f"The run's '{new}' was once called '{old}'.\nIf these are more images of it, "
                    f"call their class '{new}'. If not, give it another name."
                )

    def _notes(self, chosen: list[str], again: pd.Series) -> list[str]:
        notes = [
            f"The class '{name}' is dropped." for name in chosen if name in self.before.dropped
        ]
        if moved := sum(count for (name, then), count in again.items() if name != then):
            notes.append(
                f"The run knows {counted(moved, 'image')} under another class, and cannot unlearn "
                "that. To mend labels, train a new run."
            )
        return notes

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
        return names_in_run(self.data.classes, self.before.class_order, self.before.renamed)
