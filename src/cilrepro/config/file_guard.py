"""Stops a user's method from reading a file in its folder that the run's key does not cover."""

import os
import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from traceback import walk_stack
from typing import Any

from cilrepro.errors import UserError
from cilrepro.files import PACKAGE
from cilrepro.own_files import method_files, written_by

_LIBRARIES = {"site-packages", "dist-packages"}
_folders: dict[str, Path] = {}  # of each guarded module's method
_allowed: dict[Path, set[str]] = defaultdict(set)  # the names of the files to be read, by folder


def guard_files(method: str, settings: Mapping[str, Any]) -> None:
    """From now on, in this process. It does nothing for a built-in method."""
    if files := method_files(method, settings):
        _folders.update({str(file): files[0].parent for file in files})
        _allowed[files[0].parent] |= {file.name for file in files} | written_by(method)
        _install()


@cache
def _install() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or not (caller := _calling_module()):
        return
    folder, file = _folders[caller], Path(os.fsdecode(arguments[0])).absolute()
    allowed = _allowed[folder]
    if arguments[2] & (os.O_WRONLY | os.O_RDWR):
        allowed.add(file.name)
    elif file.is_relative_to(folder) and file.name not in allowed and file.is_file():
        parts = file.relative_to(folder).parts
        if file.suffix != ".py" and not any(p.startswith(".") or p in _LIBRARIES for p in parts):
            raise UserError(
                f"{Path(caller).name} reads {file}, but no string in its source names that file, "
                "so an edit to it would go unnoticed.\nWrite its name there, or a pattern such as "
                f"'*{file.suffix}'."
            )


def _calling_module() -> str | None:
    """The user's module that asked for the file, unless an import or cilrepro itself did."""
    opener = sys._getframe(1).f_back
    for frame, _ in walk_stack(opener) if opener else ():
        if (name := frame.f_code.co_filename) in _folders:
            return name
        if name.startswith((str(PACKAGE), "<frozen importlib")):
            return None
    return None
