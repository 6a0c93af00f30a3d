"""The commands that work on a pipeline project."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cilrepro.cli.options import MAINTAINERS, PROJECT, Device, ProfileName, pairs
from cilrepro.config.project import Project
from cilrepro.errors import UserError

if TYPE_CHECKING:
    from cilrepro.evaluation.results import Results

app = typer.Typer()
Dumps = Annotated[
    Path | None, Option(help="Default: the pipeline's dumps, or else the recorded ones.")
]


class Format(StrEnum):
    md = "md"
    tex = "tex"
    csv = "csv"


def load_results(project: Project, dumps: Path | None) -> tuple[Path, "Results"]:
    """The folder of dumps, and its results."""
    from cilrepro.evaluation.results import Results

    trained = project.output("train")
    dumps = dumps or (trained if trained.exists() else project.recorded)
    results = Results.gather(dumps, project.wanted)
    if results.runs.empty and dumps != trained:
        advice = f"To make some, {project.next_step}."
        if dumps == project.recorded and not dumps.exists():
            raise UserError(
                f"This project has no {project.profile.name} results yet. {advice}\n"
                "The recorded laptop results come only with a clone of cilrepro's repository: "
                "use `--profile laptop --dumps CLONE/reports/recorded/laptop`."
            )
        raise UserError(f"{dumps} holds no finished run. {advice}")
    return dumps, results


@app.command(rich_help_panel=PROJECT)
def report(
    profile: ProfileName = None,
    dumps: Dumps = None,
    table: Annotated[
        str | None, Option(metavar="NAME", help="Print this table alone, and write no file.")
    ] = None,
    format: Annotated[Format | None, Option(help="The format of --table. Default: md.")] = None,
    brief: Annotated[
        bool, Option("--brief", help="Print the main table and your own, and write no file.")
    ] = False,
) -> None:
    """Rebuild reports/PROFILE from the evaluation dumps alone."""
    from cilrepro.reporting.render.report_data import ReportData

    if format and table is None:
        raise UserError("--format needs --table NAME. The whole report has every format.")
    if brief and table is not None:
        raise UserError("--brief and --table each choose what to print. Give one.")
    project = Project.open(profile)
    dumps, results = load_results(project, dumps)
    if brief:
        print(ReportData.of(project, results).main_tables())
        if (page := project.reports / "index.html").exists():
            print(f"The whole report: {page}")
        real = project.recorded.with_name("laptop") / "README.md"
        if project.profile.stand_in and real.exists():
            print(
                f"\nThese runs on {project.profile.stand_in} only prove that the pipeline works. "
                f"The results on the papers' data are in {real}."
            )
    elif table is None:
        from cilrepro.reporting.report import write_report

        print(f"From the dumps in {dumps}:\n\n{write_report(project, results)}")
    else:
        print(ReportData.of(project, results).table_text(table, format or Format.md), end="")


@app.command(rich_help_panel=PROJECT)
def remake(
    key: Annotated[str, Argument(help="A run's key, as the report's page gives it.")],
    out: Annotated[Path, Option(help="The new run's folder.")],
    profile: ProfileName = None,
    source: Annotated[
        list[str] | None,
        Option(metavar="SET=PATH", help="Replaces that set's source in params.yaml."),
    ] = None,
    dumps: Dumps = None,
    device: Device = "auto",
) -> None:
    """Do one of the report's runs again. It refuses images other than that run's."""
    from cilrepro.launch.local import LaunchOptions
    from cilrepro.pipeline.remake import remake_run

    sources = pairs(source or [], "--source", "cifar10=samples/cifar10")
    remake_run(Project.open(profile), key, sources, dumps, out, LaunchOptions(1, device))


@app.command(rich_help_panel=MAINTAINERS)
def record(profile: ProfileName = None) -> None:
    """Copy the dumps of the profile's finished runs to reports/recorded, to be committed."""
    from cilrepro.pipeline.recording import Recorder

    project = Project.open(profile)
    print(f"Recorded {Recorder(project).update()} runs in {project.recorded}.")
