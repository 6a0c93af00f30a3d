"""Loads the one method that a file defines. There is no registry."""

import inspect
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from cilrepro.errors import UserError, blame
from cilrepro.files import digest_code
from cilrepro.methods import method_file
from cilrepro.methods.core.method import Method

_ONE_FILE = "\nA method is one file. Install that module, or move its code into the file."


def load_method(name: str) -> type[Method]:
    file = method_file(name)
    module = (
        _execute(file) if name.endswith(".py") else import_module(f"cilrepro.methods.{file.stem}")
    )
    defined = [
        value
        for _, value in inspect.getmembers(module, inspect.isclass)
        if issubclass(value, Method) and value.__module__ == module.__name__
    ]
    found = [kind for kind in defined if not inspect.isabstract(kind)]
    if defined and not found:
        lacking = " and ".join(sorted(defined[0].__abstractmethods__))
        raise UserError(f"In {file}: {defined[0].__name__} must define {lacking}.")
    if len(found) != 1:
        raise UserError(f"{file} must define one subclass of Method; it has {len(found)}.")
    if not issubclass(found[0].Settings, Method.Settings):
        raise UserError(f"In {file}: write `class Settings(Method.Settings)`.")
    return found[0]


def _execute(file: Path) -> ModuleType:
    """From the source, since Python's bytecode cache misses an edit within the same second."""
    name = f"cilrepro_method_{digest_code([file])}"
    if name not in sys.modules or not Path(sys.modules[name].__file__ or "").exists():
        sys.modules[name] = module = ModuleType(name)
        module.__file__ = str(file.absolute())
        try:
            exec(compile(file.read_bytes(), module.__file__, "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            advice = _ONE_FILE * isinstance(error, ModuleNotFoundError)
            problem = f"{file} cannot be loaded. {blame(error, str(file))}{advice}"
            raise UserError(problem) from None
    return sys.modules[name]
