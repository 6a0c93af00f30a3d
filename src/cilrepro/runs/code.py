"""Which code decides a run's result. Imports no torch.

Readers are covered by the data's fingerprint instead, and metrics are recomputed from the counts.
"""

import re
from pathlib import Path

from cilrepro.files import PACKAGE, digest_code
from cilrepro.methods import method_file

_ROOMS = ("data", "models", "methods", "evaluation", "training")
_IMPORT = re.compile(rf"^\s*(?:from|import) cilrepro\.((?:{'|'.join(_ROOMS)})\.[\w.]+)", re.M)


def code_files(method: str) -> list[Path]:
    """The runner and the method's file, with all that they import from the rooms that train."""
    own = method_file(method)
    found, waiting = set(), [own, PACKAGE / "training/runner.py"]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            for module in _IMPORT.findall(file.read_text(encoding="utf-8", errors="replace")):
                path = PACKAGE.joinpath(*module.split("."))
                options = (path.with_suffix(".py"), path / "__init__.py")
                waiting += [option for option in options if option.is_file()]
    return [*sorted(file for file in found - {own} if file.name != "__init__.py"), own]


def code_hash(method: str) -> str:
    return digest_code(code_files(method))


def shared_code_hash() -> str:
    """Of everything that any method may import, for the first tasks that methods share."""
    rooms = [PACKAGE / room for room in ("data", "models", "methods/core", "training")]
    scoring = [PACKAGE / f"evaluation/{name}.py" for name in ("probes", "scoring")]
    return digest_code([file for room in rooms for file in sorted(room.glob("*.py"))] + scoring)
