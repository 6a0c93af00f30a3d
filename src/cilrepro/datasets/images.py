"""A decoded image set, and the files that hold it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import Field
from safetensors.numpy import load_file, save

from cilrepro.datasets.holdout import held_out
from cilrepro.datasets.memmap import MemmapImages
from cilrepro.datasets.scaling import Scaling
from cilrepro.datasets.summary import statistics
from cilrepro.errors import UserError
from cilrepro.files import digest, read_json, write_atomic, write_json
from cilrepro.settings import FrozenModel

SPLITS = ("train", "test")
VALIDATION_CUT = " (validation cut)"  # ends the name of such a set
FORMAT = {"format": "1"}


@dataclass(frozen=True)
class Split:
    images: np.ndarray | MemmapImages  # uint8, (count, height, width, 3)
    labels: np.ndarray  # int64, indices into the set's class names

    @classmethod
    def unread(cls, side: int) -> "Split":
        return cls(np.empty((0, side, side, 3), np.uint8), np.empty(0, np.int64))


@dataclass(frozen=True)
class ImageSet:
    classes: list[str]
    train: Split
    test: Split
    shift: int = 4  # the furthest that a random crop may move an image, in pixels
    mirror: bool = True  # whether a flipped image keeps its class
    min_area: float = 0.0  # the smallest share of an image that a resized crop may keep

    @property
    def size(self) -> int:
        """The side of the network's input. Training images may be larger, to crop from."""
        return self.test.images.shape[1]


class DatasetInfo(FrozenModel):
    """The metadata of a prepared data set. `load` reads its pixels."""

    name: str
    fingerprint: str
    train_images: int
    test_images: int
    classes: list[str]
    shift: int
    mirror: bool
    size: int = 32
    min_area: float = 0.0
    mapped: bool = False
    """Whether the pixels stay on disk, and `load` gives `MemmapImages`."""
    short_side: int | None = None
    """What a test image's short side is scaled to before the centre crop, if not `size`."""
    scaling: Scaling = Scaling()
    """How its image files became squares."""
    train_counts: list[int] = Field(default_factory=list)
    """The number of training images in each class."""
    summary: list[str] = Field(default_factory=list)
    """A few lines on what was read and what was skipped."""

    @property
    def source(self) -> str:
        """The name of the set that it is, or is cut from."""
        return self.name.removesuffix(VALIDATION_CUT)

    def unflipped(self) -> "DatasetInfo":
        """The same pixels, for classes that a left-right flip would change."""
        return self.model_copy(update={"mirror": False})

    def file(self, folder: Path) -> Path:
        """The file that holds the labels and, unless the set is memory-mapped, the pixels."""
        return folder / f"{self.fingerprint}.safetensors"

    def mapped_files(self, folder: Path) -> dict[str, Path]:
        """The pixel files of a memory-mapped set, by split."""
        return {s: folder / f"{self.fingerprint}.{s}.npy" for s in SPLITS if self.mapped}

    def file_names(self, folder: Path) -> dict[str, list[str]]:
        """By split, each image's name in the user's set. Empty if the source has no names."""
        file = self.file(folder).with_suffix(".names")
        return read_json(file) if file.exists() else {}

    def keep_names(self, folder: Path, names: Sequence[str], orders: list[np.ndarray]) -> None:
        """`names` has the training split's first, and `orders` the stored order of each split."""
        starts = zip(SPLITS, (0, self.train_images), orders, strict=True)
        stored = {part: [names[start + row] for row in order] for part, start, order in starts}
        write_json(self.file(folder).with_suffix(".names"), stored)

    def load(self, folder: Path) -> ImageSet:
        """The pixels, sorted by class."""
        arrays = load_file(self.file(folder))
        files = {} if "test.images" in arrays else self.mapped_files(folder)
        train, test = (
            Split(MemmapImages(files[s]) if files else arrays[f"{s}.images"], arrays[f"{s}.labels"])
            for s in SPLITS
        )
        return ImageSet(self.classes, train, test, self.shift, self.mirror, self.min_area)


def validation_cut(images: ImageSet, share: float) -> ImageSet:
    """Replaces the test split with a share of the training images, chosen by their content."""
    pixels, labels = images.train.images, images.train.labels
    held = held_out(images.classes, labels, _hashes(images.train), share, "validation")
    train, test = (Split(pixels[mask], labels[mask]) for mask in (~held, held))
    return replace(images, train=train, test=test)


def store(
    name: str, images: ImageSet, folder: Path, notes: Sequence[str] = (), names: Sequence[str] = ()
) -> DatasetInfo:
    """Writes a set into `folder`, under a fingerprint of its content.

    `notes` and the images' `names`, the training split's first, do not enter the fingerprint.
    """
    splits, arrays = {"train": images.train, "test": images.test}, {}
    orders = []
    hashes = {part: _hashes(split) for part, split in splits.items()}
    for part, split in splits.items():
        # By class, then by content, so that no result depends on a source's row order.
        orders.append(order := np.lexsort((np.array(hashes[part]), split.labels)))
        arrays[f"{part}.images"] = split.images[order]
        arrays[f"{part}.labels"] = split.labels[order].astype(np.int64)
    content = {key: (a.shape, hashlib.sha256(a.data).hexdigest()) for key, a in arrays.items()}
    labels = {part: split.labels for part, split in splits.items()}
    info = DatasetInfo(
        name=name,
        fingerprint=digest([content, images.classes, images.shift, images.mirror, images.min_area]),
        shift=images.shift,
        mirror=images.mirror,
        min_area=images.min_area,
        **statistics(images.classes, images.size, labels, hashes, notes, names),
    )
    write_atomic(info.file(folder), save(arrays, metadata=FORMAT))
    if names:
        info.keep_names(folder, names, orders)
    return info


def check_labels(name: str, images: ImageSet) -> None:
    classes = images.classes
    for part, split in zip(SPLITS, (images.train, images.test), strict=True):
        present, named = set(np.unique(split.labels).tolist()), set(range(len(classes)))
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


def _hashes(split: Split) -> list[bytes]:
    return [hashlib.sha256(image.tobytes()).digest() for image in split.images[:]]
