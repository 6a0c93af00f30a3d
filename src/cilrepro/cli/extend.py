"""The command that teaches a finished run more classes."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cilrepro.cli import options
from cilrepro.cli.options import ONE_RUN
from cilrepro.config.experiment import Experiment
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Parent

app = typer.Typer()


@app.command(rich_help_panel=ONE_RUN)
def extend(
    folder: Annotated[Path, Argument(metavar="RUN", help="A finished run's folder.")],
    data: options.Data,
    out: Annotated[Path, Option(help="The new run's folder.")],
    classes: Annotated[
        str | None, Option(metavar="NAME,NAME", help="Learn only these classes of --data.")
    ] = None,
    flip: options.Flip = True,
    label_column: options.LabelColumn = None,
    skip_unreadable: options.SkipUnreadable = False,
    allow_near_copies: options.AllowNearCopies = False,
    auxiliary: Annotated[
        str | None, Option(help="Unlabelled images, in place of those that RUN used.")
    ] = None,
    method: Annotated[
        str | None, Option(help="The method's file, for a run that someone else's file made.")
    ] = None,
    backbone: options.BackboneFile = None,
    device: options.Device = "auto",
    capture: options.Capture = True,
    compile: options.Compile = False,
) -> None:
    """Teach a finished run new classes as its next task. RUN is not changed."""
    from cilrepro.api import load_run
    from cilrepro.cli.printing import print_metrics, print_old_and_new
    from cilrepro.files import read_yaml
    from cilrepro.inference import method_source
    from cilrepro.launch.extend import extend_once
    from cilrepro.launch.local import LaunchOptions

    names = None if classes is None else [name.strip() for name in classes.split(",")]
    if classes and classes.startswith("[") and classes.endswith("]"):  # for names with commas
        names = list(map(str, read_yaml(classes, as_text=True)))
    run = RunFolder(load_run(folder).path)
    experiment = Experiment(
        method_source(run, method),
        data,
        flip=flip,
        read_options=ReadOptions(label_column, skip_unreadable, allow_near_copies),
        auxiliary=auxiliary,
        parent=Parent(run, names, None if backbone is None else str(backbone)),
    )
    extend_once(experiment, out, LaunchOptions(1, device, capture, compile))
    done = load_run(out)
    print_old_and_new(done)
    print()
    print_metrics(done)
