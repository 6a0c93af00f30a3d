"""File helpers: JSON and YAML, atomic writes, hashes and the cache folder."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from platformdirs import user_cache_path
from ruamel.yaml import YAML, Node, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.reader import ReaderError

from cilrepro.errors import UserError

PACKAGE = Path(__file__).parent
_MOST_NODES, _DEEPEST = 1_000_000, 30  # of a YAML document


def user_cache() -> Path:
    return user_cache_path("cilrepro", appauthor=False)


def write_atomic(path: Path, content: bytes) -> None:
    """Replaces `path` in one step, so that a kill or a full disk leaves the old file.

    Of several processes that write one path at once, the last wins.
    """
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:  # a failed write names no file
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Deletes what killed calls of `write_atomic` left. Nobody else may be writing in `folder`."""
    for partial in folder.glob(f".*.{'[0-9a-f]' * 8}.partial"):
        partial.unlink()


def write_json(path: Path, value: object) -> None:
    write_atomic(path, json_bytes(value))


def json_bytes(value: object) -> bytes:
    return (json.dumps(value, indent=2, allow_nan=False) + "\n").encode()


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_yaml(source: Path | str, as_text: bool = False) -> Any:
    """Parses a file or a text as YAML 1.2, as DVC does. There `1e-3` is a number."""
    yaml = YAML(typ="base" if as_text else "safe", pure=True)
    construct = yaml.constructor.construct_document
    yaml.constructor.construct_document = lambda node: construct(_bounded(node))
    try:
        return yaml.load(source)
    except RecursionError:
        raise UserError(
            f"{str(source)[:60]} is too large: with its aliases written out, it may have "
            f"{_MOST_NODES:,} values, nested {_DEEPEST} deep."
        ) from None
    except ReaderError as error:
        raise UserError(f"Cannot read {source}: {error}\nSave it as UTF-8.") from None
    except DuplicateKeyError as error:
        key, line = str(error.problem).partition(" with value")[0], error.problem_mark.line + 1
        raise UserError(f"In {source}, line {line}: {key}. Merge the two.") from None
    except (YAMLError, OSError) as error:
        raise UserError(f"Cannot read {source}: {error}") from None


def _bounded(root: Node) -> Node:
    """A few nested aliases can stand for billions of values, so they are counted first."""
    level, count = [root], 0
    for _ in range(_DEEPEST):
        parts = [node.value for node in level if isinstance(node.value, list)]
        if (count := count + sum(map(len, parts))) > _MOST_NODES:
            break
        entries = (each if isinstance(each, tuple) else [each] for part in parts for each in part)
        if not (level := [node for entry in entries for node in entry]):
            return root
    raise RecursionError


def digest(value: object) -> str:
    """A short hash of any JSON-serialisable value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def digest_code(files: Iterable[Path]) -> str:
    """A hash of source files that ignores their location and their line endings."""
    return digest([file.read_text(encoding="utf-8", errors="replace") for file in files])
