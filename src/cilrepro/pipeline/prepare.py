"""The stage that decodes the images. It runs on every `dvc repro`, so it imports no torch."""

from cilrepro.files import write_json
from cilrepro.pipeline.project import Project
from cilrepro.runs.spec import code_hash
from cilrepro.sources.images import Prepared


def prepare(project: Project) -> dict[str, Prepared]:
    """The sets that the profile's experiments need, less those marked absent."""
    names = sorted({project.data_of(experiment) for experiment in project.experiments.values()})
    present = [name for name in names if project.params.sources.get(name) != "absent"]
    return {name: project.catalogue.prepare(name) for name in present}


def write_fingerprints(project: Project) -> None:
    """Hashes of the images and of each method's code. When one changes, DVC plans again."""
    methods = sorted({experiment.method for experiment in project.experiments.values()})
    code = {method: code_hash(method) for method in methods}
    data = {name: prepared.fingerprint for name, prepared in prepare(project).items()}
    file = project.output("fingerprints.json")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_json(file, {"data": data, "code": code})
