"""A user's method file, kept so that its model still loads after the file is edited or moved.

A run's folder may come from anyone, so its copy is never run unasked. A second copy in the
user's cache marks the code that this user has trained with before.
"""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from cilrepro.errors import UserError
from cilrepro.files import digest_code, user_cache, write_whole
from cilrepro.methods import method_file
from cilrepro.runs.folder import SOURCE, RunFolder


def keep_source(method: str, folder: RunFolder) -> None:
    source = method_file(method).read_bytes()
    write_whole(folder.path / SOURCE, source)
    with suppress(OSError):  # a cluster's nodes may not write to the home folder
        trusted = _trusted(folder)
        trusted.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(trusted.with_suffix(".lock")):
            write_whole(trusted, source)


def trusted_source(folder: RunFolder) -> Path:
    copy = folder.path / SOURCE
    if not (copy.is_file() and _trusted(folder).is_file()):
        raise UserError(
            f"The method of {folder.path} is a Python file that you have not trained with here, "
            f"and loading the model would run it.\nRead {copy}. If you trust it, name it with "
            "--method (in Python: method=)."
        )
    return _trusted(folder)


def _trusted(folder: RunFolder) -> Path:
    return user_cache() / "methods" / f"{digest_code([folder.path / SOURCE])}.py"
