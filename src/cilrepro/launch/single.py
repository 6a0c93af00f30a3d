"""One method on one data set, outside the pipeline: for `run`, `tune` and the Python API."""

import shlex
from pathlib import Path
from typing import Any

from cilrepro.config.experiment import Experiment
from cilrepro.config.layers import settings_of
from cilrepro.config.prepared import current_catalogue
from cilrepro.config.resolve import reading_of, resolve
from cilrepro.core import Schedule
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError
from cilrepro.launch.local import LaunchOptions, fetch_backbones, launch, warn_without_gpu
from cilrepro.serving.classifier import give_score
from cilrepro.store.folder import MODEL, RunFolder
from cilrepro.store.job import Job
from cilrepro.store.spec import RunSpec
from cilrepro.training.hardware import find_device

_FEW = 300  # training images a class


def run_once(experiment: Experiment, out: Path, options: LaunchOptions) -> None:
    settings = settings_of(experiment).settings  # so that a typo is caught before a download
    check_outside_images(out, experiment.data)
    find_device(options.device)
    catalogue, reading = current_catalogue(), reading_of(experiment)
    images = catalogue.prepare(experiment.data, experiment.image_size, reading)
    for line in images.summary:
        print(line)
    (spec,) = resolve(experiment, images, auxiliary_for(experiment, settings, catalogue))
    run_spec(experiment, spec, catalogue, out, options)


def run_spec(
    experiment: Experiment, spec: RunSpec, catalogue: Catalogue, out: Path, options: LaunchOptions
) -> None:
    method, profile = experiment.method, experiment.profile.name
    (folder := RunFolder(out.expanduser())).check_usable(spec)
    fetch_backbones(jobs := [Job(method, spec, folder)])
    folder.path.mkdir(parents=True, exist_ok=True)
    print(f"{method} on {spec.describe()}, seed {spec.seed}", flush=True)
    if spec.frozen and (unused := [key for key in Schedule.names() if key in experiment.chosen()]):
        print(f"{method} trains no network, so it ignores {', '.join(unused)}.")
    _advise(experiment, spec)
    warn_without_gpu(profile, jobs, options)
    launch(jobs, catalogue.images, options)
    if (folder.path / MODEL).exists():
        give_score(folder, options.device, method, {spec.data.fingerprint: catalogue.images})


def _advise(experiment: Experiment, spec: RunSpec) -> None:
    data, trained = spec.data, not spec.frozen
    few = data.name not in NAMED and data.train_images < _FEW * len(data.classes)
    quick = experiment.profile.name == "quick" and experiment.data != "digits"
    if trained and few and not spec.backbone:
        words = [
            "cilrepro",
            "run",
            "slda",
            "--data",
            experiment.data,
            *experiment.read_options.flags(),
        ]
        print(
            "From so few images, a network that starts at random learns little. A frozen "
            f"pretrained one does far better:\n  {shlex.join([*words, '--out', 'runs/slda'])}"
        )
    elif "profile" in (spec.origins["backbone"], spec.origins["epochs"]) and quick:
        print("The quick profile only shows that a run works. For results, add --profile laptop.")


def auxiliary_for(
    experiment: Experiment, settings: dict[str, Any], catalogue: Catalogue
) -> DatasetInfo | None:
    """The unlabelled images, for a method that takes them."""
    if "auxiliary" not in settings:
        return None
    named = NAMED.get(experiment.data)
    if name := settings["auxiliary"] or (named and named.auxiliary):
        return catalogue.unlabelled(name, experiment.read_options.skip_unreadable)
    return None


def check_outside_images(out: Path, data: str) -> None:
    images = Path(data).expanduser().resolve()
    if data not in NAMED and out.expanduser().resolve().is_relative_to(images):
        raise UserError(
            f"{out} lies inside {data}, where it would be read as a class. "
            "Choose a folder outside it."
        )
