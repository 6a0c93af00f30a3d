"""Parquet shards as the Hugging Face hub lays out an image-classification set."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from cilrepro.datasets.class_names import check_spellings, class_name
from cilrepro.datasets.file_set import SPLIT_HERE, Entry, FileSet, check_count, check_same_classes
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers.folder_tree import Tree
from cilrepro.datasets.readers.parquet_shards import check_whole, shards_by_split
from cilrepro.datasets.readers.split_names import HELD_OUT
from cilrepro.datasets.summary import as_text, columns_note, natural, skipped
from cilrepro.errors import UserError, counted

_IMAGE_COLUMNS = ("image", "img")
_LABEL_COLUMNS = ("label", "labels", "fine_label")  # one of these is the class, beside any other
_LIKELY_COLUMNS = ("class", "class_name", "category", "target")


@dataclass(frozen=True)
class _Columns:
    image: str
    label: str
    names: list[str]  # of the classes, where the metadata has them
    declared: list[str]  # the ClassLabel columns


def list_parquet(tree: Tree, files: list[Path], options: ReadOptions, with_test: bool) -> FileSet:
    """Reads the labels, and no image. Labels are matched across shards by class name."""
    splits = shards_by_split(tree.path, files)
    columns = _columns(splits["train"][0], options)
    chosen = ReadOptions(columns.label)  # for every other shard
    held = next((s for s in HELD_OUT if _labelled(splits.get(s, []), chosen)), None)
    read = {split: splits[split] for split in ("train", held if with_test else None) if split}
    for split, shards in read.items():
        check_whole(shards, split)
    shards = [shard for each in read.values() for shard in each]
    check_count(sum(map(_count, shards)), tree.path, "images")
    labels = {shard: _labels(shard, chosen) for shard in shards}
    for shard in shards:
        if differing := set(_columns(shard, chosen).names) ^ set(columns.names):
            raise UserError(
                f"{shard} and {shards[0]} disagree on the class '{min(differing)}'. "
                "Fetch all shards from one version of the set."
            )
    found = {s: {n for shard in read[s] for n in labels[shard] if n is not None} for s in read}
    if not found["train"]:
        raise UserError(f"{tree.path} has no labelled training image. Name a set that has labels.")
    if held in read:
        check_same_classes(tree.path, found["train"], found[held], f"the {held} shards")
    in_order = columns.names or sorted(found["train"], key=natural)
    classes = [name for name in in_order if name in found["train"]]
    if len(classes) == 1 and set(columns.declared) - {columns.label}:  # it may be a placeholder
        possible = list(dict.fromkeys([columns.label, *columns.declared]))
        options.choose_column(shards[0], possible, possible)
    check_spellings([] if columns.names or options.auxiliary else classes)
    index = {name: label for label, name in enumerate(classes)}

    def entries(split: str | None) -> list[Entry]:
        rows = ((s, row, n) for s in read.get(split or "", []) for row, n in enumerate(labels[s]))
        prefix = "row" if split == "train" else f"{split} row"
        return [
            Entry(index[name], f"{prefix} {number}", shard, row)
            for number, (shard, row, name) in enumerate(rows, 1)
            if name is not None
        ]

    unused = set(files) - {*splits["train"], *splits.get(held or "", [])}
    unlabelled = sum(each.count(None) for each in labels.values())
    notes = [
        f"The test split is the {held} shards." if held else SPLIT_HERE,
        columns_note("Images", columns.image, columns.label),
        *skipped(set(columns.names) - set(classes), "class", "named, but with no image"),
        *([f"Skipped {counted(unlabelled, 'row')} (no label)."] if unlabelled else []),
        *skipped([tree.relative(s) for s in unused], "shard", "another split, or no labels"),
    ]
    return FileSet(classes, entries("train"), entries(held), notes, partial(_fetch, chosen))


@contextmanager
def _opened(shard: Path) -> Iterator[pq.ParquetFile]:
    """Reads through a small buffer, since one row group may hold a whole set."""
    try:
        with shard.open("rb") as file:
            yield pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        problem = str(error).partition("\n")[0]
        raise UserError(
            f"{shard} is not a whole Parquet file ({problem}). Fetch it again."
        ) from None


def _count(shard: Path) -> int:
    with _opened(shard) as file:
        return file.metadata.num_rows


def _columns(shard: Path, options: ReadOptions) -> _Columns:
    with _opened(shard) as file:
        schema = file.schema_arrow
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        names = {c: f["names"] for c, f in features.items() if isinstance(f, dict) and "names" in f}
    except (LookupError, TypeError, ValueError, AttributeError):
        names = {}
    images = [column.name for column in schema if _holds_files(column.type)]
    scalars = [column.name for column in schema if _holds_labels(column.type)]
    if not images or not scalars:
        raise UserError(
            f"{shard} is not in the Hugging Face layout for image classification. Its columns are "
            f"{', '.join(schema.names)}.\nIt needs one that holds the images' bytes, and one with "
            "a single class for each."
        )
    likely = [name for name in scalars if name.lower() in _LABEL_COLUMNS] or [
        name
        for name in scalars
        if name in names or name.lower() in _LIKELY_COLUMNS or "label" in name.lower()
    ]
    image = next((name for name in images if name in _IMAGE_COLUMNS), images[0])
    label = options.choose_column(shard, scalars, likely or scalars)
    return _Columns(image, label, _distinct(names.get(label) or []), list(names))


def _holds_files(kind: pa.DataType) -> bool:
    if pa.types.is_struct(kind):
        return kind.get_field_index("bytes") >= 0
    return kind in (pa.binary(), pa.large_binary(), pa.binary_view())


def _holds_labels(kind: pa.DataType) -> bool:
    others = (pa.string(), pa.large_string(), pa.string_view(), pa.bool_())
    return pa.types.is_integer(kind) or pa.types.is_dictionary(kind) or kind in others


def _distinct(names: list[object]) -> list[str]:
    """Two classes may share a name, as ImageNet's two cranes do. Each then gets its number."""
    texts = [as_text(str(name)) for name in names]
    counts = Counter(texts)
    return [text if counts[text] == 1 else f"{text} ({n})" for n, text in enumerate(texts)]


def _labels(shard: Path, chosen: ReadOptions) -> list[str | None]:
    """Each row's class name, or None. The hub marks an unlabelled row as -1."""
    columns = _columns(shard, chosen)
    with _opened(shard) as file:
        values = file.read([columns.label]).column(0).to_pylist()
    names: dict[object, str | None] = dict.fromkeys([None, -1, ""])
    for value in dict.fromkeys(values):
        if value in names:
            continue
        if not columns.names:
            names[value] = class_name(as_text(str(value)))
        elif value in range(len(columns.names)):
            names[value] = columns.names[value]
        elif (text := as_text(str(value))) in columns.names:
            names[value] = text
        else:
            raise UserError(
                f"{shard}, row {values.index(value) + 1}: the label {value} names no class. "
                f"Labels must run from 0 to {len(columns.names) - 1}."
            )
    return [names[value] for value in values]


def _labelled(shards: list[Path], chosen: ReadOptions) -> bool:
    """Whether any shard has a label. A damaged one counts, so that reading its split reports it."""
    for shard in shards:
        try:
            with _opened(shard) as file:
                schema = file.schema_arrow
            if chosen.label_column not in schema.names and any(map(_holds_files, schema.types)):
                continue
            if any(name is not None for name in _labels(shard, chosen)):
                return True
        except UserError:
            return True
    return False


def _fetch(chosen: ReadOptions, entries: list[Entry]) -> Iterator[Path | bytes]:
    """Yields each entry's encoded image, with only a few rows in memory at a time."""
    for shard, group in groupby(entries, lambda entry: entry.file):
        wanted, column = {entry.row for entry in group}, _columns(shard, chosen).image
        with _opened(shard) as file:
            batches = file.iter_batches(32, columns=[column], use_threads=False)
            for row, cell in enumerate(c for batch in batches for c in batch.column(0).to_pylist()):
                if row not in wanted:
                    continue
                if not (content := cell["bytes"] if isinstance(cell, dict) else cell):
                    raise UserError(
                        f"{shard}, row {row + 1} holds no image. Save the set with its images "
                        "embedded, not as paths, or name the folder of the image files."
                    )
                yield content
