"""The options that commands share, and the parsing of KEY=VALUE."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cilrepro.errors import UserError
from cilrepro.files import read_yaml

# The panels of --help.
ONE_RUN, PROJECT = "Train and use a model", "Reproduce and compare, in a project"
MAINTAINERS = "For maintainers"

MethodName = Annotated[str, Argument(help="A method's name, or the path of a .py file.")]
Data = Annotated[
    str, Option(help="A data set's name, or the path of its folder, archive or manifest.")
]
LabelColumn = Annotated[
    str | None,
    Option(
        metavar="NAME", help="The column of a manifest or of Parquet shards that holds the class."
    ),
]
SkipUnreadable = Annotated[
    bool,
    Option("--skip-unreadable", help="Go on past images that cannot be decoded, and list them."),
]
AllowNearCopies = Annotated[
    bool,
    Option("--allow-near-copies", help="Let near copies of one image be both trained and tested."),
]
CropWide = Annotated[
    bool, Option("--crop-wide", help="Keep only the centre of a wide image, and not all of it.")
]
ImageSize = Annotated[
    int | None, Option(help="The side to which your own images are scaled, in pixels.")
]
FinishedRun = Annotated[Path, Argument(metavar="RUN", help="A finished run's folder.")]
MethodFile = Annotated[
    str | None, Option(help="The method's file, for a run that someone else's file made.")
]
BackboneFile = Annotated[
    Path | None, Option(help="The backbone's file, for a run that someone else's file made.")
]
Flip = Annotated[bool, Option(help="Whether training may flip an image left to right.")]
Profile = Annotated[str, Option(help="quick, laptop, slim or paper.")]
ProfileName = Annotated[
    str | None, Option(help="quick, laptop, slim or paper. Default: params.yaml's.")
]
Tasks = Annotated[int | None, Option(help="Default: 10, or fewer to give each two classes.")]
Set = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="See `cilrepro list METHOD`.")
]
Jobs = Annotated[int | None, Option(min=1, help="Runs at a time. Default: fill the machine.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Capture = Annotated[
    bool, Option(help="On a GPU, replay steps as CUDA graphs, once they agree with eager steps.")
]
Compile = Annotated[bool, Option(help="Fuse the backbone's kernels. Pays on a GPU, in long runs.")]

# These need no brackets, which a shell may expand.
_LISTS = ("task_sizes", "milestones", "input_mean", "input_std")


def parse_settings(words: list[str] | None, tasks: int | None = None) -> dict[str, Any]:
    from_flag = [] if tasks is None else [f"tasks={tasks}"]
    texts = pairs(from_flag + (words or []), "--set", "epochs=5")
    return {key: _value(key, text) for key, text in texts.items()}


def parse_grid(words: list[str]) -> dict[str, list[Any]]:
    texts = pairs(words, "--grid", "lr=0.01,0.03")
    grid = {key: read_yaml(f"[{text}]") for key, text in texts.items()}
    for key, values in grid.items():  # lr=[0.01, 0.03]
        if key not in (*_LISTS, "class_order") and len(values) == 1 and isinstance(values[0], list):
            grid[key] = values[0]
    return grid


def pairs(words: list[str], flag: str, example: str) -> dict[str, str]:
    parsed: dict[str, str] = {}
    for pair in words:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (equals and value):
            raise UserError(f"{flag} takes KEY=VALUE, as in {flag} {example}. Got '{pair}'.")
        if key in parsed:
            raise UserError(f"{key} is given twice. Give it once.")
        parsed[key] = value
    return parsed


def _value(key: str, text: str) -> Any:
    """Parses a value as YAML. Class names and paths stay text: a class may be called 007."""
    if text == "null":
        return None
    if key in ("auxiliary", "backbone"):
        return text
    if key == "class_order" and text.startswith("[") and text.endswith("]"):
        return read_yaml(text, as_text=True)
    if key == "class_order" and not text.lstrip("-").isdecimal():
        return [name.strip() for name in text.split(",")]
    return read_yaml(f"[{text}]" if key in _LISTS and not text.startswith("[") else text)
