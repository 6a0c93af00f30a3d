"""Finds the published values of a single run, if it repeats a paper's experiment in full."""

from typing import NamedTuple

from cilrepro.config.experiment import Experiment
from cilrepro.config.layers import settings_of
from cilrepro.config.params import Params
from cilrepro.config.profiles import load_profile
from cilrepro.config.project import Project
from cilrepro.datasets.named import NAMED
from cilrepro.pipeline.init import template_root
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.provenance import whole
from cilrepro.reporting.analysis.published import FIRST_HAND
from cilrepro.store.spec import INCIDENTAL, RunSpec


class Published(NamedTuple):
    value: float
    source: str


def published_values(spec: RunSpec) -> dict[str, Published]:
    """By metric. There are none for a run that differs in its images or in any setting."""
    if not _on_published_images(spec):
        return {}
    project = Project.at(template_root(), Params.model_validate({}), load_profile("paper"))
    layout, values = Layout.of(project), dict[str, Published]()
    cells = layout.cells(project).query("printed and origin == 'run' and experiment != ''")
    repeated = [n for n in cells["experiment"].unique() if _repeats(spec, project.experiments[n])]
    for cell in cells[cells["experiment"].isin(repeated)].itertuples():
        table = layout.tables[cell.sheet].title.partition(":")[0]
        source = cell.source.removeprefix(f"{FIRST_HAND}: ") or table
        values.setdefault(cell.metric, Published(cell.published, source))
    return values


def _on_published_images(spec: RunSpec) -> bool:
    data, named = spec.data, NAMED.get(spec.data.name)
    if not named or named.embedded or spec.extends or not data.mirror or data.size != named.size:
        return False
    return all(whole(each) for each in (data, spec.auxiliary) if each)


def _repeats(spec: RunSpec, experiment: Experiment) -> bool:
    if (experiment.method, experiment.data) != (spec.method, spec.data.name):
        return False
    wanted = settings_of(experiment, spec.data.size, spec.data).settings
    return all(spec.settings.get(key) == wanted[key] for key in wanted if key not in INCIDENTAL)
