"""Finds a method's file by its name or path, without importing torch."""

import ast
from functools import cache
from pathlib import Path

from cilrepro.errors import UserError, nearest, unknown
from cilrepro.files import PACKAGE


def built_in() -> dict[str, Path]:
    return dict(_methods_in(PACKAGE))


@cache
def _methods_in(package: Path) -> dict[str, Path]:
    files = sorted((package / "methods").glob("[a-z]*.py"))
    return {file.stem.replace("_", "-").replace("derpp", "der++"): file for file in files}


def method_file(name: str) -> Path:
    """`name` is a built-in method, or the path of a user's .py file."""
    if name.endswith(".py"):
        if not (file := Path(name).expanduser()).is_file():
            hint = nearest(str(file), map(str, file.parent.glob("*.py")))
            raise UserError(f"The method's file {name} does not exist.{hint}")
        return file
    if name not in built_in():
        own = [f"{name}.py"] if Path(f"{name}.py").is_file() else []
        raise UserError(unknown("method", name, [*built_in(), *own]))
    return built_in()[name]


def about(name: str) -> str:
    """One line on a built-in method: the first of its file's docstring."""
    return (ast.get_docstring(ast.parse(built_in()[name].read_bytes())) or "").partition("\n")[0]
