"""What `cilrepro list` prints: an overview, or one method with its settings."""

import inspect
import json
from collections.abc import Mapping, Sequence
from typing import Literal, get_args, get_origin

from rich.console import Console
from rich.table import Table

from cilrepro.config.layers import COMMON, OPTIONAL
from cilrepro.core import Method, Request
from cilrepro.core.loading import load_method
from cilrepro.datasets.named import NAMED, NamedDataset
from cilrepro.errors import counted
from cilrepro.method_files import about, built_in
from cilrepro.models.backbones import BACKBONES
from cilrepro.settings import FrozenModel

Rows = Sequence[tuple[str, ...]]


def print_overview() -> None:
    methods = [(name, about(name)) for name in built_in()]
    _section("Methods. `cilrepro list METHOD` shows one with its settings.", methods)
    _section(
        "Data sets. --data also takes a folder of images or shards, a manifest or an archive.",
        [(name, n.title, counted(n.classes, "class"), _origin(n)) for name, n in NAMED.items()],
    )
    sizes = {
        name: sum(p.numel() for p in build().parameters()) for name, build in BACKBONES.items()
    }
    others = [
        ("timm:NAME", "Any pretrained timm model, from the Hugging Face Hub"),
        ("./FOLDER", "A timm model's config.json and model.safetensors"),
        ("FILE.py", "Your own: its build(pretrained) returns a module from images to features"),
    ]
    _section("Backbones", [(name, f"{size:,} parameters") for name, size in sizes.items()] + others)


def print_method(name: str) -> None:
    """`name` is a built-in method, or the path of a user's file."""
    kind = load_method(name)
    recipe = {"classifier": kind.default_classifier, **kind.Settings.recipe(Request())}
    rows = {key: row for key, *row in _settings(kind.Settings, recipe)}
    frozen = kind.trains_no_network(kind.Settings.pick(recipe))
    training = ["backbone"] if frozen else Method.Settings.names()
    groups = [*COMMON, *(group for group in OPTIONAL if group.free_beside(kind.Settings))]
    print(f"{name}: {inspect.getdoc(inspect.getmodule(kind)) or ''}")
    _section(
        "Its settings for --set, as published for 32 pixels. A profile scales them.",
        [(key, *rows[key]) for key in rows if key not in Method.Settings.names()]
        + [(key, *rows[key]) for key in training],
    )
    _section("Settings of every method", [row for g in groups for row in _settings(g, recipe)])


def _section(title: str, rows: Rows) -> None:
    console, table = Console(markup=False, highlight=False), Table(box=None, show_header=False)
    table.add_column(no_wrap=True)
    for row in rows:
        table.add_row(*row)
    console.print(f"\n{title}", style="bold")
    console.print(table)


def _origin(named: NamedDataset) -> str:
    return "embedded" if named.embedded else "downloaded" if named.download else "your own copy"


def _settings(group: type[FrozenModel], recipe: Mapping[str, object]) -> Rows:
    rows = []
    for key, field in zip(group.names(), group.model_fields.values(), strict=True):
        options = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        choices = f" One of: {', '.join(map(str, options))}." if options else ""
        default = recipe.get(key, field.get_default(call_default_factory=True))
        text = json.dumps(default, default=str).strip('"')
        rows.append((key, text, (field.description or "") + choices))
    return rows
