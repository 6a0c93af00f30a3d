"""Does a reported run again, on the very images that it used."""

from dataclasses import replace
from pathlib import Path

from cilrepro.config.experiment import Experiment
from cilrepro.config.inputs import inputs_as_in
from cilrepro.config.project import Project
from cilrepro.config.resolve import resolve
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.results import find_dumps
from cilrepro.launch.local import LaunchOptions
from cilrepro.launch.single import check_outside_images, run_spec
from cilrepro.reporting.analysis.provenance import data_name, whole
from cilrepro.store.folder import RunFolder
from cilrepro.store.spec import RunSpec


def remake_run(
    project: Project,
    key: str,
    sources: dict[str, str],
    dumps: Path | None,
    out: Path,
    options: LaunchOptions,
) -> None:
    name, old = _find(
        project, key, [dumps] if dumps else [project.output("train"), project.recorded]
    )
    used = {data.name: data for data in (old.data, old.auxiliary) if data and data.name in NAMED}
    for data, path in sources.items():
        if data not in used:
            raise UserError(f"In --source: {unknown('set of this run', data, used)}")
        if not project.locate(path).exists():
            raise UserError(f"--source names {path}, which does not exist. {_needs(used[data])}")
    params = project.params.model_copy(update={"sources": project.params.sources | sources})
    project = replace(project, params=params)
    for data, info in used.items():
        if not whole(info) and params.sources.get(data, "download") in ("download", "absent"):
            raise UserError(_needs(info))  # before the whole set is downloaded in vain
    experiment = _as_it_ran(project.experiments[name], old)
    check_outside_images(out, experiment.data)
    (new,) = resolve(experiment, *(each.read(project) for each in inputs_as_in(old, experiment)))
    for before, now in ((old.data, new.data), (old.auxiliary, new.auxiliary)):
        if before and now and before.fingerprint != now.fingerprint:
            raise UserError(f"These are other images ({_size(now)}). {_needs(before)}")
    if new.key != key:
        changes = "; ".join(new.differences(old)) or "there are new settings"
        print(f"This will be another run than {key}: {changes}.")
    run_spec(experiment, new, project.catalogue, out, options)
    print(f"Run {new.key} is in {out}.")


def _find(project: Project, key: str, folders: list[Path]) -> tuple[str, RunSpec]:
    for folder in folders:
        for name in project.experiments:
            for dump in find_dumps(folder, name):
                if (spec := RunFolder(dump).spec()).key == key:
                    return name, spec
    raise UserError(
        f"No run in {' or '.join(map(str, folders))} has the key {key}. "
        "Give the --profile and --dumps of the report that shows it."
    )


def _as_it_ran(experiment: Experiment, run: RunSpec) -> Experiment:
    """A record holds no path, so those of the user's images and backbone are the experiment's."""
    settings, backbone = dict(run.settings), experiment.chosen().get("backbone")
    if run.backbone and backbone:
        settings["backbone"] = backbone.value
    named = [
        each.name if each and each.name in NAMED else None for each in (run.data, run.auxiliary)
    ]
    return replace(
        experiment,
        data=named[0] if named[0] and experiment.data in NAMED else experiment.data,
        auxiliary=named[1] or experiment.auxiliary,
        choices={"flag": settings},
        seeds=[run.seed],
        class_orders=[],
    )


def _needs(data: DatasetInfo) -> str:
    text = f"The run used {data_name(data)} ({_size(data)})."
    return f"{text} Give its path with --source {data.name}=PATH." if data.name in NAMED else text


def _size(data: DatasetInfo) -> str:
    images = f"{data.train_images:,} training and {data.test_images:,} test images"
    return f"{images}, with fingerprint {data.fingerprint}"
