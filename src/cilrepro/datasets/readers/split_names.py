"""Infers a split (train, test or validation) from the name of a folder or a shard."""

import re
from pathlib import Path

from cilrepro.datasets.summary import quote_few
from cilrepro.errors import UserError

_WORDS = {
    "train": "training|train",
    "test": "testing|test",
    "validation": "validation|valid|val|dev|eval",
}
HELD_OUT = ("test", "validation")  # the first of them that has labels is the test split


def split_of(name: str, loose: bool = False) -> str | None:
    """A loose match also takes the word inside a name, as in `seg_train` and `TestSet`."""
    for split, words in _WORDS.items():
        inside = rf"(.*[^a-z])?({words})(set|data|images)?([^a-z].*)?"
        if re.fullmatch(inside if loose else words, name.lower()):
            return split
    return None


def splits_among(names: list[str]) -> dict[str, str]:
    """Maps each split to one of `names`. An exact match wins over a loose one."""
    found: dict[str, str] = {}
    for loose in (False, True):
        for name in sorted(names):
            if split := split_of(name, loose):
                found.setdefault(split, name)
    return found


def check_one_part(place: Path, names: list[str], split: str) -> None:
    """Refuses several names that match a split equally well, since only one would be read."""
    parts = [name for name in names if split_of(name) == split]
    parts = parts or [name for name in names if split_of(name, loose=True) == split]
    if len(parts) > 1:
        raise UserError(
            f"{place} has its {split} split in several parts or versions: {quote_few(parts)}.\n"
            f"Merge them under the name '{split}', or give that name to the one to use. "
            "Image files can also be listed in a manifest."
        )


def split_tables(file: Path) -> dict[Path, str]:
    """The tables that are read with this one, and their splits. The training split's come first.

    Their names differ only in the split, as train.csv and test.csv, or train/a.csv and test/a.csv.
    """

    def split(path: Path) -> str:
        return split_of(path.stem, loose=True) or split_of(path.parent.name, loose=True) or ""

    def rest(path: Path) -> str:
        return re.sub("|".join(_WORDS.values()), "", f"{path.parent.name}/{path.name}".lower())

    up = split_of(file.parent.name, loose=True)
    others = file.parent.parent.glob("*/*") if up else file.parent.iterdir()
    found = {e: split(e) for e in sorted(others) if split(file) and rest(e) == rest(file)}
    training = {path: "train" for path in found if found[path] == "train"}
    return training | {path: s for path, s in found.items() if s} if training else {file: "train"}
