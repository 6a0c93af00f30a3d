"""Writes a new project. The template is this repository's own pipeline, shipped in the wheel."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from cilrepro.errors import UserError, first_few
from cilrepro.files import PACKAGE

INTERPRETER = ".cilrepro-python"  # stages/run.sh reads it
_IN_WHEEL = PACKAGE / "template"
_EMPTY = Path(__file__).with_name("empty")  # what replaces the papers' files in an empty project
_EXTENDED = {Path(".gitignore"), Path(".gitattributes")}  # a repository may have its own


def template_root() -> Path:
    """The project that ships with cilrepro: in the wheel, or else the checkout itself."""
    return _IN_WHEEL if _IN_WHEEL.exists() else PACKAGE.parents[1]


def template_files() -> dict[Path, Path]:
    """Maps each path in a project to its source file."""
    if (root := template_root()) == _IN_WHEEL:
        entries = [root]
    else:
        build = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
        included = build["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
        entries = [root / name for name in included]
    files = [file for entry in entries for file in (entry, *entry.rglob("*")) if file.is_file()]
    return {file.relative_to(root): file for file in files if "__pycache__" not in file.parts}


def write_project(folder: Path, empty: bool = False) -> list[str]:
    """The folder may hold other things, such as images. Nothing is overwritten.

    Returns what the user should know of the git repository that the project is in.
    """
    files = template_files()
    if empty:
        files |= {path: _EMPTY / path for path in files if (_EMPTY / path).exists()}
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder.")
    if taken := sorted(str(path) for path in files.keys() - _EXTENDED if (folder / path).exists()):
        raise UserError(f"{folder} already has {first_few(taken, 3)}. Choose another folder.")
    if not shutil.which("git"):
        raise UserError("A project needs git, which is not on the PATH. Install it.")
    remarks = []
    for path, source in files.items():
        if not (target := folder / path).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        elif _extend(target, source):
            remarks.append(f"Added the project's lines to {target}.")
    (folder / INTERPRETER).write_text(f"{sys.executable}\n", encoding="utf-8")
    return remarks + _put_under_git(folder, list(files))


def _extend(target: Path, source: Path) -> bool:
    """Appends the lines that `target` lacks, if any."""
    held = target.read_bytes()
    lines = [line for line in source.read_bytes().splitlines() if line not in held.splitlines()]
    if lines:
        with target.open("ab") as file:
            file.write(b"\n".join([b"", *lines, b""]))
    return bool(lines)


def _put_under_git(folder: Path, files: list[Path]) -> list[str]:
    """DVC works in any folder of a repository, unless the repository ignores that folder."""
    top = _git(folder, "rev-parse", "--show-toplevel")
    if top and not _git(folder, "check-ignore", "dvc.yaml"):
        remarks = [f"The project is part of the git repository {top[0]}."]
        if ignored := _git(folder, "check-ignore", *map(str, files)):
            remarks.append(
                "That ignores files which `dvc exp run` needs. In the project, run: "
                + shlex.join(["git", "add", "--force", *ignored])
            )
        return remarks
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    return [f"The repository {top[0]} ignores {folder}, so that has its own."] if top else []


def _git(folder: Path, *words: str) -> list[str]:
    """The lines that a question to git prints. It prints none outside a repository."""
    done = subprocess.run(["git", *words], cwd=folder, capture_output=True, check=False)
    return [os.fsdecode(line) for line in done.stdout.splitlines()]
