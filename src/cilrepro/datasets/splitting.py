"""Settles a set's splits, so that no test image has a near copy among the training images."""

from collections import Counter, defaultdict
from dataclasses import replace
from hashlib import sha256
from itertools import compress

import numpy as np

from cilrepro.datasets.copies import copy_groups, image_hashes
from cilrepro.datasets.decoding import decoded, unreadable, without
from cilrepro.datasets.file_set import Entry, FileSet, labels_of
from cilrepro.datasets.holdout import ALLOW, TEST_SHARE, held_out
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.storing import stays_on_disk
from cilrepro.datasets.summary import quote_few
from cilrepro.errors import UserError, counted

_TOLERATED = 0.1  # the share of a given test split that may have near copies in training
Pixels = dict[Entry, np.ndarray]


def settled(
    name: str, files: FileSet, share: float | None, options: ReadOptions
) -> tuple[FileSet, Pixels]:
    """The set with its final splits, and its pixels unless they are too many for the memory.

    With a `share`, so much of the training split replaces the test split.
    """
    files = replace(files, test=[]) if share else files
    failed = unreadable(name, files) if options.skip_unreadable else set()
    sound = files.where(lambda entry: entry not in failed)
    entries, images, pixels = sound.train + sound.test, decoded(name, sound), Pixels()
    if not stays_on_disk(files, options):
        pixels = dict(zip(entries, images, strict=True))
    groups = {entry: -1 - row for row, entry in enumerate(files.train + files.test)}
    if entries and not (options.allow_near_copies or options.auxiliary):
        hashes = image_hashes(pixels.values() or images)
        groups |= zip(entries, copy_groups(hashes).tolist(), strict=True)
        _check_classes(name, files.classes, groups)
        files = replace(files, notes=files.notes + _on_copies(name, sound, groups))
    if files.unsplit and options.hold_out:
        files = _cut(files, TEST_SHARE if files.classes[1:] or not options.auxiliary else 0, groups)
    files = without(failed, files)
    if share:
        # By content, every form of a set has one cut. By name, so has every scaling of it.
        files = _cut(files, share, groups, "validation", {} if options.backbone_size else pixels)
    return files, pixels


def _cut(
    files: FileSet,
    share: float,
    groups: dict[Entry, int],
    purpose: str = "testing",
    pixels: Pixels | None = None,
) -> FileSet:
    """Replaces the test split with a share of the training images."""
    rows = files.train
    keys = (sha256(pixels[e].tobytes()).digest() if pixels else e.name.encode() for e in rows)
    numbers = np.array([groups[entry] for entry in rows])
    held = held_out(files.classes, labels_of(rows), keys, share, purpose, numbers)
    return replace(files, train=list(compress(rows, ~held)), test=list(compress(rows, held)))


def _check_classes(name: str, classes: list[str], groups: dict[Entry, int]) -> None:
    """Refuses a class that mostly repeats others, as a copy of the set inside itself does."""
    labels = defaultdict(set)
    for entry, group in groups.items():
        labels[group].add(entry.label)
    sizes = Counter(entry.label for entry in groups)
    shared = Counter(entry.label for entry, group in groups.items() if len(labels[group]) > 1)
    for label, count in shared.most_common():
        if 2 * count > sizes[label]:
            raise UserError(
                f"In {name}, {count:,} of the {sizes[label]:,} images of '{classes[label]}' have a "
                "near copy in another class.\nIf that class is a copy of others, remove it. "
                f"Otherwise copies of one image may be both trained on and tested. {ALLOW}"
            )


def _on_copies(name: str, files: FileSet, groups: dict[Entry, int]) -> list[str]:
    """A line for the summary. Raises if too much of a given test split is no test."""
    trained = Counter(groups[entry] for entry in files.train)
    if not files.test:
        copies = [entry.name for entry in files.train if trained[groups[entry]] > 1]
        kept = f"Kept {len(copies):,} images in one split with their near copies"
        return [f"{kept}: {quote_few(copies)}."] if copies else []
    leaked = [entry.name for entry in files.test if groups[entry] in trained]
    if len(leaked) > _TOLERATED * len(files.test):
        raise UserError(
            f"In {name}, {len(leaked):,} of the {len(files.test):,} test images have a near copy "
            f"among the training images: {quote_few(leaked)}.\nRemove them, or give the images "
            f"without a split. Otherwise the accuracy is too high. {ALLOW}"
        )
    alike = f"Near copies of a training image: {counted(len(leaked), 'test image')}"
    return [f"{alike}: {quote_few(leaked)}."] if leaked else []
