"""The commands that work on a pipeline project."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cilrepro.cli.options import Capture, Compile, Device, Jobs, pairs
from cilrepro.errors import Failed, UserError
from cilrepro.pipeline.project import Project

app = typer.Typer()

ProfileName = Annotated[str | None, Option(help="quick, laptop or paper. Default: params.yaml's.")]


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Write a new pipeline project."""
    from cilrepro.pipeline.template import write_project

    write_project(folder := folder.expanduser())
    print(
        f"Wrote a project. Next:\n  cd {shlex.quote(str(folder))}\n"
        "  cilrepro launch && dvc repro    # writes reports/quick/index.html\n"
        "Add your own experiments to stages/experiments.yaml, and name them under `only` in\n"
        "params.yaml to leave out the papers'. `dvc exp run` needs a git commit: list your\n"
        "images in .gitignore first."
    )


@app.command()
def launch(
    profile: ProfileName = None,
    jobs: Jobs = None,
    only: Annotated[
        list[str] | None, Option(metavar="EXPERIMENT", help="Only these experiments.")
    ] = None,
    device: Device = "auto",
    capture: Capture = False,
    compile: Compile = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List the missing runs and their cost on this machine.")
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
    from cilrepro.pipeline.plan import planned_jobs
    from cilrepro.pipeline.recording import Recorder
    from cilrepro.runs.launch import Spread, estimate, launch, warn_without_gpu

    if sbatch and not slurm:
        raise UserError("--sbatch gives options for Slurm. Add --slurm.")
    options = pairs(sbatch or [], "--sbatch", "partition=gpu")
    project = Project.open(profile)
    runs, spread = planned_jobs(project, only), Spread(jobs, device, capture, compile)
    if recorder := Recorder(project) if record else None:
        runs = recorder.wanted(runs)
    if dry_run:
        print(*estimate(runs, spread), sep="\n")
        return
    if slurm:
        from cilrepro.runs.slurm import launch_on_slurm

        if device == "auto":  # a login node says nothing of the others
            spread = replace(spread, device="cuda" if project.profile.name == "paper" else "cpu")
        logs = project.home / "data" / "runs" / "slurm"
        launch_on_slurm(runs, project.catalogue.images, spread, logs, options)
    else:
        warn_without_gpu(project.profile.name, runs, spread)
        launch(runs, project.catalogue.images, spread, recorder.update if recorder else None)
    if recorder:
        recorder.update()
    print(f"The {len(runs)} runs are finished.")


@app.command()
def report(
    profile: ProfileName = None,
    dumps: Annotated[
        Path | None, Option(help="Default: the pipeline's dumps, or else the recorded ones.")
    ] = None,
) -> None:
    """Rebuild reports/PROFILE from the evaluation dumps alone."""
    from cilrepro.evaluation.results import Results
    from cilrepro.reporting.report import write_report

    project = Project.open(profile)
    trained = project.output("train")
    dumps = dumps or (trained if trained.exists() else project.recorded)
    results = Results.gather(dumps, project.experiments)
    if results.runs.empty and dumps != trained:
        raise UserError(
            f"{dumps} holds no finished run. Set 'profile: {project.profile.name}' in "
            "params.yaml and run `dvc repro`."
        )
    print(f"From the dumps in {dumps}:\n\n{write_report(project, results)}")


@app.command()
def check(profile: ProfileName = None) -> None:
    """Compare the report's tables with their tolerances. Exit 1 if a cell is outside."""
    from cilrepro.reporting.check import check_report

    failures, summary = check_report(Project.open(profile))
    if failures:
        raise Failed("\n".join([*failures, summary]))
    print(summary)


@app.command()
def record(profile: ProfileName = None) -> None:
    """Copy the dumps of the profile's finished runs to reports/recorded, to be committed."""
    from cilrepro.pipeline.recording import Recorder

    project = Project.open(profile)
    print(f"Recorded {Recorder(project).update()} runs in {project.recorded}.")


@app.command()
def calibrate(
    profile: ProfileName = None,
    seeds: Annotated[int, Option(min=2, help="Run seeds 0 to N-1.")] = 10,
    only: Annotated[
        list[str] | None, Option(metavar="EXPERIMENT", help="Only these experiments.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Measure a smaller profile's spread over seeds, for reports/tolerances.yaml."""
    from cilrepro.pipeline.baselines import calibrate

    print(f"Updated {calibrate(Project.open(profile), seeds, only, jobs)}.")
