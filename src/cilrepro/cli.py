"""The command line. Each command imports what it needs, so that reports load no torch."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from cilrepro.errors import Failed, UserError, messages
from cilrepro.files import read_json, read_yaml
from cilrepro.pipeline.project import EXPERIMENTS, Project
from cilrepro.runs.folder import METRICS, Job, RunFolder
from cilrepro.runs.profiles import load_profile
from cilrepro.sources.catalogue import Catalogue

app = typer.Typer(
    help="Regenerates two class-incremental learning papers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

ProfileName = Annotated[str | None, Option(help="quick, laptop or paper. Default: params.yaml's.")]
Jobs = Annotated[int | None, Option(min=1, help="Runs at a time. Default: fill the machine.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Capture = Annotated[bool, Option(help="On a GPU, replay each step as a CUDA graph.")]
Compile = Annotated[bool, Option(help="Fuse the backbone's kernels. Pays on a GPU, in long runs.")]


@app.command()
def run(
    method: Annotated[str, Argument(help="A method's name, or the path of a .py file.")],
    data: Annotated[str, Option(help="A data set's name, or its path.")],
    out: Annotated[Path, Option(help="The run's folder.")],
    profile: Annotated[str, Option(help="quick, laptop or paper.")] = "quick",
    tasks: Annotated[int | None, Option(help="Number of tasks. Default: 10.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    set_: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="See `cilrepro list`.")
    ] = None,
    device: Device = "auto",
    capture: Capture = False,
    compile: Compile = False,
) -> None:
    """Do one run. The same command resumes it, or returns at once if it is finished."""
    from cilrepro.runs.launch import Spread, launch, warn_without_gpu
    from cilrepro.runs.resolve import auxiliary_of, resolve, resolve_settings
    from cilrepro.training.hardware import find_device

    scale, chosen = load_profile(profile), _parse_settings(set_ or [], tasks)
    settings = resolve_settings(method, scale, chosen)  # a typing error comes before a download
    catalogue, folder = _catalogue(), RunFolder(out)
    images = catalogue.prepare(data)
    unlabelled = auxiliary_of(settings, images)
    auxiliary = catalogue.prepare(unlabelled) if unlabelled else None
    spec = resolve(method, images, scale, chosen, seed, auxiliary)
    folder.admit(spec)
    find_device(device)
    out.mkdir(parents=True, exist_ok=True)
    print(f"{method} on {spec.describe()}, seed {seed}", flush=True)
    jobs, spread = [Job(method, spec, folder)], Spread(1, device, capture, compile)
    warn_without_gpu(profile, jobs, spread)
    launch(jobs, catalogue.images, spread)
    for name, value in read_json(out / METRICS).items():
        bound = name == "min_acc" and value is not None and not folder.record()["min_acc_exact"]
        shown = "undefined" if value is None else f"{value:.2f}"
        print(f"{name:<15}{shown:>9}{'  (upper bound: evaluation was thinned)' if bound else ''}")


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
    slurm: Annotated[bool, Option("--slurm", help="Submit them as a job array.")] = False,
    sbatch: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="With --slurm, as in partition=gpu.")
    ] = None,
) -> None:
    """Do the profile's missing runs in parallel, so that `dvc repro` finds them done."""
    from cilrepro.pipeline.plan import planned_jobs
    from cilrepro.runs.launch import Spread, estimate, launch, warn_without_gpu

    if sbatch and not slurm:
        raise UserError("--sbatch gives options for Slurm. Add --slurm.")
    options = _pairs(sbatch or [], "--sbatch", "partition=gpu")
    project = Project.open(profile)
    runs, spread = planned_jobs(project, only), Spread(jobs, device, capture, compile)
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
        launch(runs, project.catalogue.images, spread)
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
    from cilrepro.pipeline.baselines import record_dumps

    project = Project.open(profile)
    print(f"Recorded {record_dumps(project)} runs in {project.recorded}.")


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


@app.command("list")
def list_() -> None:
    """Show the methods, data sets and backbones, with their settings and defaults."""
    from cilrepro.listing import print_listing

    print_listing()


def _parse_settings(pairs: list[str], tasks: int | None) -> dict[str, Any]:
    texts = _pairs([f"tasks={tasks}"] * (tasks is not None) + pairs, "--set", "epochs=5")
    return {key: read_yaml(text) for key, text in texts.items()}


def _pairs(pairs: list[str], flag: str, example: str) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (equals and value):
            raise UserError(f"{flag} takes KEY=VALUE, as in {flag} {example}. Got '{pair}'.")
        if key in chosen:
            raise UserError(f"{key} is given twice. Give it once.")
        chosen[key] = value
    return chosen


def _catalogue() -> Catalogue:
    """Inside a project, its sources and its data folder. Elsewhere, the user's cache."""
    if EXPERIMENTS.exists():
        return Project.open().catalogue
    return Catalogue(
        Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cilrepro", {}
    )


def main() -> None:
    with messages():
        app()
