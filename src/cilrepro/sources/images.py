"""A decoded image set, and the file that holds it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from cilrepro.errors import UserError
from cilrepro.files import digest, write_whole
from cilrepro.settings import Frozen


@dataclass(frozen=True)
class Split:
    images: np.ndarray  # uint8, (count, height, width, 3)
    labels: np.ndarray  # int64, indices into the set's class names

    def canonical(self) -> "Split":
        """Sorts by class, then by content, so that no result depends on a source's row order."""
        hashes = [hashlib.sha256(image.tobytes()).hexdigest() for image in self.images]
        order = np.lexsort((np.array(hashes), self.labels))
        return Split(self.images[order], self.labels[order].astype(np.int64))


@dataclass(frozen=True)
class ImageSet:
    classes: list[str]
    train: Split
    test: Split
    shift: int = 4  # the furthest that a random crop may move an image, in pixels
    mirror: bool = True  # whether a flipped image keeps its class


class Prepared(Frozen):
    """What is known of a prepared set without opening its pixels."""

    name: str
    fingerprint: str
    train_images: int
    test_images: int
    classes: list[str]
    shift: int
    mirror: bool

    def file(self, folder: Path) -> Path:
        return folder / f"{self.fingerprint}.safetensors"

    def load(self, folder: Path) -> ImageSet:
        """The pixels, sorted by class."""
        arrays = load_file(self.file(folder))
        train, test = (Split(arrays[f"{s}.images"], arrays[f"{s}.labels"]) for s in _SPLITS)
        return ImageSet(self.classes, train, test, self.shift, self.mirror)


_SPLITS = ("train", "test")


def store(name: str, images: ImageSet, folder: Path) -> Prepared:
    """Writes a set into `folder`, under a fingerprint of its content."""
    arrays: dict[str, np.ndarray] = {}
    for part, split in zip(_SPLITS, (images.train, images.test), strict=True):
        _check_labels(name, part, split.labels, images.classes)
        split = split.canonical()
        arrays |= {f"{part}.images": split.images, f"{part}.labels": split.labels}
    content = {key: (a.shape, hashlib.sha256(a.data).hexdigest()) for key, a in arrays.items()}
    prepared = Prepared(
        name=name,
        fingerprint=digest([content, images.classes, images.shift, images.mirror]),
        train_images=len(images.train.labels),
        test_images=len(images.test.labels),
        classes=images.classes,
        shift=images.shift,
        mirror=images.mirror,
    )
    write_whole(prepared.file(folder), save(arrays, metadata={"format": "1"}))
    return prepared


def _check_labels(name: str, part: str, labels: np.ndarray, classes: list[str]) -> None:
    present, named = set(np.unique(labels).tolist()), set(range(len(classes)))
    if stray := present - named:
        raise UserError(
            f"{name}: the {part} split has the label {min(stray)}, which names no class. "
            f"Labels must run from 0 to {len(classes) - 1}."
        )
    if empty := named - present:
        raise UserError(
            f"{name}: the class '{classes[min(empty)]}' has no {part} image. "
            "Every class needs images in both splits."
        )
