"""Detects the format of the data set at a path, and whether its files have changed."""

import tarfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cilrepro.datasets.file_set import FileSet
from cilrepro.datasets.image_files import image_suffixes
from cilrepro.datasets.images import ImageSet
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers import cifar, imagenet, tiny_imagenet
from cilrepro.datasets.readers.folder_tree import Tree
from cilrepro.datasets.readers.folders import list_folders, list_unlabelled
from cilrepro.datasets.readers.split_names import split_tables
from cilrepro.datasets.readers.tiny_imagenet import read_tiny_imagenet
from cilrepro.errors import UserError


@dataclass(frozen=True)
class Source:
    state: object  # the cache key: JSON-serialisable, and changes whenever the files do
    read: Callable[[bool], ImageSet | FileSet]  # with False, the test split is left empty
    size: int | None = None  # the image size, if the format fixes it
    name: str | None = None  # if it differs from the path's name
    has_columns: bool = False
    files: list[Path] = field(default_factory=list)  # of a manifest: its tables and their images


def identify(path: Path, options: ReadOptions) -> Source:
    if is_manifest(path):
        from cilrepro.datasets.readers.manifest import list_manifest  # pandas is slow to import

        images = list_manifest(path, options)
        files = [*split_tables(path), *(entry.file for entry in images.train + images.test)]
        return Source(stamps(files), lambda with_test: images, has_columns=True, files=files)
    if path.is_file():
        return _archive(path)
    if root := tiny_imagenet.tiny_imagenet_root(path):
        files = tiny_imagenet.tiny_imagenet_files(root)
        return Source(stamps(files), partial(read_tiny_imagenet, root), tiny_imagenet.SIDE)
    if imagenet.holds_imagenet100(path):
        return imagenet100(path)
    if files := cifar.cifar_files(path):
        return Source(stamps(files), partial(cifar.read_cifar, path), cifar.SIDE)
    return _user_folder(Tree(path), options)


def is_manifest(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", ".txt", ".jsonl") and path.is_file()


def imagenet100(path: Path) -> Source:
    images, tables = imagenet.list_imagenet100(path)
    files = [entry.file for entry in images.train + images.test] + tables
    return Source(stamps(files), lambda with_test: images, images.size, "imagenet100")


def loose_images(path: Path) -> Source | None:
    """The source for a flat folder of unlabelled images, or None for any other folder."""
    if not any(file.suffix.lower() in image_suffixes() for file in path.glob("[!.]*")):
        return None
    tree = Tree(path)
    if any(folder.all_files() for folder in tree.root.folders):
        return None
    return Source([stamps(tree.root.files), tree.notes()], partial(list_unlabelled, tree))


def stamps(files: Iterable[Path]) -> list[tuple[str, int, int, int]]:
    """Each file's path, size, mtime and ctime, by one `stat`. The ctime shows a copy or a swap."""
    states = ((str(file), file.stat()) for file in files)
    return sorted((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in states)


def _archive(file: Path) -> Source:
    suffixes = [suffix.lower() for suffix in file.suffixes]
    if file.suffix == ".parquet":
        raise UserError(f"{file} is one shard. Name the folder that holds the shards.")
    if suffixes[-1:] == [".zip"] and tiny_imagenet.is_tiny_imagenet(file):
        return Source(stamps([file]), partial(read_tiny_imagenet, file), tiny_imagenet.SIDE)
    if ".tar" in suffixes or tarfile.is_tarfile(file):
        return Source(stamps([file]), partial(cifar.read_cifar, file), cifar.SIDE)
    raise UserError(
        f"{file} is neither a manifest nor the archive of CIFAR or Tiny ImageNet.\n"
        "If it is a spreadsheet, save it as CSV. If it holds folders of images, unpack it."
    )


def _user_folder(tree: Tree, options: ReadOptions) -> Source:
    """A user's folder: Parquet shards or image files, whichever have more bytes, if it has both."""
    files = tree.root.all_files()
    states = stamps(files)
    sizes = {name: size for name, size, *_ in states}
    shards = [file for file in files if file.suffix.lower() == ".parquet"]
    images = [file for file in files if file.suffix.lower() in image_suffixes()]
    if shards and sum(sizes[str(f)] for f in shards) >= sum(sizes[str(f)] for f in images):
        read = partial(_list_parquet, tree, shards, options)
        return Source(stamps(shards), read, has_columns=True)
    archives = [*tree.path.glob("cifar-*-python.tar.gz"), *tree.path.glob("tiny-imagenet-200*.zip")]
    if len(archives) == 1 and not images:
        return _archive(archives[0])
    if not images:
        cifar.refuse_binary_version(tree.path, [file.name for file in files])
        if any(file.suffix == ".arrow" for file in files):
            raise UserError(
                f"{tree.path} holds the Arrow files of `save_to_disk`. Write Parquet, and name "
                f"that folder:\n  for split, rows in datasets.load_from_disk({str(tree.path)!r})"
                '.items(): rows.to_parquet(f"shards/{split}.parquet")'
            )
    read = partial(list_folders, tree, options)
    stems = {file.with_suffix("") for file in images}  # a.txt beside a.jpg is of that image alone
    tables = [file for file in files if is_manifest(file) and file.with_suffix("") not in stems]
    if tables and not options.auxiliary:
        from cilrepro.datasets.readers.label_lists import list_with_tables

        read = partial(list_with_tables, tree, tables, options)
    folders = [str(folder.path) for folder in tree.root.descendants()]
    return Source([states, folders, tree.notes()], read, has_columns=bool(tables))


def _list_parquet(tree: Tree, shards: list[Path], options: ReadOptions, with_test: bool) -> FileSet:
    from cilrepro.datasets.readers.parquet import list_parquet  # pyarrow is slow to import

    return list_parquet(tree, shards, options, with_test)
