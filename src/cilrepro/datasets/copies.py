"""Finds images that are copies of each other: identical, or re-encoded, rescaled or brightened.

A perceptual hash finds the candidates. Plain shapes such as digits often share that, so a finer
sketch must agree too: the signs of random projections of a thumbnail. Two sketches differ in the
share of their bits that the angle between the thumbnails has of 180°.
"""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256

import numpy as np
from PIL import Image

WORDS = 7  # of 64 bits, for an image: its pixels' hash, 2 of the perceptual hash, 4 of the sketch
_HASH_BITS, _SKETCH_BITS = 20, 12  # the most in which near copies differ
_ORDERS, _NEIGHBOURS = 24, 8


def image_hashes(images: Iterable[np.ndarray], near: bool = True) -> np.ndarray:
    """A row of WORDS for each image. All but the first are 0 without `near`, or if it is blank."""
    rows = (sha256(i.tobytes()).digest()[:8] + (_likeness(i) if near else b"") for i in images)
    content = b"".join(row.ljust(8 * WORDS, b"\0") for row in rows)
    return np.frombuffer(content, "<u8").reshape(-1, WORDS)


def copy_groups(hashes: np.ndarray) -> np.ndarray:
    """A number for each row of `image_hashes`, which it shares with its copies and theirs alone.

    The perceptual hashes are sorted with their bits in several orders, and each is compared with
    its next few. So the time grows as a sort's does, even if most images are alike.
    """
    from scipy.sparse import coo_array  # slow to import
    from scipy.sparse.csgraph import connected_components

    _, first, same = np.unique(hashes[:, 0], return_index=True, return_inverse=True)
    rows, random = first[hashes[first, 1:].any(axis=1)], np.random.RandomState(0)
    bits = np.unpackbits(np.ascontiguousarray(hashes[rows, 1:3]).view(np.uint8), axis=1)
    groups = first[same]
    for _ in range(_ORDERS if len(rows) else 0):
        keys = np.packbits(bits.take(random.permutation(128)[:64], axis=1), axis=1).view(">u8")
        order, pairs = rows[keys[:, 0].argsort(kind="stable")], []
        ranked = hashes[order]
        for gap in range(1, _NEIGHBOURS + 1):
            apart = np.bitwise_count(ranked[:-gap] ^ ranked[gap:])
            close = (apart[:, 1:3].sum(1) <= _HASH_BITS) & (apart[:, 3:].sum(1) <= _SKETCH_BITS)
            pairs.append([order[:-gap][close], order[gap:][close]])
        links = groups[np.concatenate(pairs, axis=1)]
        graph = coo_array((np.ones(links.shape[1]), tuple(links)), (len(groups),) * 2)
        groups = connected_components(graph, directed=False)[1][groups]
    return groups


def _likeness(pixels: np.ndarray) -> bytes:
    import imagehash  # slow to import

    small = Image.fromarray(pixels).resize((32, 32), Image.Resampling.LANCZOS).convert("YCbCr")
    light, colour = np.asarray(small.reduce(2))[..., 0], np.asarray(small.reduce(8))[..., 1:]
    if light.std() < 2:
        return b""
    tint, grey = colour.mean(axis=(0, 1)), small.getchannel("Y")
    thumbnail = np.concatenate([light - light.mean(), 2 * (colour - tint), tint - 128], axis=None)
    sketch = _directions() @ thumbnail > 0
    bits = imagehash.dhash(grey).hash, imagehash.dhash_vertical(grey).hash, sketch
    return np.packbits(np.concatenate(bits, axis=None)).tobytes()


@cache
def _directions() -> np.ndarray:
    """Runs store their images' sketches, so this is the one generator that NumPy keeps fixed."""
    return np.random.RandomState(0).normal(size=(256, 16 * 16 + 4 * 4 * 2 + 2))
