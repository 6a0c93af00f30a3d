"""Copies of a user's method and backbone files, so that its model outlives the originals.

A run's folder may come from anyone, so its copies are run only on request. A second copy in the
user's cache marks code as trusted: this user has trained with it before.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from cilrepro.errors import UserError
from cilrepro.files import digest, digest_code, file_checksum, user_cache, write_atomic
from cilrepro.store.folder import SOURCE, SOURCES, RunFolder
from cilrepro.syntax import MAIN, local_modules

BACKBONE_FILES = "backbone_files"


def keep_source(files: list[Path], folder: RunFolder) -> None:
    """`files` are the method's, with its main one first. Those in its folder are kept."""
    main = files[0]
    kept = {str(file): file for file in files[1:] if file.is_relative_to(main.parent)}
    copy = folder.path / SOURCES / main.name if kept else folder.path / SOURCE
    if (folder.path / SOURCES).exists():  # from an attempt that failed before the file was mended
        shutil.rmtree(folder.path / SOURCES)
    write_atomic(folder.path / SOURCE, main.read_bytes())
    _copy_and_trust(kept | {MAIN: main}, copy)


def keep_backbone(file: Path, name: str, folder: RunFolder) -> None:
    files = local_modules(file)
    if (folder.path / BACKBONE_FILES).exists():
        shutil.rmtree(folder.path / BACKBONE_FILES)
    _copy_and_trust(files, folder.path / BACKBONE_FILES / Path(name).name)


def trusted_backbone(name: str, folder: RunFolder) -> Path:
    copy = folder.path / BACKBONE_FILES / Path(name).name
    if not (copy.is_file() and _trusted(copy).is_file()):
        raise UserError(
            f"The backbone of {folder.path} is a Python file that you have not trained with here, "
            f"and loading the model would run it.\nRead {copy} and any files beside it. If you "
            "trust it, name it with --backbone (in Python: backbone=)."
        )
    return _trusted(copy)


def _copy_and_trust(files: dict[str, Path], copy: Path) -> None:
    _copy(files, copy)
    with suppress(OSError):  # a cluster's nodes may not write to the home folder
        trusted = _trusted(copy)
        trusted.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(trusted.with_suffix(".lock")):
            _copy(files, trusted)


def trusted_source(folder: RunFolder) -> Path:
    copy = folder.path / SOURCE
    if copy.is_file():  # a method of several files has its main one among them too
        files = sorted((folder.path / SOURCES).glob("*.py"))
        copy = next((file for file in files if file.read_bytes() == copy.read_bytes()), copy)
    if not (copy.is_file() and _trusted(copy).is_file()):
        others = " and the files beside it" if copy.parent.name == SOURCES else ""
        raise UserError(
            f"The method of {folder.path} is a Python file that you have not trained with here, "
            f"and loading the model would run it.\nRead {copy}{others}. If you trust it, name it "
            "with --method (in Python: method=)."
        )
    return _trusted(copy)


def _copy(files: dict[str, Path], main: Path) -> None:
    """The method's file comes last, since it marks the copy as complete."""
    for name, file in sorted(files.items(), key=lambda item: item[0] == MAIN):
        target = main if name == MAIN else main.parent / file.relative_to(files[MAIN].parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(target, file.read_bytes())


def _trusted(copy: Path) -> Path:
    """Named by all that was copied, since a file that a method opens may hold code too."""
    modules = local_modules(copy)
    contents = {name: digest_code([file]) for name, file in modules.items()}
    for file in copy.parent.rglob("*") if copy.parent.name == SOURCES else []:
        known = file.resolve() in modules.values() or "__pycache__" in file.parts
        if file.is_file() and not known:
            contents[file.relative_to(copy.parent).as_posix()] = file_checksum(file)
    if len(contents) == 1:
        return user_cache() / "methods" / f"{contents[MAIN]}.py"
    return user_cache() / "methods" / digest(contents) / copy.name
