"""Stops a user's method from reading a file in its folder that the run's key does not cover."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from traceback import walk_stack
from typing import Any

from cilrepro.errors import UserError
from cilrepro.files import PACKAGE
from cilrepro.own_files import method_files, written_by

_LIBRARIES = {"site-packages", "dist-packages"}
# By each of a method's modules: its folder, and the names of the files that it may read there.
_guarded: dict[str, tuple[Path, set[str]]] = {}


def guard_files(method: str, settings: Mapping[str, Any]) -> None:
    """From now on, in this process. It does nothing for a built-in method."""
    if files := method_files(method, settings):
        _, allowed = _guarded.get(str(files[0]), (None, set[str]()))
        allowed |= {file.name for file in files} | written_by(method)
        _guarded.update({str(file): (files[0].parent, allowed) for file in files})
        _install()


@cache
def _install() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or not (caller := _calling_module()):
        return
    (folder, allowed), file = _guarded[caller], Path(os.fsdecode(arguments[0])).absolute()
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
    for frame, _ in walk_stack(sys._getframe(2) if sys._getframe(1).f_back else None):
        if (name := frame.f_code.co_filename) in _guarded:
            return name
        if name.startswith((str(PACKAGE), "<frozen importlib")):
            return None
    return None
