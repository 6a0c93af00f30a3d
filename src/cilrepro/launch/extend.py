"""Teaches a finished run one more task, in a new folder: for `extend` and the Python API."""

from dataclasses import replace
from pathlib import Path

from cilrepro.config.code_hash import code_hash
from cilrepro.config.experiment import Experiment
from cilrepro.config.prepared import current_catalogue, find_prepared, read_like
from cilrepro.datasets.class_names import class_name
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import UserError, first_few, unknown
from cilrepro.launch import extend_checks as checks
from cilrepro.launch.class_edits import copy_run, edited
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.launch.single import check_outside_images
from cilrepro.launch.unmet import Offer
from cilrepro.own_files import hashes, method_files
from cilrepro.serving.classifier import Classifier, give_score
from cilrepro.store.checksums import checksum
from cilrepro.store.folder import MODEL, RunFolder
from cilrepro.store.job import Job, Parent
from cilrepro.store.met_images import met_images
from cilrepro.store.record import RunRecord
from cilrepro.store.spec import EarlierRun, RunSpec
from cilrepro.training.hardware import find_device


def extend_once(experiment: Experiment, out: Path, options: LaunchOptions) -> None:
    """`experiment.method` is the parent's method, or the file to load that from.

    Without `experiment.data`, it only renames and drops classes.
    """
    assert experiment.parent
    parent, source, folder = experiment.parent, experiment.method, RunFolder(out.expanduser())
    if folder.path.resolve().is_relative_to(parent.folder.path.resolve()):
        raise UserError(f"extend never changes {parent.folder.path}. Choose a folder outside it.")
    if not (experiment.data or parent.rename or parent.drop):
        raise UserError("There is nothing to do. Give --data, --rename or --drop.")
    find_device(options.device)
    parent.folder.verify()
    before = edited(parent.folder.spec(), parent)
    model = Classifier(parent.folder, "cpu", source, backbone=parent.backbone)
    if not experiment.data:
        return copy_run(parent.folder, before, folder)
    check_outside_images(folder.path, experiment.data)
    checks.check_method(model.method, before.method)
    spec, places = _next_task(experiment, parent, before)
    checks.check_task(model.method, spec, places)
    folder.check_usable(spec)
    if source.endswith(".py") and not folder.finished:
        checks.check_growth(model.method, spec)
    print(f"{before.method} on {spec.describe()}", flush=True)
    print(f"Its classes: {first_few(spec.taught)}", flush=True)
    job = Job(
        before.method, spec, folder, parent=replace(parent, places=places), method_file=source
    )
    launch([job], places[spec.data.fingerprint], options)
    give_score(folder, options.device, source, places, model, parent.backbone)


def _next_task(
    experiment: Experiment, parent: Parent, before: RunRecord
) -> tuple[RunSpec, dict[str, Path]]:
    """The extension's spec, and by fingerprint, the folder of each of its sets that is at hand."""
    old, near = before.data, not experiment.read_options.allow_near_copies
    whole, cache = read_like(before, experiment.data, experiment.read_options)
    print(*whole.summary, sep="\n")
    mirror = old.mirror and whole.mirror and experiment.flip
    whole = whole.model_copy(
        update={"shift": old.shift, "min_area": old.min_area, "mirror": mirror}
    )
    sets = {data.fingerprint: data for data, _ in before.task_images()}
    places = find_prepared(sets.values(), parent.folder.path)
    offer = Offer(whole, cache, before, met_images(before, parent.folder, places), parent.rename)
    images, chosen = offer.unmet(_chosen(parent.classes, whole), near)
    spec = _spec(experiment.method, parent, before, images, chosen, _auxiliary(experiment, before))
    if near:
        checks.check_all_noted(spec, offer.met)
    for key in sets.keys() - places.keys():
        places |= {key: found} if (found := offer.restore(sets[key])) else {}
    places |= find_prepared(filter(None, [spec.auxiliary]), parent.folder.path)
    return spec, places | {images.fingerprint: cache}


def _auxiliary(experiment: Experiment, before: RunSpec) -> DatasetInfo | None:
    if experiment.auxiliary is None:
        return before.auxiliary
    if before.auxiliary is None:
        raise UserError(f"{before.method} takes no unlabelled images. Leave --auxiliary out.")
    skip = experiment.read_options.skip_unreadable
    return current_catalogue().unlabelled(experiment.auxiliary, skip)


def _spec(
    source: str,
    parent: Parent,
    before: RunRecord,
    data: DatasetInfo,
    chosen: list[str],
    auxiliary: DatasetInfo | None,
) -> RunSpec:
    """The parent's settings hold on, so only the split into tasks is resolved anew."""
    old = set(before.class_order)
    order = before.class_order + [name for name in chosen if name not in old]
    sizes = [*before.task_sizes, len(order) - len(old)]
    split = {"tasks": len(sizes), "classes": len(order), "first_task": None, "task_sizes": sizes}
    flags = split | {"class_order": order} | ({"auxiliary": auxiliary.name} if auxiliary else {})
    last = EarlierRun(
        key=parent.folder.spec().key,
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
