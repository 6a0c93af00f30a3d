"""Reads a folder by its class folders or by its label tables, and refuses it if they disagree."""

import shlex
from pathlib import Path

from cilrepro.datasets.file_set import FileSet
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers.folder_tree import Tree
from cilrepro.datasets.readers.folders import list_folders
from cilrepro.datasets.readers.manifest import list_manifest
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
        images = list_folders(tree, with_test, fewest=options.fewest_classes)
    except UserError as error:
        if len(manifests := _manifests(tables)) == 1:
            return list_manifest(manifests[0], options)
        advice = [f"{tree.relative(m)} labels the images: {_use(m, options)}" for m in manifests]
        raise UserError("\n".join([*(advice or split_lists), str(error)])) from None
    manifests = _manifests([table for table in tables if _disagrees(table, images)])
    advice = [f"{tree.relative(m)} labels the images: {_use(m, options)}" for m in manifests]
    if advice := advice or (split_lists if images.unsplit else []):
        instead = (
            f"To take the folders {quote_few(images.classes)} as they are, move such lists out"
        )
        raise UserError("\n".join([*advice, f"{instead} of {tree.path}."]))
    return images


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


def _use(manifest: Path, options: ReadOptions) -> str:
    """The flags that read a manifest, or else what keeps it from being read."""
    try:
        list_manifest(manifest, options)
    except UserError as error:
        return str(error)
    return f"use --data {shlex.quote(str(manifest))}"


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
