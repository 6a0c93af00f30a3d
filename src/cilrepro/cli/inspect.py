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
    method: options.MethodFile = None,
    backbone: options.BackboneFile = None,
    device: options.Device = "auto",
) -> None:
    """Say why a run forgets and which labels are suspect, on one offline page and in CSV files."""
    from cilrepro.api import load_run
    from cilrepro.inspection.summary import summary

    findings = load_run(folder).inspect(out, method=method, backbone=backbone, device=device)
    print(*summary(findings), sep="\n")
    for subject, reason in findings.missing.items():
        print(f"Not shown: {subject[0].lower()}{subject[1:]}. {reason}")
    print(findings.page)
