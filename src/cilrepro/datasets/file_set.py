"""A set whose images are listed and labelled, and not yet decoded."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import numpy as np

from cilrepro.datasets.holdout import TEST_SHARE
from cilrepro.datasets.image_files import short_side_of
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.scaling import Scaling
from cilrepro.datasets.summary import quote_few
from cilrepro.errors import UserError

MAX_IMAGES = 3_000_000  # ImageNet has 1.3 million
MIN_SIZE, MAX_SIZE, MAX_DEFAULT_SIZE = 16, 256, 64
SIZE_SAMPLE = 1_000  # the most images that the default size is taken from
SPLIT_HERE = f"It has no labelled test split, so a seeded {TEST_SHARE:.0%} of each class is one."


class Entry(NamedTuple):
    label: int
    name: str  # independent of the set's location, since the hold-out split hashes it
    file: Path
    row: int | None = None  # in a file of many images, from 0

    @property
    def where(self) -> str:
        return str(self.file) if self.row is None else f"{self.file}, row {self.row + 1}"


def labels_of(entries: list[Entry]) -> np.ndarray:
    return np.array([entry.label for entry in entries], np.int64)


def _files(entries: list[Entry]) -> Iterator[Path | bytes]:
    return (entry.file for entry in entries)


@dataclass(frozen=True)
class FileSet:
    classes: list[str]
    train: list[Entry]
    test: list[Entry]
    notes: list[str]  # for the summary; the first says where the test split comes from
    fetch: Callable[[list[Entry]], Iterator[Path | bytes]] = _files  # any subset, in set order
    size: int = 0  # the side of a test image's centre crop
    short_side: int = 0  # every short side is scaled to this; also a training image's crop
    scaling: Scaling = Scaling()

    @property
    def shift(self) -> int:
        """The random crop's padding: 4 pixels for CIFAR and Tiny ImageNet, scaled for others."""
        return min(self.size // 8, max(4, self.size // 16))

    @property
    def decoded_bytes(self) -> int:
        return 3 * (len(self.train) * self.short_side**2 + len(self.test) * self.size**2)

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.train + self.test]

    @property
    def unsplit(self) -> bool:
        """Whether the source names no test images, so that some have to be held out."""
        return self.notes[0] == SPLIT_HERE

    def where(self, wanted: Callable[[Entry], bool]) -> "FileSet":
        train, test = (list(filter(wanted, entries)) for entries in (self.train, self.test))
        return replace(self, train=train, test=test)

    def sized(self, size: int | None, options: ReadOptions) -> "FileSet":
        """Sets the size and scaling. The default size is the median short side, clamped."""
        if size is None:
            sample = self.train[:: -(-len(self.train) // SIZE_SAMPLE)]
            sides = []
            for entry, source in zip(sample, self.fetch(sample), strict=True):
                with suppress(UserError):  # reported later, when the set is decoded
                    sides.append(short_side_of(source, entry.where))
            largest = options.backbone_size or MAX_DEFAULT_SIZE
            size = min(max(median_low(sides or [0]), MIN_SIZE), largest)
        return replace(self, size=size, short_side=size, scaling=options.scaling_at(size))


def check_count(count: int, place: Path, noun: str) -> None:
    if count > MAX_IMAGES:
        raise UserError(
            f"{place} holds more than {MAX_IMAGES:,} {noun}, the limit for a set. "
            "Name a folder that holds fewer."
        )


def check_same_classes(place: Path, train: set[str], test: set[str], test_name: str) -> None:
    """Raises unless both splits have images of the same classes, given by name."""
    causes = [
        f"{cause}: {quote_few(names)}."
        for cause, names in (
            (f"No images in {test_name}", train - test),
            ("No training images", test - train),
        )
        if names
    ]
    if causes:
        raise UserError(
            "\n".join([f"{place}: the training and test classes disagree.", *causes])
            + "\nEvery class needs images in both splits, under the same name. Rename, add or "
            f"remove these, or remove {test_name} to have the training images split."
        )
