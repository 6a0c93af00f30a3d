"""The commands that train a project's runs: `launch` and `headline`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cilrepro.cli.options import PROJECT, Capture, Compile, Device, Jobs, ProfileName, pairs
from cilrepro.config.project import Project
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError

app = typer.Typer()


@app.command(rich_help_panel=PROJECT)
def launch(
    profile: ProfileName = None,
    jobs: Jobs = None,
    only: Annotated[
        list[str] | None, Option(metavar="EXPERIMENT", help="Only these experiments.")
    ] = None,
    device: Device = "auto",
    capture: Capture = True,
    compile: Compile = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List the missing runs and their cost. Downloads nothing.")
    ] = False,
    record: Annotated[
        bool,
        Option("--record", help="Do the runs that reports/recorded lacks, and add each to it."),
    ] = False,
    slurm: Annotated[bool, Option("--slurm", help="Submit them as a job array.")] = False,
    sbatch: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="With --slurm, as in partition=gpu.")
    ] = None,
) -> None:
    """Do the profile's missing runs in parallel, so that `dvc repro` finds them done."""
    from cilrepro.launch.local import LaunchOptions, estimate, launch, warn_without_gpu
    from cilrepro.pipeline.plan import planned_jobs
    from cilrepro.pipeline.recording import Recorder

    if sbatch and not slurm:
        raise UserError("--sbatch gives options for Slurm. Add --slurm.")
    sbatch_options = pairs(sbatch or [], "--sbatch", "partition=gpu")
    project = replace(Project.open(profile), dry_run=dry_run)
    runs, options = planned_jobs(project, only), LaunchOptions(jobs, device, capture, compile)
    for line in _data_notices(project, only):
        print(line)
    if recorder := Recorder(project, runs) if record else None:
        runs = recorder.wanted()
    if dry_run:
        print(*estimate(runs, options), sep="\n")
        return
    if slurm:
        from cilrepro.launch.slurm import launch_on_slurm

        if device == "auto":  # a login node says nothing of the others
            options = replace(options, device="cuda" if project.profile.name == "paper" else "cpu")
        logs = project.store / "slurm"
        launch_on_slurm(runs, project.catalogue.images, options, logs, sbatch_options)
    else:
        warn_without_gpu(project.profile.name, runs, options)
        launch(runs, project.catalogue.images, options, recorder.update if recorder else None)
    if recorder:
        recorder.update()
        print(f"The runs are recorded in {project.recorded}.")
        return
    done = f"The {len(runs)} runs are finished."
    print(f"{done} To bring them into the report, {project.next_step}.")


@app.command(rich_help_panel=PROJECT)
def headline(
    data: Annotated[
        Path | None, Option(help="A copy of CIFAR-100. Default: params.yaml's source.")
    ] = None,
    device: Device = "auto",
    capture: Capture = True,
    compile: Compile = False,
) -> None:
    """Train MITM, LwF-SS and joint training as published, on one GPU. Else, estimate the cost."""
    from cilrepro.launch.local import LaunchOptions
    from cilrepro.pipeline.headline import run_headline

    run_headline(data, LaunchOptions(None, device, capture, compile))


def _data_notices(project: Project, only: list[str] | None) -> list[str]:
    """A notice for each unavailable data set. Raises if `only` names a run on an absent one."""
    catalogue, lines = project.catalogue, []
    for name in only or project.wanted:
        inputs = project.experiments[name].sets
        absent = list(filter(catalogue.absent, inputs))
        if absent and only:
            raise UserError(f"{name} needs {absent[0]}, which is absent. {NAMED[absent[0]].needs}")
        lines += [f"{NAMED[data].title} is absent, so its runs are left out." for data in absent]
        lines += [
            f"{NAMED[data].title} is not downloaded yet, so all of its runs count as missing."
            for data in filter(catalogue.to_download, inputs)
        ]
    return list(dict.fromkeys(lines))
