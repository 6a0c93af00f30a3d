"""Teaches a finished run one more task, in a new folder: for `extend` and the Python API."""

from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from cilrepro.config.code_hash import code_hash
from cilrepro.config.experiment import Experiment
from cilrepro.config.prepared import current_catalogue, find_prepared
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import UserError, first_few, unknown
from cilrepro.inference import Classifier
from cilrepro.launch import extend_checks as checks
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.launch.single import check_outside_images
from cilrepro.own_files import hashes, method_files
from cilrepro.store.checksums import checksum
from cilrepro.store.folder import MODEL, RunFolder
from cilrepro.store.job import Job, Parent
from cilrepro.store.spec import EarlierRun, RunSpec
from cilrepro.training.hardware import find_device


def extend_once(experiment: Experiment, out: Path, options: LaunchOptions) -> None:
    """`experiment.method` is the parent's method, or the file to load that from."""
    assert experiment.parent
    parent, source, folder = experiment.parent, experiment.method, RunFolder(out.expanduser())
    if folder.path.resolve().is_relative_to(parent.folder.path.resolve()):
        raise UserError(f"extend never changes {parent.folder.path}. Choose a folder outside it.")
    check_outside_images(folder.path, experiment.data)
    find_device(options.device)
    parent.folder.verify()
    before = parent.folder.spec()
    method = Classifier(parent.folder, "cpu", source, backbone=parent.backbone).method
    checks.check_method(method, before.method)
    images = _read(experiment, before.data)
    for line in images.summary:
        print(line)
    spec = _spec(source, parent, images, _auxiliary(experiment, before))
    sets = [data for data, _ in spec.task_images()] + ([spec.auxiliary] if spec.auxiliary else [])
    places = find_prepared(sets, parent.folder.path)
    checks.check_task(method, spec, places)
    folder.check_usable(spec)
    if source.endswith(".py") and not folder.finished:
        checks.check_growth(method, spec)
    print(f"{before.method} on {spec.describe()}", flush=True)
    print(f"Its classes: {first_few(spec.taught)}", flush=True)
    job = Job(
        before.method, spec, folder, parent=replace(parent, places=places), method_file=source
    )
    launch([job], places[images.fingerprint], options)


def _read(experiment: Experiment, old: DatasetInfo) -> DatasetInfo:
    """The new images, at the run's size and with its augmentation."""
    options = replace(experiment.read_options, fewest_classes=1)
    try:
        new = current_catalogue().prepare(experiment.data, old.size, options)
    except UserError as error:
        if "has a fixed size" not in (cause := str(error).partition("\n")[0]):
            raise
        raise UserError(f"{cause}\nThat is the run's size. Give the images as files.") from None
    if (new.short_side or new.size) != (old.short_side or old.size):
        raise UserError(
            f"The run crops {old.size} pixels from images of {old.short_side or old.size}, and "
            f"{experiment.data} is read at {new.short_side or new.size}. The model would see its "
            "objects at another scale.\nTrain a new run on all classes."
        )
    mirror = old.mirror and new.mirror and experiment.flip
    return new.model_copy(update={"shift": old.shift, "min_area": old.min_area, "mirror": mirror})


def _auxiliary(experiment: Experiment, before: RunSpec) -> DatasetInfo | None:
    if experiment.auxiliary is None:
        return before.auxiliary
    if before.auxiliary is None:
        raise UserError(f"{before.method} takes no unlabelled images. Leave --auxiliary out.")
    skip = experiment.read_options.skip_unreadable
    return current_catalogue().unlabelled(experiment.auxiliary, skip)


def _spec(source: str, parent: Parent, data: DatasetInfo, auxiliary: DatasetInfo | None) -> RunSpec:
    """The parent's settings hold on, so only the split into tasks is resolved anew."""
    before = parent.folder.spec()
    chosen, old = _chosen(parent.classes, data), set(before.class_order)
    order = before.class_order + [name for name in chosen if name not in old]
    sizes = [*before.task_sizes, len(order) - len(old)]
    split = {"tasks": len(sizes), "classes": len(order), "first_task": None, "task_sizes": sizes}
    flags = split | {"class_order": order} | ({"auxiliary": auxiliary.name} if auxiliary else {})
    last = EarlierRun(
        key=before.key,
        model=checksum(parent.folder.path / MODEL),
        tasks=len(before.task_sizes),
        class_counts=before.class_counts,
        data=before.data,
        taught=before.taught or before.class_order,
    )
    return RunSpec.pick(dict(before)).model_copy(
        update={
            "settings": before.settings | flags,
            "origins": before.origins | dict.fromkeys(flags, "flag"),
            "task_sizes": sizes,
            "class_order": order,
            "data": data,
            "auxiliary": auxiliary,
            "code": code_hash(source),
            "files": hashes(method_files(source, before.settings)),
            "extends": [*before.extends, last],
            "taught": [name for name in order if name in chosen],
        }
    )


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
