"""Checksums of a finished run's files. Imports no torch."""

import hashlib
from functools import cache
from pathlib import Path

from cilrepro.files import file_checksum

_TEXT = (".csv", ".json")


def checksum(file: Path) -> str:
    if file.suffix in _TEXT:
        return text_checksum(file.read_bytes())
    status = file.stat()
    return _binary_checksum(file.absolute(), status.st_size, status.st_ctime_ns)


def text_checksum(content: bytes) -> str:
    """SHA-256 with normalised line endings, since git may change them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


@cache
def _binary_checksum(file: Path, size: int, changed: int) -> str:
    """Cached until the file changes, since one command asks several times and models are large."""
    return file_checksum(file)
