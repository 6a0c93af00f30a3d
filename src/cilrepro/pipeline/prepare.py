"""The stage that decodes the images. It runs on every `dvc repro`, so it imports no torch."""

from pathlib import Path

from cilrepro.config.backbones import backbone_fingerprints
from cilrepro.config.code_hash import code_hash
from cilrepro.config.experiment import Experiment
from cilrepro.config.inputs import Input, inputs
from cilrepro.config.project import EXPERIMENTS, OTHERS, Project
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError
from cilrepro.files import PACKAGE, digest, digest_code, write_json
from cilrepro.pipeline.queued import check_unchanged_since_queued
from cilrepro.store.folder import RECORD

# The parts of the package that each later stage runs. DVC cannot watch an installed package.
_PACKAGES = {
    "plan": ("pipeline", "config", "store", "weights"),
    "evaluate": ("evaluation", "store"),
    "report": ("reporting", "evaluation", "config"),
}


def prepare(project: Project) -> dict[Input, DatasetInfo]:
    """Decodes the data sets that the profile's experiments need, except those marked absent."""
    prepared = {}
    for experiment in project.wanted.values():
        for each in inputs(experiment):
            if each not in prepared and not project.catalogue.absent(each.data):
                try:
                    prepared[each] = _read(project, each)
                except UserError as error:
                    raise UserError(f"Benchmark {experiment.benchmark}: {error}") from None
    return prepared


def _read(project: Project, wanted: Input) -> DatasetInfo:
    images, data = wanted.read(project), wanted.location(project)
    source = project.catalogue.sources.get(data, "download") if data in NAMED else data
    if source != "download":  # which has a checksum
        check_unchanged_since_queued(project, Path(source), wanted.options)
    return images


def write_fingerprints(project: Project) -> None:
    """Writes a file for each later stage, with hashes of the code and images that it depends on."""
    _check_stages(project)
    fingerprints = {
        stage: {name: _package_hash(name) for name in names} for stage, names in _PACKAGES.items()
    }
    wanted = project.wanted.values()
    choices = [{key: value for key, (value, _) in each.chosen().items()} for each in wanted]
    methods = sorted({experiment.method for experiment in wanted})
    fingerprints["plan"] |= {f"method {method}": code_hash(method) for method in methods}
    fingerprints["plan"] |= backbone_fingerprints(each.get("backbone") for each in choices)
    fingerprints["plan"]["files"] = digest(
        list(filter(None, map(Experiment.files, wanted, choices)))
    )
    # DVC's own `params` would refuse a params.yaml that lacks this key.
    fingerprints["plan"]["settings"] = repr(sorted((project.params.overrides or {}).items()))
    fingerprints["report"]["recorded"] = digest_code(sorted(project.recorded.glob(f"*/*/{RECORD}")))
    for (data, size, options), images in prepare(project).items():
        words = [f"data {data} at {size}" if size else f"data {data}", *options.flags()]
        if options.auxiliary:
            words.append("as auxiliary")
        fingerprints["plan"][" ".join(words)] = images.fingerprint
        if data not in NAMED:
            for line in images.summary:
                print(line)
    folder = project.output("fingerprints")
    folder.mkdir(parents=True, exist_ok=True)
    for stage, hashes in fingerprints.items():
        write_json(folder / f"{stage}.json", hashes)


def _check_stages(project: Project) -> None:
    if not project.train_stages:
        raise UserError(
            "An earlier version of cilrepro made this project. To bring it up to date, run "
            "`cilrepro init --upgrade .` here once."
        )
    if OTHERS not in project.train_stages:
        raise UserError(f"In {EXPERIMENTS}: train_stages must end with {OTHERS}. Add it.")


def _package_hash(name: str) -> str:
    files = (PACKAGE / name).rglob("[!.]*")
    return digest_code(sorted(f for f in files if f.is_file() and "__pycache__" not in f.parts))
