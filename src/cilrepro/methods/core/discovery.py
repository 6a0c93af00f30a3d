"""Loads the one method that a file defines. There is no registry."""

import inspect
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from cilrepro.errors import UserError
from cilrepro.files import digest_code
from cilrepro.methods import method_file
from cilrepro.methods.core.method import Method


def load_method(name: str) -> type[Method]:
    file = method_file(name)
    module = (
        _execute(file) if name.endswith(".py") else import_module(f"cilrepro.methods.{file.stem}")
    )
    found = [
        value
        for _, value in inspect.getmembers(module, inspect.isclass)
        if issubclass(value, Method)
        and value.__module__ == module.__name__
        and not inspect.isabstract(value)
    ]
    if len(found) != 1:
        raise UserError(
            f"{file} must define one subclass of Method with plan and predict; it has {len(found)}."
        )
    return found[0]


def _execute(file: Path) -> ModuleType:
    name = f"cilrepro_method_{digest_code([file])}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec and spec.loader  # true of any .py file
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
