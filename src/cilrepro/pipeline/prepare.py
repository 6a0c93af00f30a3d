"""The stage that decodes the images. It runs on every `dvc repro`, so it imports no torch."""

from cilrepro.files import write_json
from cilrepro.pipeline.project import Project
from cilrepro.sources.images import Prepared


def prepare(project: Project) -> dict[str, Prepared]:
    """The sets that the profile's experiments need, less those marked absent."""
    names = sorted({project.data_of(experiment) for experiment in project.experiments.values()})
    present = [name for name in names if project.params.sources.get(name) != "absent"]
    return {name: project.catalogue.prepare(name) for name in present}


def write_fingerprints(project: Project) -> None:
    file = project.output("fingerprints.json")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_json(file, {name: data.model_dump() for name, data in prepare(project).items()})
