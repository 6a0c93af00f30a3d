"""Decodes image files straight into a memory-mapped store, a few at a time."""

import hashlib
import os
import shutil
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.progress import track
from safetensors.numpy import save

from cilrepro.errors import UserError
from cilrepro.files import digest, write_whole
from cilrepro.sources.images import FORMAT, SPLITS, ImageSet, Prepared
from cilrepro.sources.pictures import centre, decode

THREADS = min(os.cpu_count() or 1, 16)  # Pillow decodes and scales without the GIL
SPARE_BYTES = 2**26  # left free, so that the store itself never fills the disk


@dataclass(frozen=True)
class FileSplit:
    by_class: list[list[Path]]  # none is empty
    short_side: int  # each image is scaled to this,
    side: int  # and its centre is cut to this

    @property
    def shape(self) -> tuple[int, int, int, int]:
        return sum(map(len, self.by_class)), self.side, self.side, 3

    def files(self) -> list[Path]:
        """By class, then by name, so that no result depends on how a folder is listed."""
        return [file for files in self.by_class for file in sorted(files, key=lambda f: f.name)]

    def labels(self) -> np.ndarray:
        counts = [len(files) for files in self.by_class]
        return np.repeat(np.arange(len(counts), dtype=np.int64), counts)


@dataclass(frozen=True)
class FileSet:
    """A set whose images are listed, and not yet decoded."""

    classes: list[str]
    train: FileSplit
    test: FileSplit
    label_files: list[Path]  # any tables that the labels were read from


def store_mapped(name: str, files: FileSet, folder: Path) -> Prepared:
    """Writes a set into `folder`, under a fingerprint of its content.

    The caller holds the folder's lock. The labels are written last: without them there is no set.
    """
    splits = dict(zip(SPLITS, (files.train, files.test), strict=True))
    partial = {part: folder / f".{part}.npy.partial" for part in SPLITS}
    try:
        _remove(partial)  # what a killed run left
        _check_space(name, files, folder)
        content = {s: _write(splits[s], partial[s], f"{name}, {s}") for s in SPLITS}
        prepared = Prepared(
            name=name,
            fingerprint=digest([FORMAT, content, files.classes]),
            train_images=files.train.shape[0],
            test_images=files.test.shape[0],
            classes=files.classes,
            shift=ImageSet.shift,
            mirror=ImageSet.mirror,
            size=files.test.side,
            mapped=True,
        )
        for part, file in prepared.mapped_files(folder).items():
            partial[part].replace(file)
    finally:
        _remove(partial)
    labels = {f"{part}.labels": split.labels() for part, split in splits.items()}
    write_whole(prepared.file(folder), save(labels, metadata=FORMAT))
    return prepared


def _remove(files: dict[str, Path]) -> None:
    for file in files.values():
        file.unlink(missing_ok=True)


def _check_space(name: str, files: FileSet, folder: Path) -> None:
    needed = int(np.prod(files.train.shape) + np.prod(files.test.shape)) + SPARE_BYTES
    if (free := shutil.disk_usage(folder).free) < needed:
        raise UserError(
            f"{name} needs {needed / 1e9:.2f} GB in {folder}, where {free / 1e9:.2f} GB are free.\n"
            "Free some space, or make that folder a link to one on a larger disk."
        )


def _write(split: FileSplit, target: Path, title: str) -> str:
    """Writes a .npy file and returns a hash of its shape, labels and pixels."""
    content = hashlib.sha256(repr(split.shape).encode() + split.labels().tobytes())
    # Plain writes keep no page resident, and a full disk raises where a mapping would crash.
    with target.open("wb") as file, closing(_decoded(split)) as images:
        header = {"descr": "|u1", "fortran_order": False, "shape": split.shape}
        np.lib.format.write_array_header_1_0(file, header)
        for image in track(images, title, split.shape[0], transient=True):
            content.update(image.data)
            file.write(image.data)
        file.flush()
        os.fsync(file.fileno())
    return content.hexdigest()


def _decoded(split: FileSplit) -> Generator[np.ndarray, None, None]:
    """The images in order. Only a few per thread are ever decoded ahead of the writer."""

    def read(file: Path) -> np.ndarray:
        return centre(decode(file, str(file)), split.short_side, split.side)

    ahead: deque[Future[np.ndarray]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for file in split.files():
            ahead.append(pool.submit(read, file))
            if len(ahead) > 8 * THREADS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
