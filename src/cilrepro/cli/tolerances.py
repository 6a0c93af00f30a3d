"""The commands that check a report against its tolerances, and measure those."""

from typing import Annotated

import typer
from typer import Option

from cilrepro.cli.options import MAINTAINERS, PROJECT, Jobs, ProfileName
from cilrepro.cli.project import Dumps, load_results
from cilrepro.config.project import Project
from cilrepro.errors import Failed, first_few

app = typer.Typer()


@app.command(rich_help_panel=PROJECT)
def check(profile: ProfileName = None, dumps: Dumps = None) -> None:
    """Compare the dumps' results with their tolerances. Exit 1 if one is outside or stale."""
    from cilrepro.reporting.analysis.check import check_results

    project = Project.open(profile)
    failures, summary = check_results(project, load_results(project, dumps)[1])
    if failures:
        raise Failed("\n".join([*failures, summary]))
    print(summary)


@app.command(rich_help_panel=MAINTAINERS)
def calibrate(
    profile: ProfileName = None,
    seeds: Annotated[
        int | None, Option(min=2, max=100, help="Record the spread over seeds 0 to N-1.")
    ] = None,
    kernels: Annotated[
        int | None, Option(min=3, max=4, help="Record the spread over N choices of CPU kernels.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="EXPERIMENT", help="Only these experiments.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Measure a smaller profile's spread, for reports/tolerances.yaml.

    With neither --seeds nor --kernels, it records 10 seeds and 4 kernels. No run is done twice.
    """
    from cilrepro.pipeline.calibration import record_kernels, record_seeds
    from cilrepro.reporting.analysis.tolerances import FILE

    project = Project.open(profile)
    if seeds is None and kernels is None:
        seeds, kernels = 10, 4
    dropped = record_seeds(project, seeds, only, jobs) if seeds else []
    if kernels:
        record_kernels(project, kernels, only, jobs)
    elif dropped:
        print(f"The spread over kernels of {first_few(dropped)} is dropped. --kernels 4 renews it.")
    print(f"Updated {FILE}.")
