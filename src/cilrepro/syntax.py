"""Static analysis of Python source: a hash of its syntax tree, and its imports."""

import ast
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from cilrepro.files import digest

MAIN = "__method__"  # the module name of a user's method file, whatever the file is called
_NOT_BEHAVIOUR = ("ctx", "kind", "type_comment", "type_ignores")


@dataclass(frozen=True)
class Syntax:
    hash: str  # independent of comments, docstrings, formatting and the Python version
    imports: tuple[tuple[int, str], ...]  # the relative level and name of each possible module
    revision: int = 1  # the value of its constant REVISION


@cache
def parse(source: bytes) -> Syntax:
    """A file that is not valid Python is hashed as it is. Running it reports the mistake."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return Syntax(digest(source.hex()), ())
    return Syntax(digest(_plain(tree)), tuple(_imports(tree)), _revision(tree))


def _revision(tree: ast.Module) -> int:
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name("REVISION")], ast.Constant(int(number))):
                return number
    return 1


def _plain(node: object) -> object:
    """The tree as JSON. Empty fields are left out, since each new Python adds some."""
    if isinstance(node, list):
        return [_plain(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # Python 3.12 can put empty strings between the parts
        return {"JoinedStr": [part for part in map(_plain, node.values) if part != "''"]}
    if isinstance(node, ast.AST):
        fields = {name: _plain(value) for name, value in ast.iter_fields(node)}
        return {
            type(node).__name__: {
                name: value
                for name, value in fields.items()
                if name not in _NOT_BEHAVIOUR and value not in (None, [])
            }
        }
    return node


def _is_docstring(node: object) -> bool:
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and isinstance(node.value.value, str)
    )


def _imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """In `from a import b`, b may be a module too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.level, ".".join(filter(None, (node.module, alias.name)))


def imported_names(name: str, file: Path) -> Iterator[tuple[str, bool]]:
    """The absolute name of every module that `name` may import, and of its parent packages.

    Each comes with whether the import is relative.
    """
    own = name.split(".") if file.name == "__init__.py" else name.split(".")[:-1]
    for dots, target in parse(file.read_bytes()).imports:
        parts = (own[: len(own) + 1 - dots] if dots else []) + target.split(".")
        yield from ((".".join(parts[:end]), dots > 0) for end in range(1, len(parts) + 1))


def follow_imports(
    start: dict[str, Path], find: Callable[[str, bool], Path | None]
) -> dict[str, Path]:
    """The modules of `start` and their transitive imports, where `find` returns a file."""
    found, waiting = dict(start), list(start)
    while waiting:
        importer = waiting.pop()
        for name, relative in set(imported_names(importer, found[importer])):
            if name not in found and (file := find(name, relative)):
                found[name] = file
                waiting.append(name)
    return dict(sorted(found.items()))


def module_file(folder: Path, name: str) -> Path | None:
    """The file that `import name` would run, if `folder` were first on `sys.path`."""
    path = folder.joinpath(*name.split("."))
    options = (path / "__init__.py", path.with_name(f"{path.name}.py"))
    return next((file for file in options if file.is_file()), None)


def local_modules(file: Path) -> dict[str, Path]:
    """A user's method file, and the modules in its folder that it imports, transitively."""
    file = file.resolve()

    def find(name: str, relative: bool) -> Path | None:
        found = module_file(file.parent, name)
        if found == file or (found and not relative and is_installed(name.partition(".")[0])):
            return None
        return found

    return follow_imports({MAIN: file}, find)


def is_installed(package: str) -> bool:
    """An absolute import of such a name never means a file beside a method."""
    if package == "cilrepro" or package in sys.stdlib_module_names:
        return True
    places = [place for place in sys.path if place.endswith(("site-packages", "dist-packages"))]
    spec = PathFinder.find_spec(package, places)
    return spec is not None and spec.origin is not None
