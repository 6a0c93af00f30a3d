"""One method on one data set, outside the pipeline: for `run`, `tune` and the Python API."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cilrepro.config.profiles import load_profile
from cilrepro.config.project import EXPERIMENTS, Project
from cilrepro.config.resolve import auxiliary_of, backbone_of, resolve, resolve_settings
from cilrepro.core import Schedule
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError
from cilrepro.files import user_cache
from cilrepro.launch.local import LaunchOptions, fetch_backbones, launch, warn_without_gpu
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Job
from cilrepro.store.spec import RunSpec
from cilrepro.training.hardware import find_device


@dataclass(frozen=True)
class RunRequest:
    """A run's arguments as the user gave them, before they are resolved to a `RunSpec`."""

    method: str
    data: str
    profile: str
    overrides: dict[str, Any]
    image_size: int | None = None
    flip: bool = True
    read_options: ReadOptions = ReadOptions()

    @cached_property
    def catalogue(self) -> Catalogue:
        """The project's data sets when inside a project, or else those in the user's cache."""
        return Project.open().catalogue if EXPERIMENTS.exists() else Catalogue(user_cache(), {})

    def unlabelled(self, data: str) -> DatasetInfo:
        return self.catalogue.unlabelled(data, self.read_options.skip_unreadable)

    def settings(self, varied: dict[str, Any]) -> dict[str, Any]:
        """Resolves the settings without the images, so that a typo is caught before a download."""
        profile, chosen = load_profile(self.profile), self.overrides | varied
        return resolve_settings(self.method, profile, chosen, data=self.data)

    def reading(self, trials: Iterable[dict[str, Any]]) -> ReadOptions:
        """The read options, with the largest size that a backbone of these trials takes."""
        names = ("backbone", "input_size")
        distinct = {str([s.get(key) for key in names]): s for s in map(self.settings, trials)}
        backbones = [backbone_of(self.method, settings) for settings in distinct.values()]
        sizes = [each.size for each in backbones if each and each.size]
        return replace(self.read_options, backbone_size=max(sizes, default=None))

    def spec(
        self,
        images: DatasetInfo,
        seed: int,
        varied: dict[str, Any],
        prepare_auxiliary: Callable[[str], DatasetInfo],
    ) -> RunSpec:
        """`prepare_auxiliary` is called only for a method that takes unlabelled images."""
        name = auxiliary_of(self.settings(varied), self.data)
        profile, auxiliary = load_profile(self.profile), prepare_auxiliary(name) if name else None
        images = images if self.flip else images.unflipped()
        return resolve(self.method, images, profile, self.overrides | varied, seed, auxiliary)


def check_outside_images(out: Path, data: str) -> None:
    images = Path(data).expanduser().resolve()
    if data not in NAMED and out.expanduser().resolve().is_relative_to(images):
        raise UserError(
            f"{out} lies inside {data}, where it would be read as a class. "
            "Choose a folder outside it."
        )


def run_once(request: RunRequest, seed: int, out: Path, options: LaunchOptions) -> None:
    request.settings({})
    check_outside_images(out, request.data)
    find_device(options.device)
    catalogue, folder = request.catalogue, RunFolder(out := out.expanduser())
    images = catalogue.prepare(request.data, request.image_size, request.reading([{}]))
    for line in images.summary:
        print(line)
    spec = request.spec(images, seed, {}, request.unlabelled)
    folder.check_usable(spec)
    jobs = [Job(request.method, spec, folder)]
    fetch_backbones(jobs)
    out.mkdir(parents=True, exist_ok=True)
    print(f"{request.method} on {spec.describe()}, seed {seed}", flush=True)
    if spec.frozen and (unused := [key for key in Schedule.names() if key in request.overrides]):
        print(f"{request.method} trains no network, so it ignores {', '.join(unused)}.")
    if request.profile == "quick" and request.data != "digits" and not spec.frozen:
        print("The quick profile only shows that a run works. For results, add --profile laptop.")
    warn_without_gpu(request.profile, jobs, options)
    launch(jobs, catalogue.images, options)
