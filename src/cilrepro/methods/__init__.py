"""One file per method. A method is found by its file name, without importing torch."""

from pathlib import Path

from cilrepro.errors import UserError, unknown


def built_in() -> dict[str, Path]:
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return {file.stem.replace("_", "-").replace("derpp", "der++"): file for file in files}


def method_file(name: str) -> Path:
    """`name` is a built-in method, or the path of a user's .py file."""
    if name.endswith(".py"):
        if not Path(name).is_file():
            raise UserError(f"The method's file {name} does not exist.")
        return Path(name)
    if name not in built_in():
        raise UserError(unknown("method", name, built_in()))
    return built_in()[name]
