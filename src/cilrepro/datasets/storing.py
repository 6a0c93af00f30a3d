"""Decodes a `FileSet` into memory or, if it is large, straight into memory-mapped files."""

import hashlib
import os
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from cilrepro.datasets.decoding import decoded
from cilrepro.datasets.file_set import MAX_DEFAULT_SIZE, Entry, FileSet, labels_of
from cilrepro.datasets.images import FORMAT, SPLITS, DatasetInfo, ImageSet, Split
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.summary import statistics
from cilrepro.errors import UserError
from cilrepro.files import digest, write_atomic

SPARE_BYTES = 2**26  # left free, so that the store itself never fills the disk
MAX_RESIDENT_BYTES = 1_500_000_000  # Tiny ImageNet has 1.35 GB
_MAX_RESIDENT_PHOTOS = 200_000_000  # a pretrained backbone is far slower than the disk


def stays_on_disk(files: FileSet, options: ReadOptions) -> bool:
    photos = options.backbone_size and files.size > MAX_DEFAULT_SIZE
    limit = min(MAX_RESIDENT_BYTES, _MAX_RESIDENT_PHOTOS) if photos else MAX_RESIDENT_BYTES
    return files.short_side != files.size or files.decoded_bytes > limit


def in_memory(files: FileSet, pixels: dict[Entry, np.ndarray]) -> ImageSet:
    """The set as arrays, in the order of its entries. It empties `pixels` on the way."""

    def split(entries: list[Entry]) -> Split:
        images = np.empty((len(entries), files.size, files.size, 3), np.uint8)
        for row, entry in enumerate(entries):
            images[row] = pixels.pop(entry)
        return Split(images, labels_of(entries))

    return ImageSet(files.classes, split(files.train), split(files.test), files.shift)


def store_mapped(name: str, files: FileSet, folder: Path) -> DatasetInfo:
    """Writes a set into `folder`, under a fingerprint of its content.

    The caller holds the folder's lock. The labels are written last, and mark the set as complete.
    """
    labels = {"train": labels_of(files.train), "test": labels_of(files.test)}
    partial = {part: folder / f".{part}.npy.partial" for part in SPLITS}
    try:
        _remove(partial)  # what a killed run left
        _check_space(name, files, folder)
        hashes = _write(name, files, labels, partial)
        content = {s: _digest(hashes[s], labels[s]) for s in SPLITS}
        info = DatasetInfo(
            name=name,
            fingerprint=digest([FORMAT, content, files.classes, files.short_side, files.size]),
            shift=files.shift,
            mirror=ImageSet.mirror,
            mapped=True,
            short_side=files.short_side,
            **statistics(files.classes, files.size, labels, hashes, files.notes, files.names),
        )
        for part, file in info.mapped_files(folder).items():
            partial[part].replace(file)
    finally:
        _remove(partial)
    info.keep_names(folder, files.names, [labels[part].argsort(kind="stable") for part in SPLITS])
    arrays = {f"{part}.labels": np.sort(labels[part]) for part in SPLITS}
    write_atomic(info.file(folder), save(arrays, metadata=FORMAT))
    return info


def _digest(hashes: list[bytes], labels: np.ndarray) -> str:
    """The hash of a split's labels and images, in their stored order."""
    order = np.argsort(labels, kind="stable")
    content = labels[order].tobytes() + b"".join(hashes[row] for row in order)
    return hashlib.sha256(content).hexdigest()


def _remove(files: dict[str, Path]) -> None:
    for file in files.values():
        file.unlink(missing_ok=True)


def _check_space(name: str, files: FileSet, folder: Path) -> None:
    needed = files.decoded_bytes + SPARE_BYTES
    if (free := shutil.disk_usage(folder).free) < needed:
        raise UserError(
            f"{name} needs {needed / 1e9:.2f} GB in {folder}, where {free / 1e9:.2f} GB are free.\n"
            "Free some space, or make that folder a link to one on a larger disk."
        )


def _write(
    name: str, files: FileSet, labels: dict[str, np.ndarray], targets: dict[str, Path]
) -> dict[str, list[bytes]]:
    """Writes a .npy file for each split, sorted by class. Returns a hash of each entry's image."""
    hashes: dict[str, list[bytes]] = {part: [] for part in SPLITS}
    with closing(decoded(name, files)) as images:
        for part, side in zip(SPLITS, (files.short_side, files.size), strict=True):
            shape = (len(labels[part]), side, side, 3)
            header = {"descr": "|u1", "fortran_order": False, "shape": shape}
            # Plain writes keep no page resident, and raise on a full disk, where mmap would crash.
            with targets[part].open("wb") as file:
                np.lib.format.write_array_header_1_0(file, header)
                start = file.tell()
                for row in np.argsort(np.argsort(labels[part], kind="stable")).tolist():
                    image = next(images)
                    file.seek(start + row * image.nbytes)
                    file.write(image.data)
                    hashes[part].append(hashlib.sha256(image.data).digest())
                file.flush()
                os.fsync(file.fileno())
    return hashes
