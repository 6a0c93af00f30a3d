"""The command that writes a new pipeline project."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cilrepro.cli.options import PROJECT

app = typer.Typer()


@app.command(rich_help_panel=PROJECT)
def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    empty: Annotated[
        bool, Option("--empty", help="One example benchmark, and none of the papers' experiments.")
    ] = False,
    upgrade: Annotated[
        bool, Option("--upgrade", help="Bring an earlier version's project up to date.")
    ] = False,
) -> None:
    """Write a new pipeline project."""
    from cilrepro.pipeline.init import write_project
    from cilrepro.pipeline.upgrade import upgrade_project

    if upgrade:
        print(*upgrade_project(folder.expanduser()), sep="\n")
        return
    for remark in write_project(folder := folder.expanduser(), empty):
        print(remark)
    print(
        f"Wrote a project. Next:\n  cd {shlex.quote(str(folder))}\n"
        "  cilrepro launch && dvc repro    # writes reports/quick/index.html\n"
        "Add your own experiments to stages/experiments.yaml."
    )
    if not empty:
        print("Name them under `only` in params.yaml to leave out the papers'.")
    print("`dvc exp run` needs a git commit: list your images in .gitignore first.")
