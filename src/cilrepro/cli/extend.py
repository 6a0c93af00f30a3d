"""The command that teaches a finished run more classes."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cilrepro.cli import options
from cilrepro.cli.options import ONE_RUN
from cilrepro.config.experiment import Experiment
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Parent

app = typer.Typer()


@app.command(rich_help_panel=ONE_RUN)
def extend(
    folder: options.FinishedRun,
    out: Annotated[Path, Option(help="The new run's folder.")],
    data: options.Data = "",
    classes: Annotated[
        str | None, Option(metavar="NAME,NAME", help="Learn only these classes of --data.")
    ] = None,
    rename: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Give a class another name.")
    ] = None,
    drop: Annotated[
        list[str] | None, Option(metavar="CLASS", help="Never answer with this class again.")
    ] = None,
    flip: options.Flip = True,
    label_column: options.LabelColumn = None,
    skip_unreadable: options.SkipUnreadable = False,
    allow_near_copies: options.AllowNearCopies = False,
    auxiliary: Annotated[
        str | None, Option(help="Unlabelled images, in place of those that RUN used.")
    ] = None,
    method: options.MethodFile = None,
    backbone: options.BackboneFile = None,
    device: options.Device = "auto",
    capture: options.Capture = True,
    compile: options.Compile = False,
) -> None:
    """Teach a finished run new classes as its next task, or rename or drop some. RUN stays."""
    from cilrepro.api import load_run
    from cilrepro.cli.printing import print_metrics, print_old_and_new
    from cilrepro.files import read_yaml
    from cilrepro.launch.extend import extend_once
    from cilrepro.launch.local import LaunchOptions
    from cilrepro.serving.classifier import method_source

    names = None if classes is None else [name.strip() for name in classes.split(",")]
    if classes and classes.startswith("[") and classes.endswith("]"):  # for names with commas
        names = list(map(str, read_yaml(classes, as_text=True)))
    run = RunFolder(load_run(folder).path)
    renames = _renames(rename or [], run.spec().class_order)
    experiment = Experiment(
        method_source(run, method),
        data,
        flip=flip,
        read_options=ReadOptions(label_column, skip_unreadable, allow_near_copies),
        auxiliary=auxiliary,
        parent=Parent(run, names, None if backbone is None else str(backbone), renames, drop or []),
    )
    extend_once(experiment, out, LaunchOptions(1, device, capture, compile))
    done = load_run(out)
    if not data:
        print(f"The new run is in {out}. `cilrepro evaluate` scores it as it is now.")
        return
    print_old_and_new(done)
    print()
    print_metrics(done)


def _renames(words: list[str], classes: list[str]) -> dict[str, str]:
    """A class's name may itself hold an equals sign."""
    renames = {}
    for word in words:
        known = (name for name in classes if word.startswith(f"{name}="))
        old = max(known, key=len, default=word.partition("=")[0])
        if old == word or old in renames:
            raise UserError(f"--rename takes OLD=NEW, once for a class. Got '{word}'.")
        renames[old] = word.removeprefix(f"{old}=")
    return renames
