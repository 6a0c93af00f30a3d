"""Teaches a finished run one more task, in a new folder: for `extend` and the Python API."""

from dataclasses import replace
from pathlib import Path

from cilrepro.config.code_hash import code_hash
from cilrepro.config.experiment import Experiment
from cilrepro.config.prepared import current_catalogue, find_prepared
from cilrepro.datasets.class_names import class_name
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import UserError, first_few, unknown
from cilrepro.inference import Classifier
from cilrepro.launch import extend_checks as checks
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.launch.single import check_outside_images
from cilrepro.launch.unmet import Offer
from cilrepro.own_files import hashes, method_files
from cilrepro.store.checksums import checksum
from cilrepro.store.folder import MODEL, RunFolder
from cilrepro.store.job import Job, Parent
from cilrepro.store.met_images import met_images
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
    whole, cache = _read(experiment, before), current_catalogue().images
    print(*whole.summary, sep="\n")
    sets = {data.fingerprint: data for data, _ in before.task_images()}
    places = find_prepared(sets.values(), parent.folder.path)
    offer = Offer(whole, cache, before, met_images(before, parent.folder, places))
    near = not experiment.read_options.allow_near_copies
    images, chosen = offer.unmet(_chosen(parent.classes, whole), near)
    if images is not whole:
        print(images.summary[2])
    spec = _spec(source, parent, images, chosen, _auxiliary(experiment, before))
    for key in sets.keys() - places.keys():
        places |= {key: found} if (found := offer.restore(sets[key])) else {}
    places |= find_prepared(filter(None, [spec.auxiliary]), parent.folder.path)
    places[images.fingerprint] = cache
    checks.check_task(method, spec, places)
    if near:
        checks.check_all_noted(spec, offer.met)
    folder.check_usable(spec)
    if source.endswith(".py") and not folder.finished:
        checks.check_growth(method, spec)
    print(f"{before.method} on {spec.describe()}", flush=True)
    print(f"Its classes: {first_few(spec.taught)}", flush=True)
    job = Job(
        before.method, spec, folder, parent=replace(parent, places=places), method_file=source
    )
    launch([job], places[images.fingerprint], options)


def _read(experiment: Experiment, before: RunSpec) -> DatasetInfo:
    """The new images, with the run's size, scaling and augmentation."""
    old = before.data
    options = replace(
        experiment.read_options,
        fewest_classes=1,
        backbone_size=old.size if before.backbone else None,
        scaling=old.scaling,
        crop_wide=old.scaling.crop_wide,
    )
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


def _spec(
    source: str, parent: Parent, data: DatasetInfo, chosen: list[str], auxiliary: DatasetInfo | None
) -> RunSpec:
    """The parent's settings hold on, so only the split into tasks is resolved anew."""
    before = parent.folder.spec()
    old = set(before.class_order)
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


def _chosen(asked: list[str] | None, images: DatasetInfo) -> list[str]:
    """The classes to learn from, in order."""
    if asked is None:
        return images.classes
    if not asked:
        raise UserError("classes is empty. Name a class, or leave it out to take them all.")
    names = list(dict.fromkeys(map(class_name, asked)))
    for name in names:
        if name not in images.classes:
            raise UserError(f"In --classes: {unknown('class', name, images.classes)}")
    return names
