"""The image files that a user names for a prediction."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np

from cilrepro.datasets.image_files import as_test_image
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.readers.folder_tree import Tree
from cilrepro.datasets.readers.folders import is_picture
from cilrepro.errors import UserError


def image_paths(named: Iterable[str | PathLike[str]]) -> list[str]:
    """Each file as it was named, and for a folder, the pictures in it at any depth."""
    paths = []
    for name in map(str, named):
        if not Path(name).is_dir():
            paths.append(name)
        elif found := list(filter(is_picture, Tree(Path(name)).root.all_files())):
            paths += map(str, found)
        else:
            raise UserError(f"{name} holds no image. Name image files, or a folder of them.")
    return paths


def read_images(
    files: Iterable[str], data: DatasetInfo, skip: Callable[[str], object] | None
) -> Iterator[tuple[str, np.ndarray]]:
    """Each file as a test image of `data`. One that cannot be read goes to `skip`, or raises."""
    for path in files:
        try:
            if not Path(path).is_file():
                raise UserError(f"{path} is not a file. Name image files, or a folder of them.")
            yield path, as_test_image(Path(path), data)
        except UserError as error:
            if skip is None:
                raise
            skip(str(error))
