"""The commands that need no project: they work on one method and one set of images."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cilrepro.cli import options
from cilrepro.cli.options import ONE_RUN
from cilrepro.config.experiment import Experiment
from cilrepro.config.profiles import load_profile
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import Failed

app = typer.Typer()


@app.command(rich_help_panel=ONE_RUN)
def run(
    method: options.MethodName,
    data: options.Data,
    out: Annotated[Path, Option(help="The run's folder.")],
    profile: options.Profile = "quick",
    tasks: options.Tasks = None,
    seed: Annotated[int, Option(min=0)] = 0,
    set_: options.Set = None,
    image_size: options.ImageSize = None,
    flip: options.Flip = True,
    label_column: options.LabelColumn = None,
    skip_unreadable: options.SkipUnreadable = False,
    allow_near_copies: options.AllowNearCopies = False,
    crop_wide: options.CropWide = False,
    device: options.Device = "auto",
    capture: options.Capture = True,
    compile: options.Compile = False,
) -> None:
    """Do one run. The same command resumes it, or returns at once if it is finished."""
    from cilrepro.api import load_run
    from cilrepro.cli.printing import print_classifiers, print_metrics
    from cilrepro.launch.local import LaunchOptions
    from cilrepro.launch.single import run_once

    experiment = Experiment(
        method,
        data,
        load_profile(profile),
        {"flag": options.parse_settings(set_, tasks)},
        seeds=[seed],
        image_size=image_size,
        flip=flip,
        read_options=ReadOptions(label_column, skip_unreadable, allow_near_copies, crop_wide),
    )
    run_once(experiment, out, LaunchOptions(1, device, capture, compile))
    done = load_run(out)
    print_metrics(done)
    print_classifiers(done)


@app.command(rich_help_panel=ONE_RUN)
def tune(
    method: options.MethodName,
    data: options.Data,
    grid: Annotated[list[str], Option(metavar="KEY=V1,V2", help="Every combination is tried.")],
    out: Annotated[Path, Option(help="The search's folder.")],
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="[KEY=V1,V2]...")] = None,
    profile: options.Profile = "quick",
    tasks: options.Tasks = None,
    seed: Annotated[
        list[int] | None, Option(min=0, help="Repeat it to average over seeds. Default: 0.")
    ] = None,
    set_: options.Set = None,
    image_size: options.ImageSize = None,
    flip: options.Flip = True,
    label_column: options.LabelColumn = None,
    skip_unreadable: options.SkipUnreadable = False,
    allow_near_copies: options.AllowNearCopies = False,
    crop_wide: options.CropWide = False,
    metric: Annotated[str, Option(help="What to choose by.")] = "faa",
    validation: Annotated[
        float, Option(min=0.01, max=0.5, help="The share of each class that is held out.")
    ] = 0.2,
    jobs: options.Jobs = None,
    device: options.Device = "auto",
) -> None:
    """Choose settings on a validation split of the training images."""
    from cilrepro.launch.local import LaunchOptions
    from cilrepro.launch.tune import Search

    experiment = Experiment(
        method,
        data,
        load_profile(profile),
        {"flag": options.parse_settings(set_, tasks)},
        seeds=sorted(set(seed or [0])),
        image_size=image_size,
        flip=flip,
        read_options=ReadOptions(label_column, skip_unreadable, allow_near_copies, crop_wide),
    )
    search = Search(experiment, options.parse_grid(grid + (more or [])), metric, validation)
    table, best = search.run(out := out.expanduser(), LaunchOptions(jobs, device))
    words = ["cilrepro", "run", method, "--data", data, "--profile", profile]
    words += experiment.read_options.flags()
    if not flip:
        words.append("--no-flip")
    for flag, value in (("--tasks", tasks), ("--image-size", image_size)):
        if value is not None:
            words += [flag, str(value)]
    for pair in [*(set_ or []), *best]:
        words += ["--set", pair]
    print(
        f"{table}\n\nBest by validation {metric}: {' '.join(best)}. "
        "To train it on all training images, and test it:\n"
        + shlex.join([*words, "--out", str(out / "best")])
    )


@app.command(rich_help_panel=ONE_RUN)
def contracts(method: options.MethodName, set_: options.Set = None) -> None:
    """Put a method through the contract tests. Exit 1 if it breaks one."""
    from cilrepro.contracts.checks import CONTRACTS, verdict
    from cilrepro.contracts.tiny import MethodUnderTest

    subject, broken = MethodUnderTest(method, options.parse_settings(set_)), 0
    for contract in CONTRACTS:
        problem = verdict(contract, subject)
        print("FAILED" if problem else "ok    ", contract.__name__.replace("_", " "), flush=True)
        if problem is not None:
            broken += 1
            print(*(f"       {line}" for line in problem.splitlines()), sep="\n")
    if broken:
        raise Failed(f"{method} breaks {broken} of the {len(CONTRACTS)} contracts.")
    print(f"{method} keeps all {len(CONTRACTS)} contracts.")


@app.command("list", rich_help_panel=ONE_RUN)
def list_(
    method: Annotated[str | None, Argument(help="A method's name, or your own FILE.py.")] = None,
) -> None:
    """Show the methods, data sets and backbones, or one method with its settings."""
    from cilrepro.cli.listing import print_method, print_overview

    if method is None:
        print_overview()
    else:
        print_method(method)
