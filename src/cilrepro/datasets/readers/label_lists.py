"""Reads a folder by its class folders or by its label tables, and refuses it if they disagree."""

import re
import shlex
from pathlib import Path

from cilrepro.datasets.file_set import FileSet
from cilrepro.datasets.image_files import image_suffixes
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers.folder_tree import Tree
from cilrepro.datasets.readers.folders import list_folders
from cilrepro.datasets.readers.manifest import list_manifest
from cilrepro.datasets.readers.masks import MASK
from cilrepro.datasets.readers.split_names import HELD_OUT, split_of, split_tables
from cilrepro.datasets.readers.tables import Table, read_table
from cilrepro.datasets.summary import quote_few
from cilrepro.errors import UserError

_SPLIT_LIST = (
    "seems to give a split: give --data a manifest with the columns path, label and split."
)


def list_with_tables(
    tree: Tree, files: list[Path], options: ReadOptions, with_test: bool
) -> FileSet:
    """`files` are those of the folder that may be tables."""
    tables = _label_tables(files)
    split_lists = [f"{tree.relative(file)} {_SPLIT_LIST}" for file in files if _lists_a_split(file)]
    try:
        options.refuse_column(tree.path)
        images = list_folders(tree, options, with_test)
    except UserError as error:
        asked = options.label_column is not None or not _has_class_folders(tree)
        if len(manifests := _manifests(tables)) == 1 and asked:
            return list_manifest(manifests[0], options)
        advice = [_advice(each, options) for each in manifests] or split_lists
        raise UserError("\n".join([str(error), *advice])) from None
    manifests = _manifests([table for table in tables if _disagrees(table, images)])
    advice = [_advice(each, options) for each in manifests]
    if advice := advice or (split_lists if images.unsplit else []):
        instead = (
            f"To take the folders {quote_few(images.classes)} as they are, move such lists out"
        )
        raise UserError("\n".join([*advice, f"{instead} of {tree.path}."]))
    return images


def _has_class_folders(tree: Tree) -> bool:
    """Whether two folders hold images, apart from those named for a split or for masks."""
    holding = {
        file.parent for file in tree.root.all_files() if file.suffix.lower() in image_suffixes()
    }
    names = {folder.name.lower() for folder in holding - {tree.path}}
    return sum(not (split_of(name, loose=True) or re.fullmatch(MASK, name)) for name in names) > 1


def _manifests(tables: list[Table]) -> list[Path]:
    return list(dict.fromkeys(next(iter(split_tables(table.file))) for table in tables))


def _lists_a_split(file: Path) -> bool:
    held = split_of(file.stem, loose=True) in HELD_OUT or file.stem == "train_test_split"
    return held and file.suffix.lower() == ".txt"


def _label_tables(files: list[Path]) -> list[Table]:
    """A competition's sample submission names images too, but its labels are placeholders."""
    tables = []
    for file in files:
        listing = split_of(file.stem, loose=True) or "label" in file.stem.lower()
        if "submission" not in file.stem.lower() and (listing or file.suffix.lower() != ".txt"):
            table = read_table(file)
            if table and (table.split or any(table.cells[table.likely_labels].nunique() > 1)):
                tables.append(table)
    return tables


def _advice(manifest: Path, options: ReadOptions) -> str:
    """The flag that reads a manifest, or else what keeps it from being read."""
    try:
        classes = quote_few(list_manifest(manifest, options).classes)
    except UserError as error:
        return f"{manifest.name} names the images too. {error}"
    return f"For the classes {classes} of {manifest.name}, use --data {shlex.quote(str(manifest))}"


def _disagrees(table: Table, images: FileSet) -> bool:
    """Whether a table gives other classes than the folders do, or holds a training image out."""
    labels = {entry.file: entry.label for entry in images.train + images.test}
    named = table.images[table.images.str.len() == 1].map(lambda found: found[0])
    rows = table.cells.loc[named.index[named.isin(labels)]]
    splits = (
        rows[table.split] if table.split else [split_tables(table.file)[table.file]] * len(rows)
    )
    held, training = HELD_OUT if images.unsplit else ("test",), {e.file for e in images.train}
    if any(
        split_of(s) in held and f in training
        for s, f in zip(splits, named[rows.index], strict=True)
    ):
        return True

    def same_classes(column: str) -> bool:
        pairs = set(zip(named[rows.index].map(labels), rows[column], strict=True))
        if not pairs:  # its images are ambiguous, or in a split that was not read
            return len(named) > 0 or set(table.cells[column]) <= set(images.classes)
        return len(pairs) == len(dict(pairs)) == len({value for _, value in pairs})

    return bool(table.likely_labels) and not any(map(same_classes, table.likely_labels))
