import io
import json
import tracemalloc

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from cilrepro.datasets import decoding, file_set, storing
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError

LABELS = [1, 0] * 5


@pytest.fixture
def root(tmp_path):
    return tmp_path / "set"


def cells(green=0, count=10, size=(30, 20), encoding="png"):
    """Red is the label in `LABELS`, green tells the shard, and blue the row."""

    def cell(row):
        image = Image.new("RGB", size, (1 - row % 2, green, row % 256))
        image.save(buffer := io.BytesIO(), encoding)
        return {"bytes": buffer.getvalue(), "path": None}

    return [cell(row) for row in range(count)]


def write(file, columns, **names):
    features = {column: {"_type": "ClassLabel", "names": each} for column, each in names.items()}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})} if names else None
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns, metadata=metadata), file, row_group_size=4000)


def channel(catalogue, prepared, split, number):
    return getattr(prepared.load(catalogue.images), split).images[:][:, 0, 0, number].tolist()


@pytest.mark.parametrize(
    ("columns", "names", "classes"),
    [
        ({"labels": LABELS, "id": range(10)}, {"labels": ["z", "a"]}, ["z", "a"]),
        (
            {"coarse_label": [0] * 10, "fine_label": LABELS},
            {"coarse_label": ["x"], "fine_label": ["a", "b"]},
            ["a", "b"],
        ),
        ({"domain": [0] * 10, "label": ["b", "a"] * 5}, {"domain": ["art", "photo"]}, ["a", "b"]),
        ({"label": LABELS}, {"label": ["crane", "crane"]}, ["crane (0)", "crane (1)"]),
        ({"label": [10, 2] * 5, "id": range(10)}, {}, ["2", "10"]),
        ({"breed": ["b", "a"] * 5}, {}, ["a", "b"]),
        (
            {"name": ["x"] * 10, "Class": pa.array(["b", "a"] * 5).dictionary_encode()},
            {},
            ["a", "b"],
        ),
    ],
)
def test_the_label_column_is_found(catalogue, root, columns, names, classes):
    write(root / "all.parquet", columns | {"photo": cells()}, **names)
    prepared = catalogue.prepare(str(root))
    assert (prepared.classes, prepared.train_counts, prepared.size) == (classes, [4, 4], 20)
    assert channel(catalogue, prepared, "train", 0) == [0] * 4 + [1] * 4


@pytest.mark.parametrize(
    "shards",
    [
        "train.parquet test.parquet validation.parquet",
        "data/train-00000-of-00001-9f.parquet data/valid-00000-of-00001-3a.parquet",
        "default/train/0000.parquet default/validation/0000.parquet",
        "default/partial-train/0000.parquet default/partial-test/0000.parquet",
        "pets-train.parquet pets-test.parquet extra-0.parquet",
        "train-0.parquet test-0.parquet test_hard-0.parquet",
    ],
)
def test_the_splits_are_found(catalogue, root, shards):
    for green, name in enumerate(shards.split()):
        write(root / name, {"image": [cell["bytes"] for cell in cells(green)], "label": LABELS})
    (root / "README.md").write_text("A card")
    Image.new("RGB", (9, 9)).save(root / "logo.png")
    prepared = catalogue.prepare(str(root), 17)
    assert [channel(catalogue, prepared, s, 1) for s in ("train", "test")] == [[0] * 10, [1] * 10]
    assert prepared.size == 17
    assert ("Skipped 1 shard" in prepared.summary[-1]) == (len(shards.split()) == 3)


@pytest.mark.parametrize("labels", [{"label": [-1] * 10}, {}, {"id": range(10), "x": range(10)}])
def test_a_test_split_without_labels_is_passed_over(catalogue, root, labels):
    write(root / "train.parquet", {"image": cells(), "label": LABELS})
    write(root / "test.parquet", {"image": cells(1)} | labels)
    assert channel(catalogue, catalogue.prepare(str(root)), "test", 1) == [0, 0]
    write(root / "validation.parquet", {"image": cells(2), "label": LABELS})
    assert channel(catalogue, catalogue.prepare(str(root)), "test", 1) == [2] * 10


def test_rows_without_a_label_and_classes_without_a_row_are_reported(catalogue, root):
    columns = {"image": cells(count=12), "label": [2, 0] * 5 + [-1, None]}
    write(root / "train.parquet", columns, label=["a", "b", "c"])
    prepared = catalogue.prepare(str(root))
    assert (prepared.classes, channel(catalogue, prepared, "test", 0)) == (["a", "c"], [0, 1])
    assert prepared.summary[3:] == [
        "Images are in the column 'image', and labels in 'label'.",
        "Skipped 1 class (named, but with no image): 'b'.",
        "Skipped 2 rows (no label).",
    ]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": LABELS, "b": LABELS}, "may hold the class: a, b.\n.* --label-column"),
        ({"label": [[0, 1]] * 10}, "a single class for each"),
        ({"label": [-1] * 10}, "has no labelled training image"),
        ({"label": [0, 1, 2] + [0] * 7}, "row 3: the label 2 names no class"),
        (
            {"label": LABELS, "image": [{"bytes": None, "path": "a.png"}] * 10},
            "row .* holds no image. Save the set with its images embedded",
        ),
    ],
)
def test_unusable_columns_are_named(catalogue, root, columns, message):
    write(root / "train.parquet", {"image": cells()} | columns, label=["a", "b"])
    with pytest.raises(UserError, match=message):
        catalogue.prepare(str(root))


@pytest.mark.parametrize("other", ["source", "label"])
def test_one_of_several_likely_columns_must_be_chosen(catalogue, root, other):
    for green, split in enumerate(("train", "test")):
        columns = {"image": cells(green), other: [0] * 10, "species": LABELS}
        write(root / f"{split}.parquet", columns, source=["museum", "field"], species=["a", "b"])
    with pytest.raises(UserError, match=f"{other},.* species.\nChoose one with --label-column"):
        catalogue.prepare(str(root))
    prepared = catalogue.prepare(str(root), None, ReadOptions("species"))
    assert prepared.classes == ["a", "b"]
    assert channel(catalogue, prepared, "test", 0) == [0] * 5 + [1] * 5
    with pytest.raises(UserError, match="Did you mean 'species'"):
        catalogue.prepare(str(root), None, ReadOptions("specie"))
    assert catalogue.unlabelled(str(root)).train_images == 10


@pytest.mark.parametrize(
    ("shards", "message"),
    [
        ("test-00000-of-00001", "has test shards, but no train shards"),
        ("train_a train_b test", "train split in several parts or versions: 'train_a', 'train_b'"),
        ("train test_easy test_hard", "test split in several parts or versions"),
    ],
)
def test_a_split_that_is_missing_or_in_parts_is_refused(catalogue, root, shards, message):
    for name in shards.split():
        write(root / f"{name}.parquet", {"image": cells(), "label": LABELS})
    with pytest.raises(UserError, match=message):
        catalogue.prepare(str(root))


def test_several_sets_and_too_many_rows_are_refused(catalogue, root, monkeypatch):
    for name in ("full", "cropped"):
        write(root / name / "train/0000.parquet", {"image": cells(), "label": LABELS})
    with pytest.raises(UserError, match=r"holds several sets\. Name one, such as .*full\."):
        catalogue.prepare(str(root))
    monkeypatch.setattr(file_set, "MAX_IMAGES", 9)
    with pytest.raises(UserError, match="more than 9 images"):
        catalogue.prepare(str(root / "full"))


def test_a_table_beside_class_folders_is_no_shard(catalogue, root):
    for name in ("a/1.bmp", "a/2.bmp", "b/1.bmp", "b/2.bmp"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (30, 30), (ord(name[0]), int(name[2]), 0)).save(root / name)
    write(root / "metadata.parquet", {"file_name": ["a/1.bmp"]})
    assert catalogue.prepare(str(root)).classes == ["a", "b"]


def test_a_large_set_goes_to_disk_sorted_by_class_in_bounded_memory(catalogue, root, monkeypatch):
    monkeypatch.setattr(storing, "MAX_RESIDENT_BYTES", 10**6)
    monkeypatch.setattr(decoding, "THREADS", 2)
    for green, (split, count) in enumerate({"train": 250, "test": 4}.items()):
        images = cells(green, count, (160, 160), "bmp")  # 19 MB, encoded and decoded
        write(root / f"{split}.parquet", {"image": images, "label": [1, 0] * (count // 2)})
    tracemalloc.start()
    try:
        prepared = catalogue.prepare(str(root), 160)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
    train = prepared.load(catalogue.images).train
    assert (prepared.mapped, prepared.train_counts) == (True, [125, 125])
    assert np.array_equal(train.labels, channel(catalogue, prepared, "train", 0))
    assert channel(catalogue, prepared, "train", 2) == [*range(1, 250, 2), *range(0, 250, 2)]
