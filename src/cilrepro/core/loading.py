"""Loads the one method that a file defines. There is no registry."""

import inspect
from importlib import import_module

from cilrepro.core.method import Method
from cilrepro.errors import UserError
from cilrepro.method_files import method_file
from cilrepro.user_files import import_user_file


def load_method(name: str) -> type[Method]:
    file = method_file(name)
    if name.endswith(".py"):
        module = import_user_file(file)
    else:
        module = import_module(f"cilrepro.methods.{file.stem}")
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
