"""Imports a user's method file, with the modules beside it that it imports.

They become a package of their own, named after their contents. So an edit takes effect in a
running process, and two methods can each have a `losses.py`. `sys.path` would give neither.
"""

import builtins
import sys
import warnings
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from cilrepro.errors import UserError, describe_exception
from cilrepro.files import PACKAGE, digest
from cilrepro.own_files import hashes, method_files
from cilrepro.syntax import MAIN, is_installed, local_modules


def import_user_file(file: Path) -> ModuleType:
    files = local_modules(file)
    sources = {name: path.read_bytes() for name, path in files.items()}
    contents = {name: source.hex() for name, source in sources.items()}
    opened = hashes(method_files(str(file), {}))  # it may read these as it is imported
    package = f"cilrepro_method_{digest([str(files[MAIN]), contents, opened])}"
    if package not in sys.modules:
        sys.meta_path.insert(0, _Importer(package, files, sources))
    before = set(sys.modules)
    try:
        module = import_module(f"{package}.{MAIN}")
    except Exception as error:
        raise UserError(
            f"{file} cannot be loaded. {describe_exception(error, str(file))}"
        ) from None
    for name in set(sys.modules) - before:  # however they were imported
        if "." not in name and name != package:
            _warn_unless_installed(sys.modules[name])
    return module


class _Importer(MetaPathFinder, Loader):
    """Runs the sources as they were read, since the bytecode cache misses a quick edit."""

    def __init__(self, package: str, files: dict[str, Path], sources: dict[str, bytes]) -> None:
        self._package, self._files, self._sources = package, files, sources

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package != self._package or (name and not self._has(name)):
            return None
        is_package = name not in self._files or self._files[name].name == "__init__.py"
        return ModuleSpec(fullname, self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        if (name := module.__name__.partition(".")[2]) in self._files:
            module.__file__ = str(self._files[name])
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            exec(compile(self._sources[name], module.__file__, "exec"), vars(module))

    def _has(self, name: str) -> bool:
        """A folder needs no __init__.py to be a package."""
        return any(f"{known}.".startswith(f"{name}.") for known in self._files)

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        own = MAIN if name == self._files[MAIN].stem else name
        if level == 0 and self._has(own.partition(".")[0]) and not is_installed(top):
            module = __import__(f"{self._package}.{own}", globals, locals, fromlist)
            return module if fromlist else sys.modules[f"{self._package}.{own.partition('.')[0]}"]
        module = __import__(name, globals, locals, fromlist, level)
        if level == 0:
            _warn_unless_installed(module)
        return module


def _warn_unless_installed(module: object) -> None:
    attributes = getattr(module, "__dict__", {})
    places = (PACKAGE, Path(sys.prefix), Path(sys.base_prefix))
    for path in map(Path, filter(None, attributes.get("__path__") or [attributes.get("__file__")])):
        installed = {"site-packages", "dist-packages"} & set(path.parts)
        if path.exists() and not installed and not any(map(path.is_relative_to, places)):
            warnings.warn(
                f"A run will not notice an edit to {path}. Put it beside the method's file, and "
                "import it with an import statement.",
                stacklevel=1,
            )
