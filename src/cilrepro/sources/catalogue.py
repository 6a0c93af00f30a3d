"""Turns a data set's name or path into prepared images, decoding each source once."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock

from cilrepro.errors import UserError, unknown
from cilrepro.files import digest, digest_code, read_json, write_json
from cilrepro.sources import digits
from cilrepro.sources.cifar import cifar_files, read_cifar
from cilrepro.sources.imagenet import imagenet_root, list_imagenet100
from cilrepro.sources.images import ImageSet, Prepared, store
from cilrepro.sources.named import NAMED
from cilrepro.sources.streaming import FileSet, store_mapped
from cilrepro.sources.tiny_imagenet import (
    read_tiny_imagenet,
    tiny_imagenet_files,
    tiny_imagenet_root,
)

Reader = Callable[[], ImageSet | FileSet]
_EMBEDDED = {"digits": digits.read_digits, "digits-auxiliary": digits.read_auxiliary}


@dataclass(frozen=True)
class Catalogue:
    """The sets that a user can name. Downloads and prepared images are kept under `cache`."""

    cache: Path
    sources: Mapping[str, str]  # by name: "download" (the default), "absent" or a path

    @property
    def images(self) -> Path:
        return self.cache / "images"

    def absent(self, name: str) -> bool:
        """Whether a set is marked absent, or has no download and was given no source."""
        if name not in NAMED or NAMED[name].embedded:
            return False
        return self.sources.get(name, "download" if NAMED[name].download else "absent") == "absent"

    def prepare(self, data: str) -> Prepared:
        """Prepares the set with this name, or at this path."""
        if data not in NAMED:
            path = Path(data).expanduser().resolve()
            if not path.exists():
                raise UserError(f"{unknown('data set', data, NAMED)} No such path exists either.")
            if imagenet_root(path) and not tiny_imagenet_root(path):
                return self._once("imagenet100", *_imagenet100(path))
            return self._once(path.name, *_identify(path))
        named, source = NAMED[data], self.sources.get(data, "download")
        if named.embedded:
            return self._once(data, [digits.FILE], _EMBEDDED[data])
        if source == "absent":
            raise UserError(f"params.yaml has 'sources.{data}: absent'. {named.needs}")
        if source == "download":
            if named.download is None:
                raise UserError(f"{named.title} has no public download. {named.needs}")
            with self._lock():
                named.download.fetch(self.cache / "downloads")
            source = str(named.download.file(self.cache / "downloads"))
        if not (path := Path(source).expanduser().resolve()).exists():
            raise UserError(
                f"In params.yaml: sources.{data} names {source}, which does not exist.\n"
                f"{named.needs} Or set it to 'absent'."
            )
        identify = _imagenet100 if data == "imagenet100" else _identify
        prepared = self._once(data, *identify(path))
        if len(prepared.classes) != named.classes:
            raise UserError(
                f"In params.yaml: sources.{data} names {source}, which has "
                f"{len(prepared.classes)} classes. {named.title} has {named.classes}."
            )
        return prepared

    def _once(self, name: str, files: list[Path], read: Reader) -> Prepared:
        """Calls `read` unless these files, unchanged, were decoded before by the same code."""
        stamps = sorted(map(_stamp, files))
        readers = digest_code(sorted(Path(__file__).parent.glob("*.py")))
        note = self.images / f"{digest([name, stamps, readers])}.json"
        with self._lock():
            if note.exists():
                prepared = Prepared(**read_json(note))
                if prepared.exists(self.images):
                    return prepared
            if isinstance(images := read(), FileSet):
                prepared = store_mapped(name, images, self.images)
            else:
                prepared = store(name, images, self.images)
            write_json(note, prepared.model_dump())
            return prepared

    def _lock(self) -> FileLock:
        self.images.mkdir(parents=True, exist_ok=True)
        return FileLock(self.images / ".lock")


def _stamp(file: Path) -> tuple[str, int, int]:
    """One system call a file: ImageNet100 has over 130,000, and each `dvc repro` asks."""
    status = file.stat()
    return str(file), status.st_size, status.st_mtime_ns


def _imagenet100(path: Path) -> tuple[list[Path], Reader]:
    images = list_imagenet100(path)
    return images.train.files() + images.test.files() + images.label_files, lambda: images


def _identify(path: Path) -> tuple[list[Path], Reader]:
    """The files that make up the set at `path`, and the function that decodes them."""
    if path.suffix == ".parquet" and path.is_file():
        raise UserError(f"{path} is one shard. Name the folder that holds the shards.")
    if path.suffix.lower() == ".zip" and path.is_file():
        return [path], partial(read_tiny_imagenet, path)
    if root := tiny_imagenet_root(path):
        return tiny_imagenet_files(root), partial(read_tiny_imagenet, root)
    if files := [path] if path.is_file() else cifar_files(path):
        return files, partial(read_cifar, path)
    train, test = _shards(path, "train"), _shards(path, "test")
    if train and test:
        from cilrepro.sources.parquet import read_parquet  # pyarrow is slow to import

        return train + test, partial(read_parquet, train, test)
    archives = [*path.glob("cifar-*-python.tar.gz"), *path.glob("tiny-imagenet-200*.zip")]
    if len(archives) == 1:
        return _identify(archives[0])
    raise UserError(
        f"{path} holds no image set. Expected train-*.parquet and test-*.parquet shards,\n"
        "or one archive of CIFAR (the 'python version') or Tiny ImageNet, packed or unpacked."
    )


def _shards(folder: Path, split: str) -> list[Path]:
    """A split's shards, in `folder` or one level down, where the hub's repositories keep them."""
    shards = sorted(folder.glob(f"{split}*.parquet")) or sorted(folder.glob(f"*/{split}*.parquet"))
    if len({shard.parent for shard in shards}) > 1:
        raise UserError(f"{folder} holds several sets. Name one, such as {shards[0].parent}.")
    for shard in shards:
        if (total := re.search(r"-of-(\d+)", shard.name)) and int(total[1]) != len(shards):
            raise UserError(
                f"{shard.parent} has {len(shards)} {split} shards, but {shard.name} is one of "
                f"{int(total[1])}. Fetch the missing ones, or remove the extra ones."
            )
    return shards
