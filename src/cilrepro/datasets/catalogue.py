"""Prepares a data set from its name or path, and caches the decoded images."""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from filelock import FileLock

from cilrepro.datasets.file_set import MAX_SIZE, MIN_SIZE, FileSet
from cilrepro.datasets.identify import (
    Source,
    identify,
    imagenet100,
    is_manifest,
    loose_images,
    stamps,
)
from cilrepro.datasets.images import (
    VALIDATION_CUT,
    DatasetInfo,
    ImageSet,
    check_labels,
    store,
    validation_cut,
)
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers import digits
from cilrepro.datasets.splitting import settled
from cilrepro.datasets.storing import in_memory, store_mapped
from cilrepro.datasets.summary import as_text
from cilrepro.errors import UserError, unknown
from cilrepro.files import digest, file_checksum, read_json, write_json
from cilrepro.syntax import parse


@dataclass(frozen=True)
class Catalogue:
    """The sets that a user can name. Downloads and prepared images are kept under `cache`."""

    cache: Path
    sources: Mapping[str, str]  # by name: "download" (the default), "absent" or a path
    dry_run: bool = False  # download nothing, and return a placeholder for such a set

    @property
    def images(self) -> Path:
        return self.cache / "images"

    def absent(self, name: str) -> bool:
        """Whether a set is marked absent, or has no download and was given no source."""
        if name not in NAMED or NAMED[name].embedded:
            return False
        return self.sources.get(name, "download" if NAMED[name].download else "absent") == "absent"

    def to_download(self, name: str) -> bool:
        """Whether a set's source is a download that is not here yet."""
        download = NAMED[name].download if name in NAMED else None
        if download is None or self.sources.get(name, "download") != "download":
            return False
        return not download.file(self.cache / "downloads").exists()

    def prepare(
        self, data: str, size: int | None = None, options: ReadOptions = ReadOptions()
    ) -> DatasetInfo:
        """Prepares the set with this name, or else at this path.

        `size` is the side of the network's input, for a user's own set.
        """
        return self._prepare(data, size, None, options)

    def validation(
        self,
        data: str,
        size: int | None = None,
        share: float = 0.2,
        options: ReadOptions = ReadOptions(),
    ) -> DatasetInfo:
        """A validation set: a `share` of each class's training images replaces the test split."""
        if not 0 < share < 1:
            raise UserError(f"The validation share must lie between 0 and 1, not {share}.")
        info = self._prepare(data, size, share, options)
        return info.model_copy(update={"name": info.name + VALIDATION_CUT})

    def unlabelled(self, data: str, skip_unreadable: bool = False) -> DatasetInfo:
        """As `prepare`, but also takes a folder of images that are not sorted into classes."""
        path = Path(data).expanduser().resolve()
        options = ReadOptions(skip_unreadable=skip_unreadable, auxiliary=data not in NAMED)
        if data not in NAMED and path.is_dir() and (source := loose_images(path)):
            return self._cached(as_text(path.name), source, None, None, options)
        return self.prepare(data, None, options)

    def _prepare(
        self, data: str, size: int | None, share: float | None, options: ReadOptions
    ) -> DatasetInfo:
        largest = max(MAX_SIZE, options.backbone_size or 0)
        if size is not None and not MIN_SIZE <= size <= largest:
            raise UserError(f"The image size must be from {MIN_SIZE} to {largest}, not {size}.")
        if data in NAMED:
            return self._named(data, size, share, options)
        path = Path(data).expanduser()
        if not data or not path.exists():
            raise UserError(f"{unknown('data set', data, NAMED)} {_missing_path(path)}")
        source = identify(path := _resolved(path), options)
        _check_size(data, size, source.size)
        info = self._cached(source.name or as_text(path.name), source, size, share, options)
        named = None if source.name else NAMED.get(info.name)
        if named and (named.embedded or named.classes != len(info.classes)):
            return info.model_copy(update={"name": f"./{info.name}"})  # not the named set
        return info

    def _named(
        self, name: str, size: int | None, share: float | None, options: ReadOptions
    ) -> DatasetInfo:
        named, source = NAMED[name], self.sources.get(name, "download")
        downloads = self.cache / "downloads"
        _check_size(name, size, named.size)
        options = ReadOptions(options.label_column, options.skip_unreadable, True, True)  # as it is
        if named.embedded:
            read = digits.read_digits if name == "digits" else digits.read_auxiliary
            embedded = Source(stamps([digits.FILE]), lambda with_test: read(share))
            return self._cached(name, embedded, None, share, options)
        if source == "absent":
            raise UserError(f"params.yaml has 'sources.{name}: absent'. {named.needs}")
        if source == "download":
            if named.download is None:
                raise UserError(f"{named.title} has no public download. {named.needs}")
            options.refuse_column(name)
            if self.dry_run and self.to_download(name):
                return named.outline(name)
            with self._writing(downloads):
                named.download.fetch(downloads)
            source = str(named.download.file(downloads))
        if not (path := _resolved(Path(source).expanduser())).exists():
            raise UserError(
                f"In params.yaml: sources.{name} names {source}, which does not exist.\n"
                f"{named.needs} Or set it to 'absent'."
            )
        found = imagenet100(path) if name == "imagenet100" else identify(path, options)
        info = self._cached(name, found, named.size, share, options)
        if len(info.classes) != named.classes:
            raise UserError(
                f"In params.yaml: sources.{name} names {source}, which has "
                f"{len(info.classes)} classes. {named.title} has {named.classes}."
            )
        return info

    def _cached(
        self, name: str, source: Source, size: int | None, share: float | None, options: ReadOptions
    ) -> DatasetInfo:
        """Decodes the source, or reuses the cache if its files and the readers are unchanged."""
        if not source.has_columns:
            options.refuse_column(name)
        key = digest([name, source.state, size, share, repr(options), _readers()])
        entry = self.images / f"{key}.json"
        with self._writing(self.images):
            with suppress(FileNotFoundError, ValueError, LookupError):  # missing or damaged
                cached = read_json(entry)
                info = DatasetInfo(**cached["set"])
                if cached == self._cache_entry(info):
                    return info
            images = source.read(share is None)
            if source.size:  # a known set, as it is
                options = replace(options, allow_near_copies=True)
            elif isinstance(images, FileSet):
                images = images.sized(size, options)
            info = self._store(name, images, share, options)
            write_json(entry, self._cache_entry(info))
            return info

    def _cache_entry(self, info: DatasetInfo) -> dict[str, object]:
        """The cache's entry for a set. Memory-mapped files are too large to checksum each time."""
        sizes = [file.stat().st_size for file in info.mapped_files(self.images).values()]
        content = file_checksum(info.file(self.images))
        return {"set": info.model_dump(), "checksum": content, "sizes": sizes}

    def _store(
        self, name: str, images: ImageSet | FileSet, share: float | None, options: ReadOptions
    ) -> DatasetInfo:
        notes = [_validation_note(share)] if share else []
        if isinstance(images, ImageSet):
            if share and not len(images.test.labels):  # the digits' reader makes its own cut
                images = validation_cut(images, share)
            check_labels(name, images)
            return store(name, images, self.images, notes)
        files, pixels = settled(name, images, share, options)
        files = replace(files, notes=notes + files.notes[len(notes) :])
        if pixels:
            info = store(name, in_memory(files, pixels), self.images, files.notes, files.names)
        else:
            info = store_mapped(name, files, self.images)
        return info.model_copy(update={"scaling": files.scaling})

    @contextmanager
    def _writing(self, folder: Path) -> Iterator[None]:
        """Holds the cache's lock, and reports a full disk as a `UserError` that names `folder`."""
        try:
            self.images.mkdir(parents=True, exist_ok=True)
            with FileLock(self.images / ".lock"):
                yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise UserError(
                f"There is no room for the images in {folder.absolute()}: {error.strerror}.\n"
                "Free some space, or make that folder a link to one on a larger disk."
            ) from None


@cache
def _readers() -> list[str]:
    """The hashes of the code that decodes a set. A comment does not count."""
    return [parse(file.read_bytes()).hash for file in sorted(Path(__file__).parent.rglob("*.py"))]


def _resolved(path: Path) -> Path:
    """Resolves symlinks, except a manifest's own: its image paths are relative to the link."""
    return path.parent.resolve() / path.name if is_manifest(path) else path.resolve()


def _validation_note(share: float) -> str:
    return (
        f"A validation cut: a seeded {share:.0%} of each class's training images stands in for "
        "the test split, which was not read."
    )


def _check_size(data: str, asked: int | None, fixed: int | None) -> None:
    if asked and fixed and asked != fixed:
        raise UserError(
            f"{data} has a fixed size of {fixed}×{fixed}, so the image size cannot be {asked}.\n"
            "Leave the size out: it is for your own images."
        )


def _missing_path(path: Path) -> str:
    """The message for a missing path, with the closest match for its first missing component."""
    missing = next((part for part in [*reversed(path.parents), path] if not part.exists()), path)
    names = [each.name for each in missing.parent.glob("*")]
    near = get_close_matches(missing.name, names, n=1)
    if not near:
        return "No such path exists either."
    better = missing.parent / near[0] / path.relative_to(missing)
    return f"No such path exists either. Did you mean {better}?"
