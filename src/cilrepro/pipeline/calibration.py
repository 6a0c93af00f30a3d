"""Measures the spread over seeds and over CPU kernels, for the tolerances."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from cilrepro.config.project import Project
from cilrepro.errors import UserError, first_few
from cilrepro.evaluation.results import MEASURES, Results
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.pipeline.kernels import repeat_with_other_kernels
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.tolerances import FILE, PAPER, Record, Tolerances
from cilrepro.store.job import Job


def record_seeds(
    project: Project, seeds: int, only: list[str] | None, at_once: int | None
) -> list[str]:
    """Replaces whole records. Returns the experiments that so lose their spread over kernels."""
    before = _present_records(project)
    jobs = planned_jobs(project, only, list(range(seeds)))
    launch(jobs, project.catalogue.images, LaunchOptions(at_once))
    runs = _measures(jobs).groupby("experiment", sort=False)
    with _editing_records(project) as recorded:
        for name, group in runs:
            recorded[name] = {"seeds": seeds, "metrics": _spread(group)}
    return [name for name in runs.groups if name in before and before[name].kernels]


def record_kernels(
    project: Project, count: int, only: list[str] | None, at_once: int | None
) -> None:
    """Adds to each record how the mean over the experiment's own seeds varies with the kernels.

    Only the report's cells are recorded, so that a metric that no table shows widens no tolerance.
    """
    before, jobs = _present_records(project), planned_jobs(project, only)
    if lacking := list(dict.fromkeys(job.name for job in jobs if job.name not in before)):
        raise UserError(f"{FILE} has no spread over seeds for {first_few(lacking)}. Add --seeds N.")
    cells = Layout.of(project).cells(project)
    repeats = repeat_with_other_kernels(project, jobs, count, at_once)
    means = pd.concat(_measures(each).groupby("experiment").mean() for each in repeats)
    with _editing_records(project) as recorded:
        for name, group in means.groupby("experiment"):
            shown = set(cells.loc[cells["experiment"] == name, "metric"])
            kernels = {
                "method": project.experiments[name].method,
                "count": len(repeats),
                "seeds": sorted({job.spec.seed for job in jobs if job.name == name}),
                "metrics": _spread(group[[metric for metric in MEASURES if metric in shown]]),
            }
            recorded[name]["kernels"] = _one_line(kernels)


def _present_records(project: Project) -> dict[str, Record]:
    """Called first, since a fault in the file should show before the training."""
    if project.profile.name == PAPER:
        raise UserError("The paper profile is compared with the published values. Choose another.")
    return Tolerances.of(project).recorded.get(project.profile.name, {})


@contextmanager
def _editing_records(project: Project) -> Iterator[dict[str, Any]]:
    file, yaml = project.root / FILE, YAML()  # this mode keeps the comments
    yaml.width = 1000  # so that no record is wrapped
    document = yaml.load(file)
    document["recorded"].fa.set_block_style()
    yield document["recorded"].setdefault(project.profile.name, {})
    yaml.dump(document, file)


def _measures(jobs: list[Job]) -> pd.DataFrame:
    """A row for each run, indexed by its experiment."""
    folders = defaultdict(list)
    for job in jobs:
        folders[job.name].append(job.folder.path)
    runs = Results.load(folders).runs
    return runs.set_index("experiment")[list(MEASURES)]


def _spread(runs: pd.DataFrame) -> CommentedMap:
    spread = runs.dropna(axis="columns").agg(["mean", "std"]).round(2)
    return _one_line({metric: spread[metric].tolist() for metric in spread})


def _one_line(values: dict[str, Any]) -> CommentedMap:
    mapping = CommentedMap(values)
    mapping.fa.set_flow_style()
    return mapping
