"""The command line. Each command imports what it needs, so that reports load no torch."""

import sys

import typer

from cilrepro.cli import extend, init, inspect, launch, project, serving, single, tolerances
from cilrepro.errors import exit_on_error

app = typer.Typer(
    help="Regenerates two class-incremental learning papers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (single, serving, extend, inspect, init, project, launch, tolerances):
    app.add_typer(commands.app)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with exit_on_error():
        app()
