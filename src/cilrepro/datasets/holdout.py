"""A deterministic, stratified hold-out split."""

import hashlib
from collections.abc import Iterable

import numpy as np

from cilrepro.datasets.summary import quote_few
from cilrepro.errors import UserError

TEST_SHARE = 0.2  # of a set that has no test split
ALLOW = "To accept that, add --allow-near-copies, or a benchmark's allow_near_copies."


def held_out(
    classes: list[str],
    labels: np.ndarray,
    keys: Iterable[bytes],
    share: float,
    purpose: str,
    groups: np.ndarray | None = None,
) -> np.ndarray:
    """A mask of the rows to hold out. At least one of each class is held out, and one is kept.

    Rows are ranked by a hash of their key, salted with `purpose`. So their order does not matter,
    and a new image moves at most one other to the other split. Rows with one number in `groups`
    count as one, and follow the first of them.
    """
    hashes = np.array([hashlib.sha256(purpose.encode() + key).digest() for key in keys])
    order, groups = (
        hashes.argsort(kind="stable"),
        np.arange(len(labels)) if groups is None else groups,
    )
    numbers, first = np.unique(groups[order], return_index=True)
    images = np.bincount(labels, minlength=len(classes))
    hashes, labels = hashes[order[first]], labels[order[first]]
    counts = np.bincount(labels, minlength=len(classes))
    if small := np.flatnonzero(counts < 2).tolist():
        copies = f"\nNear copies count as one image. {ALLOW}" if images[small].max() > 1 else ""
        raise UserError(
            f"Too few training images to hold one out for {purpose}: "
            f"{quote_few([classes[label] for label in small])}.\n"
            f"A class needs one to train on besides. Add images, or remove the class.{copies}"
        )
    order, rank = np.lexsort((hashes, labels)), np.empty(len(labels), np.int64)
    rank[order] = np.arange(len(labels)) - (counts.cumsum() - counts)[labels[order]]
    held = rank < np.clip(np.rint(share * counts), 1, counts - 1)[labels]
    return held[np.searchsorted(numbers, groups)]
