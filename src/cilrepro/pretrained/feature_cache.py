"""One network's features on disk, by the content of each image. Processes may share it."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from filelock import BaseFileLock, FileLock

from cilrepro.errors import Failed

_FILE = "features-1.sqlite"  # the number is the format's
_TABLE = "CREATE TABLE IF NOT EXISTS features (image BLOB PRIMARY KEY, floats BLOB, crc INTEGER)"
_READ = "SELECT floats, crc FROM features WHERE image = ?"


def image_key(image: np.ndarray) -> bytes:
    total = hashlib.sha256(f"{image.dtype} {image.shape}".encode())
    total.update(np.ascontiguousarray(image).data)
    return total.digest()[:16]


class FeatureCache:
    """Each write is a transaction, so a kill loses only the images that were under way."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        (folder / "locks").mkdir(parents=True, exist_ok=True)
        with self._database() as database:
            database.execute(_TABLE)

    def read(self, keys: Sequence[bytes]) -> dict[bytes, np.ndarray]:
        """Those of `keys` that it has. A damaged row counts as missing."""
        with self._database() as database:
            database.execute("BEGIN")  # one lock for all rows
            rows = {key: database.execute(_READ, (key,)).fetchone() for key in keys}
        return {
            key: np.frombuffer(row[0], np.float32)
            for key, row in rows.items()
            if row and isinstance(row[0], bytes) and zlib.crc32(key + row[0]) == row[1]
        }

    def write(self, features: Mapping[bytes, np.ndarray]) -> None:
        rows = [(key, row.astype(np.float32).tobytes()) for key, row in features.items()]
        with self._database() as database:
            database.executemany(
                "INSERT OR REPLACE INTO features VALUES (?, ?, ?)",
                [(key, floats, zlib.crc32(key + floats)) for key, floats in rows],
            )

    def claim(self, key: bytes, wait: bool) -> BaseFileLock:
        """A lock on the batch that starts with this image, so that others take the next batch."""
        return FileLock(self._folder / "locks" / key[:1].hex(), timeout=-1 if wait else 0)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._folder / _FILE, timeout=600)) as database, database:
                yield database
        except sqlite3.DatabaseError as error:
            raise Failed(
                f"The cache of features in {self._folder} cannot be used: {error}.\n"
                "If the disk is full, free some space. Otherwise delete that folder. "
                "The same command then resumes the run."
            ) from None
