"""The hash and split of each image that a run has met. It holds no picture."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from cilrepro.datasets.copies import WORDS, copy_groups, image_hashes
from cilrepro.datasets.images import SPLITS, DatasetInfo, ImageSet
from cilrepro.datasets.named import NAMED
from cilrepro.store.folder import IMAGES, RunFolder
from cilrepro.store.spec import RunSpec

HASHES = ["pixels", *(f"near_{word}" for word in range(1, WORDS))]


def hashed(images: ImageSet, data: DatasetInfo, classes: list[str] | None = None) -> pd.DataFrame:
    """`split, row, class` and the HASHES, for the images of `classes`, or else for all."""
    tables, names = [], np.array(data.classes, object)
    for part, split in zip(SPLITS, (images.train, images.test), strict=True):
        rows = np.flatnonzero(np.isin(names, classes or names)[split.labels])
        chunks = (split.images[rows[start : start + 256]] for start in range(0, len(rows), 256))
        hashes = image_hashes((i for chunk in chunks for i in chunk), data.source not in NAMED)
        places = pd.DataFrame({"split": part, "row": rows, "class": names[split.labels[rows]]})
        tables.append(places.join(pd.DataFrame(hashes, columns=HASHES)))
    return pd.concat(tables, ignore_index=True)


def met_images(spec: RunSpec, run: RunFolder | None, places: Mapping[str, Path]) -> pd.DataFrame:
    """`task, split, class` and the HASHES, for the tasks of `spec`. Classes are numbered.

    What `run` has not noted comes from the prepared sets in `places`. Any other task has no rows.
    """
    columns = {"task": int, "split": object, "class": int} | dict.fromkeys(HASHES, np.uint64)
    tables = [pd.DataFrame(columns=list(columns)).astype(columns)]
    if run and (run.path / IMAGES).exists():
        tables = [pd.read_parquet(run.path / IMAGES)]
    noted, sets = set(tables[0]["task"]), dict[str, ImageSet]()
    for task, (data, classes) in enumerate(spec.task_images(), 1):
        if task not in noted and (key := data.fingerprint) in places:
            sets[key] = sets.get(key) or data.load(places[key])
            table = hashed(sets[key], data, classes).assign(task=task)
            table["class"] = pd.Index(spec.class_order).get_indexer(table["class"])
            tables.append(table[list(columns)])
    return pd.concat(tables, ignore_index=True)


def among(images: pd.DataFrame, met: pd.DataFrame, near: bool = True) -> np.ndarray:
    """Which of `images` are in `met`, or have a near copy there."""
    hashes = pd.concat([met[HASHES], images[HASHES]]).to_numpy(copy=True)
    hashes[:, 1:] *= near
    groups = copy_groups(hashes)
    return np.isin(groups[len(met) :], groups[: len(met)])
