"""The user's own files that decide a run: a method's, a backbone's, and those that they open.

A key must be known before the run, so the files are found by reading the source: a file counts if
a string in it, or a setting's value, names the file. Imports no torch.
"""

import ast
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cilrepro.syntax import local_modules, parse
from cilrepro.weights.info import TIMM
from cilrepro.weights.places import checksum
from cilrepro.weights.timm_files import CONFIG, WEIGHTS

_WRITERS = {"write_text", "write_bytes", "save", "savez", "save_file", "savefig", "savetxt"}
_WRITERS |= {"to_csv", "to_json", "to_parquet", "FileHandler"}


@dataclass(frozen=True)
class _Strings:
    read: frozenset[str]
    written: frozenset[str]  # a log that the method keeps must not change its key


def method_files(method: str, settings: Mapping[str, Any]) -> list[Path]:
    """None for a built-in method. A user's has its own file first."""
    values = [value for key, value in settings.items() if key not in ("backbone", "auxiliary")]
    main = Path(method).expanduser()
    return _used_by(main, filter(_is_text, values)) if method.endswith(".py") else []


def backbone_files(backbone: Path) -> list[Path]:
    """Those of a .py backbone, or of a timm model's folder."""
    return _used_by(backbone, []) if backbone.suffix == ".py" else _model_files(backbone)


def hashes(files: Iterable[Path]) -> dict[str, str]:
    """By name, since a record holds no path. Python files are hashed without their comments."""
    named: dict[str, str] = {}
    for file in files:
        name = file.name
        while name in named:
            name = f"another {name}"
        named[name] = parse(file.read_bytes()).hash if file.suffix == ".py" else checksum(file)[:16]
    return named


def written_by(method: str) -> set[str]:
    """The names of the files that a user's method writes itself."""
    modules = local_modules(Path(method).expanduser()).values()
    return {Path(text).name for file in modules for text in _strings(file.read_bytes()).written}


def _used_by(main: Path, values: Iterable[str]) -> list[Path]:
    if not main.is_file():
        return []
    modules = list(dict.fromkeys([main.resolve(), *local_modules(main).values()]))
    strings = [_strings(file.read_bytes()) for file in modules]
    written = {text for each in strings for text in each.written}
    texts = {text for each in strings for text in each.read}.union(values) - written
    folders = {Path.cwd().resolve(), *(file.parent for file in modules)}
    folders |= {path for path in _matches(folders, texts, patterns=False) if path.is_dir()}
    named = set()
    for path in _matches(folders, texts):
        named |= {path} if path.is_file() else set(_model_files(path))
    return modules + sorted(named - set(modules), key=lambda file: (file.name, file))


def _matches(folders: set[Path], texts: set[str], patterns: bool = True) -> Iterator[Path]:
    for text in texts:
        path = Path(os.path.expanduser(text.removeprefix(TIMM)))  # noqa: PTH111, for "~nobody"
        for folder in folders:
            if "*" not in text:
                found = [folder / path] if os.path.exists(folder / path) else []  # noqa: PTH110
            elif patterns and not path.is_absolute() and "**" not in text and _has_suffix(path):
                found = list(folder.glob(str(path)))
            else:
                found = []
            yield from (Path(os.path.normpath(each)) for each in found)


def _has_suffix(pattern: Path) -> bool:
    """A pattern must end as a file's name does, or f"{a}.{b}" would match every file."""
    return pattern.suffix[1:].isalnum()


def _model_files(folder: Path) -> list[Path]:
    files = [folder.absolute() / name for name in (CONFIG, WEIGHTS)]
    return files if all(file.is_file() for file in files) else []


def _is_text(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) < 256 and value.isprintable()


@cache
def _strings(source: bytes) -> _Strings:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # running it reports the mistake
        return _Strings(frozenset(), frozenset())
    targets = [each for node in ast.walk(tree) for each in _written_to(node)]
    variables = {ast.unparse(node) for target in targets for node in ast.walk(target)}
    targets += [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in variables
    ]
    written = frozenset(text for node in targets for text in _texts(node) if Path(text).suffix)
    return _Strings(frozenset(_texts(tree)), written)


def _written_to(node: ast.AST) -> list[ast.expr]:
    """If `node` is a call that writes a file, the parts of it that may name the file."""
    if not isinstance(node, ast.Call):
        return []
    name = ast.unparse(node.func).rpartition(".")[2]
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    modes = [each.value for each in arguments if isinstance(each, ast.Constant)]
    opens = name == "open" and any(str(mode).strip("bt+") in ("w", "a", "x") for mode in modes)
    if name.startswith("write_"):  # its arguments are the content
        return [node.func] if name in _WRITERS else []
    if name in ("save", "save_file") and len(arguments) > 1:  # NumPy takes the file first
        return [arguments[0 if ast.unparse(node.func).startswith(("np.", "numpy.")) else 1]]
    return [node.func, *arguments[:1]] if opens else arguments[:1] if name in _WRITERS else []


def _texts(tree: ast.AST) -> Iterator[str]:
    """Every string. An f-string becomes a pattern, with * for each value."""
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            parts = (str(p.value) if isinstance(p, ast.Constant) else "*" for p in node.values)
            text = "".join(parts).replace("**", "*").removeprefix("*/")
            yield from filter(_is_text, [text])
        elif isinstance(node, ast.Constant) and _is_text(node.value):
            yield str(node.value)
