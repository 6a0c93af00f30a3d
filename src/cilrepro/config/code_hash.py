"""The hash, in a run's key, of the source files that affect its result. Imports no torch."""

from functools import cache
from pathlib import Path

from cilrepro.files import PACKAGE, digest, read_json
from cilrepro.method_files import built_in, method_file
from cilrepro.syntax import follow_imports, imported_names, local_modules, module_file, parse

LEDGER = Path(__file__).with_name("ledger.json")
SHARED = "shared code"  # its name in the ledger, beside the methods' names
_RUNNER = "cilrepro.training.runner"
# Not hashed: these affect no result, and fingerprints cover `datasets` and `weights`.
_PLUMBING = ("errors", "files", "settings", "datasets", "weights", "method_files", "syntax")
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
    """The hash of a method's code. It ignores comments, docstrings and refactors in the ledger."""
    if not method.endswith(".py"):
        return _through_ledger(method)
    # Our modules are hashed through the ledger, so that a refactor keeps users' keys too.
    files, shared = code_files(method), _shared_files()
    bases = [name for name, file in built_in().items() if _module_name(file) in files]
    covered = {*shared, *(module for name in bases for module in code_files(name))}
    rest = {name: file for name, file in files.items() if name not in covered}
    return digest([shared_code_hash(), list(map(code_hash, bases)), _hash_files(rest)])


def shared_code_hash() -> str:
    return _through_ledger(SHARED)


def present_hash(name: str) -> str:
    """The hash of a built-in method's code or of the shared code, without the ledger."""
    return _hash_files(_shared_files() if name == SHARED else code_files(name))


def _through_ledger(name: str) -> str:
    """The current hash, or an earlier version's if the ledger says that their results are equal."""
    present, entry = present_hash(name), read_json(LEDGER).get(name, {})
    return entry["old"] if entry.get("new") == present else present


def _hash_files(files: dict[str, Path]) -> str:
    return digest({name: parse(file.read_bytes()).hash for name, file in files.items()})


def _shared_files() -> dict[str, Path]:
    files = [file for package in _SHARED_PACKAGES for file in (PACKAGE / package).rglob("*.py")]
    return _with_imports([_RUNNER, *map(_module_name, files)])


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
