"""A log of the runs launched since the last `dvc repro`, for reminders. Imports no torch."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from cilrepro.config.project import Project
from cilrepro.files import read_json, write_json
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Job


def note_launch(project: Project, jobs: list[Job]) -> None:
    keys = defaultdict(list)
    for job in jobs:
        keys[job.name].append(job.spec.key)
    with project.lock("launched"):
        _file(project).parent.mkdir(parents=True, exist_ok=True)
        write_json(_file(project), _noted(project) | keys)


def forget_launches(project: Project) -> None:
    _file(project).unlink(missing_ok=True)


def uncollected(project: Project, reported: Collection[tuple[str, str]]) -> list[str]:
    """The experiments with a finished, launched run whose (name, key) is not in `reported`."""
    return [
        name
        for name, keys in _noted(project).items()
        if name in project.experiments
        and any(
            (name, key) not in reported and RunFolder(project.store / key).finished for key in keys
        )
    ]


def next_step(project: Project) -> str:
    """The instruction that brings finished runs into the report, to end a sentence with."""
    if project.profile.name == project.params.profile:
        return "run `dvc repro`"
    return f"set 'profile: {project.profile.name}' in params.yaml and run `dvc repro`"


def _file(project: Project) -> Path:
    return project.output("launched.json")


def _noted(project: Project) -> dict[str, list[str]]:
    return read_json(_file(project)) if _file(project).exists() else {}
