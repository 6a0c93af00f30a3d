"""A manifest: tables with an image, its label and perhaps its split in each row."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cilrepro.datasets.class_names import check_spellings, class_name
from cilrepro.datasets.file_set import SPLIT_HERE, Entry, FileSet, check_count, check_same_classes
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers.split_names import HELD_OUT, split_of, split_tables
from cilrepro.datasets.readers.tables import Table, read_table
from cilrepro.datasets.summary import as_text, columns_note, natural, quote_few, skipped
from cilrepro.errors import UserError, counted


def list_manifest(file: Path, options: ReadOptions) -> FileSet:
    """Lists a manifest's images without opening them. The order of the rows does not matter."""
    files = split_tables(file)
    tables = {each: read_table(each) for each in files}
    if (main := tables[first := next(iter(files))]) is None or not main.likely_labels:
        raise UserError(
            f"{first} is not a manifest. It needs a column of labels, and one that names images by "
            f"their paths from {first.parent}, by the ends of those, or without their suffix."
        )
    column = options.choose_column(first, list(main.cells), main.likely_labels)
    used = [t for t in tables.values() if t and (t is main or any(t.cells.get(column, ())))]
    check_count(sum(len(table.cells) for table in used), file, "rows")
    rows, places = defaultdict(list), dict[Path, str]()
    for table in used:
        for place, image, label, split in _rows(table, column, files[table.file]):
            if (earlier := places.setdefault(image, place)) != place:
                raise UserError(
                    f"{place} repeats the image of {earlier}.\n"
                    "An image has one label and one split. Remove one of the lines."
                )
            name = Path(os.path.relpath(image, first.parent)).as_posix()
            rows[split if options.hold_out else "train"].append((label, as_text(name), image))
    classes = sorted({label for label, *_ in rows["train"]}, key=natural)
    if len(classes) < (1 if options.auxiliary else options.fewest_classes):
        raise UserError(
            f"{file} has training rows of {counted(len(classes), 'class')} in the column "
            f"'{column}'. A set needs two or more."
        )
    check_spellings([] if options.auxiliary else classes)
    if held := next((split for split in HELD_OUT if rows[split]), ""):
        tested = {label for label, *_ in rows[held]}
        check_same_classes(file, set(classes), tested, f"the {held} rows")
    elif options.hold_out:
        _check_no_other_split(main, column)
    index = {name: label for label, name in enumerate(classes)}
    train, test = (
        sorted(Entry(index[label], name, image) for label, name, image in rows.pop(split, []))
        for split in ("train", held)
    )
    unused = files.keys() - {table.file for table in used}
    notes = [
        f"The test split is the {held} rows." if held else SPLIT_HERE,
        columns_note("Paths", main.path, column),
        *skipped([name for each in rows.values() for _, name, _ in each], "row", "another split"),
        *skipped([as_text(each.name) for each in unused], "table", "it labels no image"),
    ]
    return FileSet(classes, train, test, notes)


def _rows(table: Table, column: str, own_split: str) -> Iterator[tuple[str, Path, str, str]]:
    """Each row's place, image, class and split."""
    for (line, row), found in zip(table.cells.to_dict("index").items(), table.images, strict=True):
        place, given = f"{table.file}, line {line}", row[table.split] if table.split else own_split
        if len(found) != 1:
            names = quote_few([os.path.relpath(each, table.file.parent) for each in found])
            raise UserError(
                f"{place}: '{row[table.path]}' {f'may be {names}' if found else 'names no file'}.\n"
                f"Give its path from {table.file.parent}, or remove the line."
            )
        if not row[column]:
            raise UserError(f"{place} has no label. Give it one, or remove the line.")
        if not (split := split_of(given)):
            raise UserError(f"{place}: the split is '{given}', not train or test.")
        label = as_text(os.fsdecode(row[column].encode()))  # equals a folder's name, in any locale
        yield place, found[0], class_name(label), split


def _check_no_other_split(table: Table, label: str) -> None:
    """Refuses to hold out a test split if another column seems to define one."""
    for name in table.cells.columns.difference([table.path, table.split or label, label]):
        splits = set(map(split_of, table.cells[name].unique()))
        if split_of(name, loose=True) or len(splits - {None}) > 1:
            raise UserError(
                f"{table.file} has no test rows, but its column '{name}' may hold the split.\n"
                "Call it 'split', with the values train and test, or remove it."
            )
