"""One method on one data set, outside the pipeline: for `run`, `tune` and the Python API."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cilrepro.config.experiment import Experiment
from cilrepro.config.prepared import current_catalogue
from cilrepro.config.resolve import backbone_of, resolve, settings_of
from cilrepro.core import Schedule
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError
from cilrepro.launch.local import LaunchOptions, fetch_backbones, launch, warn_without_gpu
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Job
from cilrepro.store.spec import RunSpec
from cilrepro.training.hardware import find_device


def run_once(experiment: Experiment, out: Path, options: LaunchOptions) -> None:
    settings = settings_of(experiment).settings  # so that a typo is caught before a download
    check_outside_images(out, experiment.data)
    find_device(options.device)
    catalogue, reading = current_catalogue(), reading_for(experiment, [settings])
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
    if profile == "quick" and experiment.data != "digits" and not spec.frozen:
        print("The quick profile only shows that a run works. For results, add --profile laptop.")
    warn_without_gpu(profile, jobs, options)
    launch(jobs, catalogue.images, options)


def reading_for(experiment: Experiment, trials: Iterable[dict[str, Any]]) -> ReadOptions:
    """The read options, with the largest size that a backbone of these settings takes."""
    distinct = {(each["backbone"], each.get("input_size")): each for each in trials}
    backbones = [backbone_of(experiment.method, settings) for settings in distinct.values()]
    sizes = [each.size for each in backbones if each and each.size]
    return replace(experiment.read_options, backbone_size=max(sizes, default=None))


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
