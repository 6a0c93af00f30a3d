"""The stage that decodes the images. It runs on every `dvc repro`, so it imports no torch."""

from pathlib import Path

from cilrepro.errors import UserError
from cilrepro.files import PACKAGE, digest_code, write_json
from cilrepro.pipeline.project import Experiment, Project
from cilrepro.runs.code import code_hash
from cilrepro.runs.folder import METRICS
from cilrepro.sources.images import Prepared
from cilrepro.sources.named import NAMED

Input = tuple[str, int | None]  # a set's name or path, and the size asked for
# The parts of the package that each later stage runs. DVC cannot watch an installed package.
_ROOMS = {
    "plan": ("pipeline", "runs"),
    "evaluate": ("evaluation", "runs"),
    "report": ("reporting",),
}


def inputs(project: Project, experiment: Experiment) -> list[Input]:
    data, *auxiliary = project.inputs_of(experiment)
    size = project.benchmarks[experiment.benchmark].image_size
    return [(data, size), *((name, None) for name in auxiliary)]


def prepare(project: Project) -> dict[Input, Prepared]:
    """The sets that the profile's experiments need, less those marked absent."""
    catalogue, prepared = project.catalogue, {}
    for experiment in project.wanted.values():
        for auxiliary, (data, size) in enumerate(inputs(project, experiment)):
            if (data, size) in prepared or catalogue.absent(data):
                continue
            path = project.home / Path(data).expanduser()  # a queued experiment's copy has none
            source = str(path.absolute()) if data not in NAMED and path.exists() else data
            try:
                prepared[data, size] = (
                    catalogue.unlabelled(source) if auxiliary else catalogue.prepare(source, size)
                )
            except UserError as error:
                raise UserError(f"Benchmark {experiment.benchmark}: {error}") from None
    return prepared


def write_fingerprints(project: Project) -> None:
    """A file for each later stage, with hashes of the code and the images that it depends on."""
    methods = sorted({experiment.method for experiment in project.wanted.values()})
    facts = {stage: {room: _room_hash(room) for room in rooms} for stage, rooms in _ROOMS.items()}
    facts["plan"] |= {f"method {method}": code_hash(method) for method in methods}
    facts["report"]["recorded"] = digest_code(sorted(project.recorded.glob(f"*/*/{METRICS}")))
    for (data, size), images in prepare(project).items():
        facts["plan"][f"data {data}" + f" at {size}" * bool(size)] = images.fingerprint
        for line in images.summary if data not in NAMED else ():
            print(line)
    folder = project.output("fingerprints")
    folder.mkdir(parents=True, exist_ok=True)
    for stage, hashes in facts.items():
        write_json(folder / f"{stage}.json", hashes)


def _room_hash(room: str) -> str:
    files = (PACKAGE / room).rglob("[!.]*")
    return digest_code(sorted(f for f in files if f.is_file() and "__pycache__" not in f.parts))
