"""The commands that use a finished run's model: `predict`, `evaluate` and `export`."""

import json
import sys
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cilrepro.cli import options
from cilrepro.cli.options import ONE_RUN
from cilrepro.errors import UserError, counted

if TYPE_CHECKING:
    from cilrepro.serving.classifier import Guess

app = typer.Typer()
_ESCAPES = str.maketrans({"\t": r"\t", "\n": r"\n", "\r": r"\r"})


@app.command(rich_help_panel=ONE_RUN)
def predict(
    folder: options.FinishedRun,
    images: Annotated[list[str], Argument(metavar="IMAGE_OR_FOLDER...")],
    top: Annotated[int, Option(min=1, metavar="K", help="Give each image's best K classes.")] = 1,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each image.")] = False,
    method: options.MethodFile = None,
    backbone: options.BackboneFile = None,
    device: options.Device = "auto",
) -> None:
    """Print each image's path, class and the chance that it is right, separated by tabs."""
    from tqdm import tqdm

    from cilrepro.api import load_run
    from cilrepro.serving.classifier import NO_SCORE
    from cilrepro.serving.image_paths import image_paths

    run, paths, problems = load_run(folder), image_paths(images), list[str]()
    model, unfamiliar = run.load_model(device, method, backbone=backbone), 0
    sys.stdout.reconfigure(errors="surrogateescape")  # type: ignore[union-attr]
    pace = 0.5 if sys.stderr.isatty() else 30  # seconds between two reports of progress
    quiet = sys.stdout.isatty()  # the answers themselves show it there
    shown = tqdm(
        paths, unit=" images", delay=2 + pace, mininterval=pace, leave=False, disable=quiet
    )
    for guess in model.guesses(shown, top, problems.append):
        unfamiliar += not guess.familiar
        print(_json_line(guess) if as_json else _lines(guess))
    read = counted(len(paths) - len(problems), "image")
    remark = f"Unfamiliar, that is, like none of the known classes: {unfamiliar:,} of {read}."
    print(remark if model.score_state else NO_SCORE, file=sys.stderr)
    if problems:
        raise UserError("\n".join(problems))


def _lines(guess: "Guess") -> str:
    path = guess.path.translate(_ESCAPES)
    return "\n".join(
        f"{path}\t{name.translate(_ESCAPES)}\t{score:.4f}" for name, score in guess.top
    )


def _json_line(guess: "Guess") -> str:
    top = [{"class": n, "score": None if isnan(s) else round(s, 4)} for n, s in guess.top]
    familiar = None if top[0]["score"] is None else guess.familiar
    return json.dumps({"path": guess.path, **top[0], "familiar": familiar, "top": top})


@app.command(rich_help_panel=ONE_RUN)
def evaluate(
    folder: options.FinishedRun,
    data: options.Data,
    label_column: options.LabelColumn = None,
    skip_unreadable: options.SkipUnreadable = False,
    allow_near_copies: options.AllowNearCopies = False,
    method: options.MethodFile = None,
    backbone: options.BackboneFile = None,
    device: options.Device = "auto",
) -> None:
    """Score a finished run on labelled images, without those that it trained on."""
    from cilrepro.api import load_run

    table = load_run(folder).evaluate(
        data,
        label_column=label_column,
        skip_unreadable=skip_unreadable,
        allow_near_copies=allow_near_copies,
        method=method,
        backbone=backbone,
        device=device,
    )
    correct, total, trained, unknown = table[["correct", "total", "trained", "unknown"]].sum()
    print(table.to_string(index=False, float_format="%.2f", na_rep="-"))
    print(f"\nAccuracy: {100 * correct / total:.2f}%, from {counted(total, 'image')}.")
    print(f"Left out: {trained:,} that the run trained on, and {unknown:,} of unknown classes.")


@app.command(rich_help_panel=ONE_RUN)
def export(
    folder: options.FinishedRun,
    out: Annotated[Path, Option(metavar="FILE.onnx", help="The file to write.")],
    method: options.MethodFile = None,
    backbone: options.BackboneFile = None,
) -> None:
    """Write the model, its score and its class names as one ONNX file."""
    from cilrepro.api import load_run

    load_run(folder).export(out, method=method, backbone=backbone)
    print(f"Wrote {out}. In ONNX Runtime, it answers as `predict` does.")
