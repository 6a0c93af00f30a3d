"""The images that a project's experiment reads. Imports no torch."""

from dataclasses import replace
from typing import NamedTuple

from cilrepro.config.experiment import Experiment
from cilrepro.config.project import Project
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.store.spec import RunSpec


class Input(NamedTuple):
    data: str  # a data set's name or path
    size: int | None = None
    options: ReadOptions = ReadOptions()

    def location(self, project: Project) -> str:
        """Its name, or the path at which this project finds it."""
        found = self.data not in NAMED and project.locate(self.data).exists()
        return str(project.locate(self.data)) if found else self.data

    def read(self, project: Project) -> DatasetInfo:
        if self.options.auxiliary:
            return project.catalogue.unlabelled(
                self.location(project), self.options.skip_unreadable
            )
        return project.catalogue.prepare(self.location(project), self.size, self.options)


def inputs_as_in(run: RunSpec, experiment: Experiment) -> list[Input]:
    """Those of the experiment, scaled for the backbone that one of its runs had."""
    if run.backbone and experiment.data not in NAMED:
        size, scaling = run.backbone.size, run.data.scaling
        options = replace(experiment.read_options, backbone_size=size, scaling=scaling)
        experiment = replace(experiment, read_options=options)
    return inputs(experiment)


def inputs(experiment: Experiment) -> list[Input]:
    """The experiment's data set, then its auxiliary set if it has one."""
    found = [Input(experiment.data, experiment.image_size, experiment.read_options)]
    if name := experiment.auxiliary:
        skip = experiment.read_options.skip_unreadable
        found.append(Input(name, None, ReadOptions(None, skip, auxiliary=name not in NAMED)))
    return found
