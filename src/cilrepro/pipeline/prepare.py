"""The stage that decodes the images. It runs on every `dvc repro`, so it imports no torch."""

from pathlib import Path
from typing import NamedTuple

from cilrepro.config.backbones import backbone_fingerprints
from cilrepro.config.code_hash import code_hash
from cilrepro.config.project import Experiment, Project
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError
from cilrepro.files import PACKAGE, digest_code, write_json
from cilrepro.pipeline.launched import forget_launches
from cilrepro.pipeline.queued import check_unchanged_since_queued
from cilrepro.store.folder import METRICS

# The parts of the package that each later stage runs. DVC cannot watch an installed package.
_PACKAGES = {
    "plan": ("pipeline", "config", "store", "weights"),
    "evaluate": ("evaluation", "store"),
    "report": ("reporting", "evaluation"),
}


class Input(NamedTuple):
    data: str  # a data set's name or path
    size: int | None = None
    options: ReadOptions = ReadOptions()


def inputs(project: Project, experiment: Experiment) -> list[Input]:
    """The experiment's data set, then its auxiliary set if it has one."""
    data, *auxiliary = project.inputs_of(experiment)
    options = project.reading_of(experiment)
    found = [Input(data, project.benchmarks[experiment.benchmark].image_size, options)]
    for name in auxiliary:
        unlabelled = ReadOptions(None, options.skip_unreadable, auxiliary=name not in NAMED)
        found.append(Input(name, None, unlabelled))
    return found


def prepare(project: Project) -> dict[Input, DatasetInfo]:
    """Decodes the data sets that the profile's experiments need, except those marked absent."""
    prepared = {}
    for experiment in project.wanted.values():
        for each in inputs(project, experiment):
            if each not in prepared and not project.catalogue.absent(each.data):
                try:
                    prepared[each] = _read(project, *each)
                except UserError as error:
                    raise UserError(f"Benchmark {experiment.benchmark}: {error}") from None
    return prepared


def _read(project: Project, data: str, size: int | None, options: ReadOptions) -> DatasetInfo:
    catalogue = project.catalogue
    if data not in NAMED and project.locate(data).exists():
        data = str(project.locate(data))
    if options.auxiliary:
        images = catalogue.unlabelled(data, options.skip_unreadable)
    else:
        images = catalogue.prepare(data, size, options)
    source = catalogue.sources.get(data, "download") if data in NAMED else data
    if source != "download":  # which has a checksum
        check_unchanged_since_queued(project, Path(source))
    return images


def write_fingerprints(project: Project) -> None:
    """Writes a file for each later stage, with hashes of the code and images that it depends on."""
    methods = sorted({experiment.method for experiment in project.wanted.values()})
    fingerprints = {
        stage: {name: _package_hash(name) for name in names} for stage, names in _PACKAGES.items()
    }
    fingerprints["plan"] |= {f"method {method}": code_hash(method) for method in methods}
    if overrides := project.params.overrides:  # not in dvc.yaml, which an older project may have
        fingerprints["plan"]["settings"] = repr(sorted(overrides.items()))
    fingerprints["plan"] |= backbone_fingerprints(_backbones(project))
    recorded = sorted(project.recorded.glob(f"*/*/{METRICS}"))
    fingerprints["report"]["recorded"] = digest_code(recorded)
    for (data, size, options), images in prepare(project).items():
        words = [f"data {data} at {size}" if size else f"data {data}", *options.flags()]
        if options.auxiliary:
            words.append("as auxiliary")
        fingerprints["plan"][" ".join(words)] = images.fingerprint
        if data not in NAMED:
            for line in images.summary:
                print(line)
    forget_launches(project)
    folder = project.output("fingerprints")
    folder.mkdir(parents=True, exist_ok=True)
    for stage, hashes in fingerprints.items():
        write_json(folder / f"{stage}.json", hashes)


def _backbones(project: Project) -> list[object]:
    """What params.yaml, the experiments and their benchmarks give as `backbone`."""
    experiments = project.wanted.values()
    entries = [*experiments, *(project.benchmarks[each.benchmark] for each in experiments)]
    return [project.params.backbone, *(each.settings.get("backbone") for each in entries)]


def _package_hash(name: str) -> str:
    files = (PACKAGE / name).rglob("[!.]*")
    return digest_code(sorted(f for f in files if f.is_file() and "__pycache__" not in f.parts))
