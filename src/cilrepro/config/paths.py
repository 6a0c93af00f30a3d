"""Where a project keeps its runs and its stages' outputs. Cheap to import."""

import os
from pathlib import Path


def project_home() -> Path:
    """The real project, even when `dvc exp run --temp` or `--queue` works in a copy of it."""
    return Path(os.environ.get("DVC_ROOT", "."))


def located(name: str) -> Path:
    """Looks in the real project too, since a copy of it lacks the files that git ignores."""
    path = Path(name).expanduser()
    return path if path.exists() else project_home() / path


def run_store(home: Path) -> Path:
    """One folder for each run, named by its key."""
    return home / "data" / "runs"


def stage_output(root: Path, profile: str, stage: str) -> Path:
    return root / "data" / profile / stage


def tensorboard_logs(home: Path, profile: str) -> Path:
    return home / "data" / "tensorboard" / profile
