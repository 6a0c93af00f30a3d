"""Teaches a finished run one more task, in a new folder: for `extend` and the Python API."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from cilrepro.config.code_hash import code_hash
from cilrepro.config.prepared import current_catalogue, find_prepared
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError, first_few, unknown
from cilrepro.inference import Classifier, method_source
from cilrepro.launch import extend_checks as checks
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.launch.single import check_outside_images
from cilrepro.store.checksums import checksum
from cilrepro.store.extension import EarlierRun, ExtendedSpec, ExtensionJob, task_images
from cilrepro.store.folder import MODEL, RunFolder
from cilrepro.store.spec import RunSpec
from cilrepro.training.hardware import find_device


@dataclass(frozen=True)
class ExtendRequest:
    """The arguments as the user gave them."""

    run: RunFolder  # finished
    data: str
    classes: list[str] | None = None  # None: all of `data`
    flip: bool = True
    read_options: ReadOptions = ReadOptions()
    auxiliary: str | None = None
    method: str | None = None
    backbone: str | None = None


def extend_once(request: ExtendRequest, out: Path, options: LaunchOptions) -> None:
    run, folder = request.run, RunFolder(out := out.expanduser())
    _check_output(request, out)
    find_device(options.device)
    run.verify()
    before = run.spec()
    method = Classifier(run, "cpu", request.method, backbone=request.backbone).method
    checks.check_method(method, before.method)
    images, source = _read(request, before.data), method_source(run, request.method)
    for line in images.summary:
        print(line)
    spec = _spec(request, before, images, _auxiliary(request, before), code_hash(source))
    sets = [data for data, _ in task_images(spec)] + ([spec.auxiliary] if spec.auxiliary else [])
    places = find_prepared(sets, run.path)
    checks.check_task(method, spec, places)
    folder.check_usable(spec)
    if source.endswith(".py") and not folder.finished:
        checks.check_growth(method, spec)
    print(f"{before.method} on {spec.describe()}", flush=True)
    print(f"Its classes: {first_few(spec.taught)}", flush=True)
    job = ExtensionJob(
        before.method,
        folder=folder,
        spec=spec,
        earlier=run,
        source=source,
        places=places,
        backbone=request.backbone,
    )
    launch([job], places[images.fingerprint], options)


def _check_output(request: ExtendRequest, out: Path) -> None:
    if out.resolve().is_relative_to(request.run.path.resolve()):
        raise UserError(f"extend never changes {request.run.path}. Choose a folder outside it.")
    check_outside_images(out, request.data)


def _read(request: ExtendRequest, old: DatasetInfo) -> DatasetInfo:
    """The new images, at the run's size and with its augmentation."""
    options = replace(request.read_options, fewest_classes=1)
    try:
        new = current_catalogue().prepare(request.data, old.size, options)
    except UserError as error:
        if "has a fixed size" not in (cause := str(error).partition("\n")[0]):
            raise
        raise UserError(f"{cause}\nThat is the run's size. Give the images as files.") from None
    if (new.short_side or new.size) != (old.short_side or old.size):
        raise UserError(
            f"The run crops {old.size} pixels from images of {old.short_side or old.size}, and "
            f"{request.data} is read at {new.short_side or new.size}. The model would see its "
            "objects at another scale.\nTrain a new run on all classes."
        )
    mirror = old.mirror and new.mirror and request.flip
    return new.model_copy(update={"shift": old.shift, "min_area": old.min_area, "mirror": mirror})


def _auxiliary(request: ExtendRequest, before: RunSpec) -> DatasetInfo | None:
    if request.auxiliary is None:
        return before.auxiliary
    if before.auxiliary is None:
        raise UserError(f"{before.method} takes no unlabelled images. Leave --auxiliary out.")
    return current_catalogue().unlabelled(request.auxiliary, request.read_options.skip_unreadable)


def _spec(
    request: ExtendRequest,
    before: RunSpec,
    images: DatasetInfo,
    auxiliary: DatasetInfo | None,
    code: str,
) -> ExtendedSpec:
    chosen, old = _chosen(request.classes, images), set(before.class_order)
    order = before.class_order + [name for name in chosen if name not in old]
    sizes, record = [*before.task_sizes, len(order) - len(old)], request.run.record()
    split = {"tasks": len(sizes), "classes": len(order), "first_task": None, "task_sizes": sizes}
    settings: dict[str, Any] = before.settings | split | {"class_order": order}
    if auxiliary:
        settings["auxiliary"] = auxiliary.name
    extended = isinstance(before, ExtendedSpec)
    last = EarlierRun(
        key=record["key"],
        model=checksum(request.run.path / MODEL),
        tasks=len(before.task_sizes),
        class_counts=record["class_counts"],
        data=before.data,
        taught=record["taught"] if extended else before.class_order,
    )
    changes: dict[str, Any] = {
        **{"settings": settings, "task_sizes": sizes, "class_order": order, "code": code},
        **{"data": images, "auxiliary": auxiliary},
        "extends": [*(record["extends"] if extended else []), last],
        "taught": [name for name in order if name in chosen],
    }
    return ExtendedSpec(**dict(before) | changes)


def _chosen(asked: list[str] | None, images: DatasetInfo) -> dict[str, None]:
    """The classes to learn from, in order."""
    if asked is None:
        return dict.fromkeys(images.classes)
    if not asked:
        raise UserError("classes is empty. Name a class, or leave it out to take them all.")
    names = dict.fromkeys(normalize("NFC", name) for name in asked)
    for name in names:
        if name not in images.classes:
            raise UserError(f"In --classes: {unknown('class', name, images.classes)}")
    return names
