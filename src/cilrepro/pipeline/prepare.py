"""The stage that decodes the images. It runs on every `dvc repro`, so it imports no torch."""

from cilrepro.files import write_json
from cilrepro.pipeline.project import Project
from cilrepro.runs.code import code_hash
from cilrepro.sources.images import Prepared


def prepare(project: Project) -> dict[str, Prepared]:
    """The sets that the profile's experiments need, less those marked absent."""
    names = {name for each in project.experiments.values() for name in project.inputs_of(each)}
    catalogue = project.catalogue
    return {name: catalogue.prepare(name) for name in sorted(names) if not catalogue.absent(name)}


def write_fingerprints(project: Project) -> None:
    """Hashes of the images and of each method's code. When one changes, DVC plans again."""
    methods = sorted({experiment.method for experiment in project.experiments.values()})
    code = {method: code_hash(method) for method in methods}
    data = {name: prepared.fingerprint for name, prepared in prepare(project).items()}
    file = project.output("fingerprints.json")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_json(file, {"data": data, "code": code})
