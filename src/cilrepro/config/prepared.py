"""Finds the prepared images that a finished run used, where they are still at hand."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from safetensors import SafetensorError

from cilrepro.config.project import EXPERIMENTS, Project
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError
from cilrepro.files import file_checksum, read_json, user_cache
from cilrepro.store.spec import RunSpec


def current_catalogue() -> Catalogue:
    """The project's data sets when inside a project, or else those in the user's cache."""
    return Project.open().catalogue if EXPERIMENTS.exists() else Catalogue(user_cache(), {})


def read_like(run: RunSpec, data: str, options: ReadOptions) -> tuple[DatasetInfo, Path]:
    """Other images, with a run's size and scaling, and the folder in which they are prepared."""
    old, catalogue = run.data, current_catalogue()
    options = replace(
        options,
        fewest_classes=1,
        backbone_size=old.size if run.backbone else None,
        scaling=old.scaling,
        crop_wide=old.scaling.crop_wide,
    )
    try:
        new = catalogue.prepare(data, old.size, options)
    except UserError as error:
        if "has a fixed size" not in (cause := str(error).partition("\n")[0]):
            raise
        raise UserError(f"{cause}\nThat is the run's size. Give the images as files.") from None
    if (new.short_side or new.size) != (old.short_side or old.size):
        raise UserError(
            f"The run crops {old.size} pixels from images of {old.short_side or old.size}, and "
            f"{data} is read at {new.short_side or new.size}. The model would see its objects at "
            "another scale.\nTrain a new run on all classes."
        )
    return new, catalogue.images


def find_prepared(sets: Iterable[DatasetInfo], run: Path) -> dict[str, Path]:
    """By fingerprint, the folder that holds each set. One that is gone or damaged is left out.

    It looks in this project, in the run's own, and in the user's cache. It downloads nothing.
    """
    catalogue = current_catalogue()
    above = [each / "data" / "images" for each in run.resolve().parents]
    folders = [catalogue.images, *above, Catalogue(user_cache(), {}).images]
    places = {}
    for data in {each.fingerprint: each for each in sets}.values():
        found = next((folder for folder in folders if _is_whole(data, folder)), None)
        if found is None and data.name in NAMED and NAMED[data.name].embedded:
            catalogue.prepare(data.name)
            found = catalogue.images if _is_whole(data, catalogue.images) else None
        if found:
            places[data.fingerprint] = found
    return places


def _is_whole(data: DatasetInfo, folder: Path) -> bool:
    """Version 0.1 noted no checksum in its cache. There, only a cut file shows."""
    try:
        data.load(folder)
    except (OSError, ValueError, LookupError, EOFError, SafetensorError):
        return False
    noted = set()
    for file in folder.glob("*.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (entry := read_json(file))["set"]["fingerprint"] == data.fingerprint:
                noted.add(entry["checksum"])
    return not noted or file_checksum(data.file(folder)) in noted
