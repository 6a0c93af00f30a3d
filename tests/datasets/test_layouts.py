"""Layouts that can be taken for another, and images that cannot be read."""

import resource
import shutil

import pytest
from support.folders import colours, pets

from cilrepro.datasets import catalogue as catalogue_module
from cilrepro.datasets import identify, storing
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError

SKIP = ReadOptions(skip_unreadable=True)
PATHS = [f"{name}/{number}.png" for name in ("cat", "dog") for number in range(5)]


@pytest.fixture
def root(tmp_path):
    return tmp_path / "photos"


def table(header, row):
    return "\n".join([header, *(f"{path},{row(path)}" for path in PATHS)])


OTHER_LABELS = table("file_name,label", lambda path: int(path[4]) % 2)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"metadata.csv": OTHER_LABELS}, r"use --data \S*photos/metadata\.csv\n.*'cat', 'dog'"),
        ({"a.csv": table("path,label,folder", lambda p: f"{p[4]},{p[:3]}")}, r"--data \S*a\.csv"),
        (
            {
                "a.csv": table(
                    "path,label,split", lambda p: f"{p[:3]},{'val' if '0' in p else 'train'}"
                )
            },
            r"--data \S*a\.csv",
        ),
        ({"a.csv": OTHER_LABELS + "\ncat/0.png,a,b"}, r"a\.csv, line 12 has more cells"),
        ({"train.txt": "cat/0.png 0\ncat/1.png 1"}, r"use --data \S*photos/train\.txt"),
        (
            {"train.txt": "cat/0.png 0\ndog/0.png 1", "test.txt": "cat/1.png 0\ndog/1.png 1"},
            r"use --data \S*photos/train\.txt",
        ),
        ({"meta/train.txt": "cat/0", "meta/test.txt": "cat/1"}, "give --data a manifest"),
        ({"train_test_split.txt": "1 0"}, r"train_test_split\.txt .*give --data a manifest"),
    ],
)
def test_a_list_that_gives_other_classes_or_splits_is_not_passed_over(
    catalogue, root, files, message
):
    pets(root)
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    with pytest.raises(UserError, match=message):
        catalogue.prepare(str(root))


@pytest.mark.parametrize(
    "text",
    [table("path,label", lambda path: ord(path[0])), "epoch,loss\n1,0.5", "path,label\nx.png,a"],
)
def test_a_table_that_agrees_or_is_of_something_else_changes_nothing(catalogue, root, text):
    before = catalogue.prepare(str(pets(root)))
    (root / "table.csv").write_text(text)
    assert catalogue.prepare(str(root)).fingerprint == before.fingerprint


@pytest.mark.parametrize(
    ("folders", "message"),
    [
        ("art photo", r"'art', 'photo' hold the same folders, 'cat', 'dog'.*\n.*--data \S*art\."),
        ("train/art train/photo test/art test/photo", "'train/art', 'train/photo' hold the same"),
        ("art/train art/test photo/train photo/test", "'art/train', 'photo/train' hold the same"),
        ("train.X1 train.X2 val.X", "train split in several parts.*: 'train.X1', 'train.X2'"),
        ("train test_a test_b", "test split in several parts.*: 'test_a', 'test_b'"),
    ],
)
def test_domains_and_parts_are_refused_but_serve_as_auxiliary(catalogue, root, folders, message):
    for name in folders.split():
        pets(root / name, 2)
    with pytest.raises(UserError, match=message):
        catalogue.prepare(str(root))
    if "art" in folders:
        assert catalogue.unlabelled(str(root)).classes == ["art", "photo"]


def test_a_set_that_other_readers_misread_is_not_taken_from_the_cache(catalogue, root, monkeypatch):
    (pets(root) / "metadata.csv").write_text(OTHER_LABELS)
    with monkeypatch.context() as older:
        older.setattr(identify, "is_manifest", lambda file: False)
        older.setattr(catalogue_module, "_readers", lambda: ["other code"])
        assert catalogue.prepare(str(root)).classes == ["cat", "dog"]
    with pytest.raises(UserError, match=r"metadata\.csv"):
        catalogue.prepare(str(root))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cifar-10-batches-bin/data_batch_1.bin", "binary version. Fetch the 'python version'"),
        ("cifar-100-binary/fine_label_names.txt", "binary version. Fetch the 'python version'"),
        ("train/data-00000-of-00001.arrow", "Arrow files of `save_to_disk`.*\n.*to_parquet"),
    ],
)
def test_a_format_that_is_not_read_is_called_what_it_is(catalogue, root, name, message):
    (root / name).parent.mkdir(parents=True)
    (root / name).write_bytes(bytes(100))
    for path in (root, shutil.make_archive(root, "gztar", root))[: 2 if "cifar" in name else 1]:
        with pytest.raises(UserError, match=message):
            catalogue.prepare(str(path))


@pytest.fixture(params=[0, 10**9], ids=["mapped", "in memory"])
def either_store(request, monkeypatch):
    monkeypatch.setattr(storing, "MAX_RESIDENT_BYTES", request.param)


def test_every_skipped_image_is_listed_and_the_rest_keep_their_class(catalogue, root, either_store):
    pets(root / "train", 2)
    pets(root / "test", 1, 1)
    whole = catalogue.prepare(str(root))
    (root / "test/dog/phone.jpg").write_bytes(b"\0\0\0\x18ftypheic" + bytes(99))
    with pytest.raises(UserError, match=r"phone\.jpg is a HEIC picture.*\nConvert it"):
        catalogue.prepare(str(root))
    for number in range(12):
        (root / f"train/cat/0{number:02}.png").write_bytes(b"")
    prepared = catalogue.prepare(str(root), None, SKIP)
    assert prepared.fingerprint == whole.fingerprint
    assert colours(catalogue, prepared, "train", 0) == [10, 10, 20, 20]
    names = ", ".join(f"'cat/0{number:02}.png'" for number in range(12))
    assert prepared.summary[3:] == [
        f"Skipped 12 unreadable training images: {names}.",
        "Skipped 1 unreadable test image: 'dog/phone.jpg'.",
    ]
    with pytest.raises(UserError, match="--skip-unreadable"):
        catalogue.prepare(str(root))
    (root / "test/dog/0.png").write_bytes(b"")
    with pytest.raises(UserError, match="leaves no test image of 'dog'"):
        catalogue.prepare(str(root), None, SKIP)


def test_one_image_under_two_classes_is_reported(catalogue, root, either_store):
    pets(root / "train", 2)
    pets(root / "test", 1, 1)
    shutil.copy(root / "train/cat/0.png", root / "train/dog/copy.png")
    shutil.copy(root / "train/cat/1.png", root / "train/cat/again.png")
    assert catalogue.prepare(str(root)).summary[3:] == [
        "Under several classes: 1 image: 'cat/0.png', 'dog/copy.png'."
    ]


def test_a_disk_that_fills_is_named_and_keeps_no_part(catalogue, root, either_store):
    pets(root)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(UserError) as error:
            catalogue.prepare(str(root))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert f"no room for the images in {catalogue.images}: File too large" in str(error.value)
    assert not [file for file in catalogue.images.iterdir() if file.name != ".lock"]
    assert catalogue.prepare(str(root)).train_counts == [4, 4]
