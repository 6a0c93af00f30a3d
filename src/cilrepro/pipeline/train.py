"""The stage that trains one method's runs in parallel, or collects them from the run store.

DVC starts it once for each method, so it imports only what its plan turns out to need.
"""

from pathlib import Path
from typing import Any

from cilrepro.config.paths import project_home, run_store, stage_output, tensorboard_logs
from cilrepro.files import read_json, write_json


def train_stage(profile: str, stage: str) -> None:
    plan = read_json(stage_output(Path(), profile, "plan") / f"{stage}.json")
    (dumps := stage_output(Path(), profile, "trained") / stage).mkdir(parents=True, exist_ok=True)
    write_json(dumps / "runs.json", _collect(profile, plan, dumps) if plan else [])


def _collect(profile: str, plan: list[dict[str, Any]], dumps: Path) -> list[str]:
    """Copies each run's dump, and returns the runs' keys."""
    from cilrepro.store.job import Job
    from cilrepro.store.spec import RunSpec

    store, events = run_store(project_home()), tensorboard_logs(project_home(), profile)
    jobs = [
        Job.stored(run["experiment"], RunSpec(**run["spec"]), store, events, run["order"])
        for run in plan
    ]
    if not all(job.folder.finished for job in jobs):
        from cilrepro.config.project import Project
        from cilrepro.launch.local import launch

        launch(jobs, Project.open(profile).catalogue.images)
    for job in jobs:
        job.copy_dump(dumps, timing=False)
    return [job.spec.key for job in jobs]
