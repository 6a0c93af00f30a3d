"""The hash, in a run's key, of the source files that affect its result. Imports no torch."""

from functools import cache
from pathlib import Path

from cilrepro.files import PACKAGE, digest
from cilrepro.method_files import built_in, method_file
from cilrepro.syntax import follow_imports, imported_names, local_modules, module_file, parse

_RUNNER = "cilrepro.training.runner"
# Not hashed: these affect no result, and fingerprints cover `datasets` and `weights`.
_PLUMBING = {"errors", "files", "host", "settings", "datasets", "weights"}
_PLUMBING |= {"method_files", "own_files", "syntax"}
# What a user's method may build on.
_SHARED_PACKAGES = ("data", "models", "core", "methods/shared")
_our_module_file = cache(module_file)  # where a file is, and not what it holds


def code_files(method: str) -> dict[str, Path]:
    """By module name: the method's file, the runner, and all that the two import."""
    file = method_file(method)
    if not method.endswith(".py"):
        return _with_imports([_RUNNER, _module_name(file)])
    own = local_modules(file)
    imported = [target for name in own for target, _ in imported_names(name, own[name])]
    return _with_imports([_RUNNER, *imported]) | own


def code_hash(method: str) -> str:
    """The hash of a method's code. It ignores comments, docstrings and formatting."""
    return _hash_files(code_files(method))


def shared_code_hash() -> str:
    """The hash of all that a user's method may build on."""
    files = [file for package in _SHARED_PACKAGES for file in (PACKAGE / package).rglob("*.py")]
    return _hash_files(_with_imports([_RUNNER, *map(_module_name, files)]))


def revision(method: str) -> int:
    """A built-in method's `REVISION`, which is raised when its results change on purpose.

    A user's method has one that rises with those of the built-in methods that it imports.
    """
    if not method.endswith(".py"):
        return parse(method_file(method).read_bytes()).revision
    imported = code_files(method)
    bases = [name for name, file in built_in().items() if _module_name(file) in imported]
    return 1 + sum(revision(name) - 1 for name in bases)


def _hash_files(files: dict[str, Path]) -> str:
    return digest({name: parse(file.read_bytes()).hash for name, file in files.items()})


def _with_imports(names: list[str]) -> dict[str, Path]:
    return follow_imports({name: file for name in names if (file := _find(name))}, _find)


def _find(name: str, relative: bool = False) -> Path | None:
    top, _, rest = name.partition(".")
    if top != "cilrepro" or rest.partition(".")[0] in _PLUMBING:
        return None
    return _our_module_file(PACKAGE.parent, name)


def _module_name(file: Path) -> str:
    parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")
