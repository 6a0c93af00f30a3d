"""The runs that test MITM's main result and our MITM+, at full scale. Imports no DVC."""

from dataclasses import replace
from pathlib import Path

from cilrepro.config.experiment import DECLARED
from cilrepro.config.project import EXPERIMENTS, Project
from cilrepro.config.resolve import resolve
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import Failed, UserError
from cilrepro.launch.cost import costs, total
from cilrepro.launch.local import LaunchOptions, estimate, launch
from cilrepro.pipeline.headline_table import PUBLISHED_ROWS, REQUIRED, headline_table
from cilrepro.pipeline.recording import record_thinned, recorded_equivalent
from cilrepro.reporting.render.recorded_tables import write_tables
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Job
from cilrepro.training.hardware import find_device

DATA = "cifar100"
_GOAL = 30  # minutes for all runs


def run_headline(path: Path | None, options: LaunchOptions) -> None:
    """`path` replaces the source in params.yaml. It trains on a CPU only with `--device cpu`."""
    project, device = Project.open("paper"), find_device(options.device)
    if path and not path.expanduser().exists():
        raise UserError(f"--data names {path}, which does not exist. Name a copy of CIFAR-100.")
    if options.device == "auto" and device.type != "cuda":
        jobs = headline_jobs(project, NAMED[DATA].outline(DATA))
        print(*_work_summary(jobs), sep="\n", flush=True)
        print(estimate(jobs, LaunchOptions(device="cpu"))[-1])
        print("There is no usable GPU, so nothing was trained. --device cpu trains all the same.")
        return
    jobs = headline_jobs(project, _prepare(project, path))
    print(*_work_summary(jobs), sep="\n", flush=True)
    results = {job.name: recorded_equivalent(job, project.recorded) for job in jobs}

    def record_finished() -> None:
        for job in jobs:
            if results[job.name] is None and job.folder.finished:
                results[job.name] = job.folder
                _record(project, job)

    record_finished()
    wanted = [job for job in jobs if results[job.name] is None]
    at_once = len(jobs) if device.type == "cuda" else options.at_once
    one_device = replace(options, at_once=at_once, device=str(device))
    try:
        launch(wanted, project.catalogue.images, one_device, record_finished)
    except Failed:
        _show(project, results)
        raise
    record_finished()  # another launcher may have finished one
    _show(project, results)


def headline_jobs(project: Project, data: DatasetInfo) -> list[Job]:
    """Seed 0 of each distinct run. Neither params.yaml nor `exact_min_acc` applies."""
    jobs: dict[str, Job] = {}
    for name in PUBLISHED_ROWS:
        if name not in project.experiments:
            if name not in REQUIRED:
                continue
            raise UserError(f"The headline needs the experiment {name}, which {EXPERIMENTS} lacks.")
        experiment = project.experiments[name]
        if experiment.data != DATA:
            raise UserError(f"The headline needs {name} on {DATA}, not on {experiment.data}.")
        as_declared = replace(
            experiment,
            profile=project.profile.under(experiment.budget),
            choices={origin: experiment.choices[origin] for origin in DECLARED},
            seeds=[0],
            class_orders=[],
        )
        (spec,) = resolve(as_declared, data)
        jobs.setdefault(spec.key, project.job(name, spec))
    return list(jobs.values())


def _prepare(project: Project, path: Path | None) -> DatasetInfo:
    catalogue, named = project.catalogue, NAMED[DATA]
    if path:
        data = catalogue.prepare(
            str(path.expanduser().absolute()), None, ReadOptions(allow_near_copies=True)
        )
    elif catalogue.absent(DATA):
        raise UserError(f"The headline needs {named.title}. Give --data PATH. Or: {named.needs}")
    else:
        data = catalogue.prepare(DATA)
    found = (len(data.classes), data.train_images, data.test_images, data.size)
    expected = (named.classes, named.train_images, named.test_images, named.size)
    if found != expected:
        text = "{} classes with {:,} training and {:,} test images of {} pixels"
        raise UserError(
            f"The headline needs all of {named.title}: {text.format(*expected)}.\n"
            f"{path or 'Its source'} has {text.format(*found)}."
        )
    return data.model_copy(update={"name": DATA})


def _work_summary(jobs: list[Job]) -> list[str]:
    """A summary of the runs, and the throughput that a device needs to finish within the goal."""
    steps = total(costs(jobs)).steps
    return [
        f"{', '.join(job.name for job in jobs)} on {jobs[0].spec.describe()}, seed 0.",
        f"In all: {steps:,} steps. To end in {_GOAL} minutes takes "
        f"{steps / (60 * _GOAL):,.0f} steps a second.",
    ]


def _record(project: Project, job: Job) -> None:
    with project.lock("recorded"):
        if obstacle := record_thinned(job, project.recorded):
            print(f"{job.label} stays in {job.folder.path}, and is not recorded: {obstacle}.")
        else:
            print(f"Recorded {job.dump(project.recorded)}.", flush=True)
            write_tables(project)


def _show(project: Project, results: dict[str, RunFolder | None]) -> None:
    if finished := {name: folder for name, folder in results.items() if folder}:
        print(f"\n{headline_table(project, finished)}")
