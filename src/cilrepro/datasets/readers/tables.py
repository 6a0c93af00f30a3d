"""Reads a label table. It is one if the values of some column name image files."""

import io
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from cilrepro.datasets.image_files import image_suffixes
from cilrepro.datasets.readers.folder_tree import Tree
from cilrepro.datasets.readers.masks import MASK, masks_among
from cilrepro.datasets.readers.split_names import split_of
from cilrepro.errors import UserError


@dataclass(frozen=True)
class Table:
    file: Path
    cells: pd.DataFrame  # text, by line number
    path: str  # the column that names the images
    images: pd.Series  # by line number: all the files that its cell may mean

    @property
    def split(self) -> str | None:
        return next((name for name in self.cells if name.lower() == "split"), None)

    @property
    def likely_labels(self) -> list[str]:
        others = [name for name in self.cells if name not in (self.path, self.split)]
        repeating = [name for name in others if not self.cells[name].is_unique]
        return [name for name in others if name.lower() == "label"] or repeating or others


def read_table(file: Path) -> Table | None:
    """None if no column names images: by their paths, or else by the ends of those."""
    content = file.read_bytes()
    text = io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content), "replace").read()
    grids = [g.fillna("").map(str.strip) for g in _grids(file, f"\n{text}") if g.shape[1] > 1]
    for finder in (_Finder(file, search) for search in (False, True) if grids):
        for grid in grids:
            if columns := finder.columns(grid):
                if "\ufffd" in text:
                    raise UserError(f"{file} is not UTF-8 text. Save it as 'CSV UTF-8'.")
                return _table(file, grid, {c: grid[c].map(finder.find) for c in columns})
    return None


class _Finder:
    """Finds the images that a cell names. With `search`, it lists the table's folder for that."""

    def __init__(self, table: Path, search: bool) -> None:
        self._table, self._ends, self._paths = table, defaultdict(list), {}
        for root in (table.parent, table.parent.parent) if search else ():  # as from labels/a.csv
            files = [f for f in Tree(root).root.all_files() if _is_image(f.name)]
            for file in sorted(set(files) - masks_among(files)):
                parts = normalize("NFC", file.relative_to(root).as_posix()).split("/")
                self._paths["/".join(parts)] = [file]
                for end in _ends(parts):
                    self._ends[end].append(file)
                    self._ends[end.removesuffix(file.suffix)].append(file)
            if files:
                break
        self._split, folders = (
            split_of(table.stem, loose=True),
            {f.parent for (f,) in self._paths.values()},
        )
        self._splits = {split_of(folder.name, loose=True) for folder in folders}

    def find(self, cell: str) -> list[Path]:
        if os.path.isfile(path := self._table.parent / cell.replace("\\", "/")):  # noqa: PTH113
            return [Path(os.path.normpath(path))]
        parts = normalize("NFC", cell).replace("\\", "/").removeprefix("./").split("/")
        longer = (self._paths[end] for end in _ends(parts) if end in self._paths)
        found = self._ends.get("/".join(parts)) or next(longer, [])
        own = self._split if self._split in self._splits else None  # test.csv means those in test/
        return [f for f in found if not own or split_of(f.parent.name, loose=True) in (own, None)]

    def columns(self, grid: pd.DataFrame) -> list[int]:
        """Those that name an image in half of the rows, or half of the images. A suffix wins."""
        rows = grid if self._paths else grid[:: len(grid) // 200 + 1]
        counts = {
            column: sum(
                len(found) == 1 or (bool(found) and _is_image(cell))
                for cell in rows[column].unique()
                for found in [self.find(cell)]
            )
            for column in rows
        }
        filled = (rows != "").any(axis="columns").sum() - 1
        least = max(1, min(filled, len(self._paths) or filled) / 2, 0.8 * max(counts.values()))
        enough = [column for column in counts if counts[column] >= least]
        return [column for column in enough if rows[column].map(_is_image).any()] or enough


def _ends(parts: list[str]) -> list[str]:
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _is_image(name: str) -> bool:
    return Path(name).suffix.lower() in image_suffixes()


def _grids(file: Path, text: str) -> Iterator[pd.DataFrame]:
    """The file's cells by line number, under each separator that it may have."""
    if file.suffix.lower() == ".jsonl":
        try:
            rows = pd.read_json(io.StringIO(text), lines=True, dtype=False)
        except (ValueError, TypeError) as error:
            raise UserError(f"{file} cannot be read as a table: {error}.") from None
        yield pd.DataFrame([rows.columns, *rows.convert_dtypes().astype("string").to_numpy()])
        return
    lines, as_text = pd.Series(text.split("\n")), {"dtype": str, "na_filter": False}
    for separator in filter(text.__contains__, ",;\t|"):
        names = range(1 + lines.str.count(re.escape(separator)).max())
        layout = {"sep": separator, "skipinitialspace": True, "skip_blank_lines": False}
        with suppress(pd.errors.ParserError):
            yield pd.read_csv(io.StringIO(text), names=names, **layout, **as_text)
    yield lines.str.rsplit(n=1, expand=True)  # FACIL's: a path, a space and a label


def _table(file: Path, grid: pd.DataFrame, found: dict[int, pd.Series]) -> Table:
    """The header is the last line above the images that is unlike a row. There may be none."""
    grid, (path, images) = grid[(grid != "").any(axis="columns")], next(iter(found.items()))
    header = pd.Series([f"column {n + 1}" if grid.shape[1] > 2 else "label" for n in grid])
    for line, row in grid.loc[: images.astype(bool).idxmax() - 1][::-1].iterrows():
        below = grid.loc[line + 1 :]
        if not _is_image(row[path]) and not ((below == row) & (row != "")).any(axis=None):
            header, grid = row.copy(), below
            break
    rivals = [c for c in found if not re.search(rf"(\b|_){MASK}(\b|_)", header[c].lower())]
    path, *others = (
        [c for c in rivals if header[c].lower() == "path"]
        or [c for c in rivals if header[c]]
        or rivals
        or [path]
    )
    if any(not found[other].equals(found[path]) for other in others):
        raise UserError(f"Several columns of {file} name images. Call the right one 'path'.")
    header[path] = header[path] if header[path] not in ("", "label") else "path"
    named = header[header != ""]
    if named.str.lower().duplicated().any():
        raise UserError(f"{file} names a column twice: {', '.join(named)}. Rename one.")
    if (beyond := (grid.loc[:, named.index[-1] + 1 :] != "").any(axis="columns")).any():
        raise UserError(
            f"{file}, line {beyond.idxmax()} has more cells than the header. "
            "Put quotes around a cell that holds the separator."
        )
    cells = grid[named.index].set_axis(list(named), axis="columns")
    return Table(file, cells, header[path], found[path][grid.index])
