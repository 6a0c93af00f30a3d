"""The command that says why a run forgets."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cilrepro.cli import options
from cilrepro.cli.options import ONE_RUN

app = typer.Typer()


@app.command(rich_help_panel=ONE_RUN)
def inspect(
    folder: Annotated[Path, Argument(metavar="RUN", help="A finished run's folder, or a dump.")],
    out: Annotated[Path | None, Option(help="The page's folder. Default: RUN/inspect.")] = None,
    method: Annotated[
        str | None, Option(help="The method's file, for a run that someone else's file made.")
    ] = None,
    backbone: options.BackboneFile = None,
    device: options.Device = "auto",
) -> None:
    """Say why a run forgets, on one offline page and in CSV files."""
    from cilrepro.api import load_run
    from cilrepro.inspection.findings import examine
    from cilrepro.inspection.page import check_target, write_page
    from cilrepro.inspection.summary import summary
    from cilrepro.store.folder import RunFolder

    run = RunFolder(load_run(folder).path)
    check_target(target := out.expanduser() if out else run.path / "inspect")
    findings = examine(run, device, method, backbone)
    page = write_page(findings, target)
    print(*summary(findings), sep="\n")
    for subject, reason in findings.missing.items():
        print(f"Not shown: {subject[0].lower()}{subject[1:]}. {reason}")
    print(page)
