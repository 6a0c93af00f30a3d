"""Stops a queued DVC experiment whose images have changed since it was queued.

Queuing runs no stage, so no fingerprint is taken then. DVC stashes the files that git or DVC
tracks, and later unpacks them in a copy of the project. The stash's date is the time of queuing.
"""

import filecmp
import os
import subprocess
from datetime import datetime
from pathlib import Path

from cilrepro.config.project import Project
from cilrepro.datasets.identify import identify, is_manifest
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers.folder_tree import Tree
from cilrepro.errors import UserError

_STASH = "refs/exps/exec/EXEC_MERGE"  # in the copy's git repository


def check_unchanged_since_queued(project: Project, path: Path, options: ReadOptions) -> None:
    """Call it after `path` was read, so that a change during the reading is seen too."""
    root, home = project.root.resolve(), project.home.resolve()
    if "DVC_EXP_NAME" not in os.environ or root == home or path.is_relative_to(root):
        return
    log = ["git", "log", "-1", "--format=%ct", _STASH]
    queued = int(subprocess.run(log, cwd=root, stdout=subprocess.PIPE, check=True).stdout)

    def as_queued(file: Path) -> bool:
        """Queuing rewrites the files that git tracks, so those are compared with the copy's."""
        if max(file.stat().st_ctime, file.lstat().st_ctime) < queued:
            return True
        copy = root / file.relative_to(home) if file.is_relative_to(home) else None
        return copy is not None and copy.is_file() and filecmp.cmp(file, copy, shallow=False)

    parts = _parts(path, options)
    parents = {part.parent for part in parts}
    ancestors = parents.union(*(parent.parents for parent in parents))
    changed = [part for part in parts if not as_queued(part)]
    changed += sorted(folder for folder in ancestors if _swapped(folder, queued))
    if changed:
        raise UserError(
            f"{changed[0]} changed after this experiment was queued, at "
            f"{datetime.fromtimestamp(queued):%Y-%m-%d %H:%M:%S}.\nQueue it again. To have "
            "experiments keep the images that they were queued with, `dvc add` their folder first."
        )


def _parts(path: Path, options: ReadOptions) -> list[Path]:
    """The files that are read, and then the folders in which one may have been added or removed."""
    if path.is_dir():
        root = Tree(path).root
        return root.all_files() + [folder.path for folder in root.descendants()]
    return identify(path, options).files if is_manifest(path) else [path]


def _swapped(folder: Path, since: int) -> bool:
    """Whether a folder was moved into place, which gives it a new ctime but keeps its mtime."""
    status = folder.lstat()
    moved = folder.is_symlink() or status.st_ctime_ns != status.st_mtime_ns
    return moved and status.st_ctime >= since
