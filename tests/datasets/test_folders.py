import os
import shutil
import sys
import unicodedata

import numpy as np
import pytest
from PIL import Image
from support.folders import colours, fill, pets

from cilrepro.datasets import decoding, storing
from cilrepro.datasets.image_files import as_test_image
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError

linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")


@pytest.fixture
def root(tmp_path):
    return tmp_path / "photos"


def test_a_folder_is_split_within_each_class(catalogue, root):
    for red, (name, count) in enumerate({"few": 2, "many": 40, "some": 9}.items()):
        fill(root / name, count, red)
    prepared = catalogue.prepare(str(root))
    assert (prepared.name, prepared.train_counts, prepared.mapped) == ("photos", [1, 32, 7], False)
    train, test = (colours(catalogue, prepared, split) for split in ("train", "test"))
    assert len({*map(tuple, train + test)}) == 51
    assert [red for red, _, _ in test] == prepared.load(catalogue.images).test.labels.tolist()
    assert sorted(blue for red, _, blue in test if red == 1)[:6] == [2, 4, 5, 14, 16, 22]
    assert prepared.summary == [
        "Read 3 classes: 40 training and 11 test images, at 16×16 pixels.",
        "The smallest class, 'few', has 1 training image, and the largest, 'many', has 32.",
        "It has no labelled test split, so a seeded 20% of each class is one.",
    ]


def test_the_result_ignores_place_wrapper_times_listing_and_threads(
    catalogue, root, tmp_path, monkeypatch
):
    first = catalogue.prepare(str(pets(root)))
    copy = shutil.copytree(root, tmp_path / "other/unzipped/again", copy_function=shutil.copy)
    os.utime(copy / "cat/0.png", (0, 0))
    scandir = os.scandir

    class Reversed(list):
        __enter__, __exit__ = list.__reversed__, lambda *_: None

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", lambda path: Reversed(scandir(path)))
        patch.setattr(decoding, "THREADS", 1)
        assert catalogue.prepare(str(tmp_path / "other")).fingerprint == first.fingerprint


@pytest.mark.parametrize(
    ("folders", "test"),
    [
        ("train test", "test"),
        ("Train VAL", "VAL"),
        ("training valid", "valid"),
        ("train validation", "validation"),
        ("train val test", "test"),
        ("wrapper/train wrapper/test", "wrapper/test"),
        ("seg_train/seg_train seg_test/seg_test seg_pred", "seg_test/seg_test"),
    ],
)
def test_given_splits_are_kept(catalogue, root, folders, test):
    for green, name in enumerate(folders.split()):
        pets(root / name, 2, green)
    prepared = catalogue.prepare(str(root))
    assert (prepared.classes, colours(catalogue, prepared, "train", 1)) == (["cat", "dog"], [0] * 4)
    assert colours(catalogue, prepared, "test", 1) == [folders.split().index(test)] * 4
    assert ("Skipped 4 files (in no class" in prepared.summary[-1]) == (len(folders.split()) == 3)


def test_splits_may_lie_inside_each_class(catalogue, root):
    for red, name in enumerate(("cat", "dog")):
        fill(root / name / "train", 3, red)
        fill(root / name / "test", 2, red, 1)
    prepared = catalogue.prepare(str(root))
    assert (prepared.train_counts, colours(catalogue, prepared, "test", 1)) == ([3, 3], [1] * 4)


@pytest.mark.parametrize("unlabelled", [None, "test", "test/unknown"])
def test_without_a_labelled_test_folder_val_or_a_cut_stands_in(catalogue, root, unlabelled):
    pets(root / "train")
    if unlabelled:
        fill(root / unlabelled, 3, 99, 9)
    prepared = catalogue.prepare(str(root))
    assert prepared.fingerprint == catalogue.prepare(str(root / "train")).fingerprint
    assert (prepared.train_counts, prepared.test_images) == ([4, 4], 2)
    assert ("Skipped 3 files" in prepared.summary[-1]) == bool(unlabelled)
    pets(root / "val", 1, 7)
    assert colours(catalogue, catalogue.prepare(str(root)), "test", 1) == [7, 7]


@pytest.mark.parametrize(
    "names",
    [
        ["bus", "car", "test tube", "train"],
        ["batches.meta", "meta", "test_batch"],
        ["class 2", "class 10", "élan", "Zebra"],
        ["<b>&amp; $x_1$", "[red]a[", "日本"],
    ],
)
def test_class_names_stay_text_in_natural_order(catalogue, root, names):
    for red, name in enumerate(names):
        fill(root / name, 2, red)
    (root / "meta.txt").write_text("notes")
    prepared = catalogue.prepare(str(root))
    assert (prepared.classes, colours(catalogue, prepared, "test", 0)) == (
        names,
        [*range(len(names))],
    )


@linux
def test_labels_go_by_name_however_a_system_spells_it(catalogue, root):
    names = {"a\tb": "a\\tb", "café": "café", os.fsdecode(b"caf\xe9"): "caf\\xe9", "cafz": "cafz"}
    for red, name in enumerate(names):
        fill(root / "train" / name, 1, red)
        fill(root / "test" / unicodedata.normalize("NFD", name), 1, red, 1)
    prepared = catalogue.prepare(str(root))
    expected = [list(names.values()).index(name) for name in prepared.classes]
    assert sorted(expected) == [0, 1, 2, 3]
    assert colours(catalogue, prepared, "train", 0) == expected
    assert colours(catalogue, prepared, "test", 0) == expected
    assert DatasetInfo.model_validate_json(prepared.model_dump_json()) == prepared


def test_imagenet_ids_and_names_of_known_sets_do_not_mislead(catalogue, tmp_path, monkeypatch):
    for split in ("train", "val"):
        for wnid in ("n01514668", "n09999999"):
            fill(tmp_path / "digits" / split / wnid / "images", 1, int(wnid[2]), len(split))
    (tmp_path / "digits/wnids.txt").write_text("n01514668\nn09999999")
    (tmp_path / "digits/meta").write_text("notes")
    monkeypatch.chdir(tmp_path)
    own = catalogue.prepare("./digits")
    assert (own.name, own.classes, own.size) == ("./digits", ["n01514668", "n09999999"], 16)
    assert len(catalogue.prepare("digits").classes) == 100


@linux
def test_every_file_is_used_or_accounted_for(catalogue, root, tmp_path):
    pets(root / "train", 1)
    pets(root / "test", 1, 1)
    cat, image = root / "train/cat", root / "train/cat/0.png"
    fill(cat / "2019/summer", 1, 10, 2)
    fill(tmp_path / "elsewhere", 2, 30, 3)
    fill(root / "test/fox", 1, 30, 4)
    (root / "train/fox").symlink_to(tmp_path / "elsewhere")
    for name, target in {"a.PNG": image, "gone.png": "none", "up": tmp_path, "me": "me"}.items():
        (cat / name).symlink_to(target)
    for name in ("download", "b.jpg_large", "../cover.png"):
        shutil.copy(image, cat / name)
    for name in ("__MACOSX", "train/.ipynb_checkpoints", "train/cat/@eaDir"):
        fill(root / name, 1, 99)
    for name in ("._0.png", ".DS_Store", "Thumbs.db", "Desktop.ini", "notes.txt", "IMG_1.HEIC"):
        (cat / name).write_text("litter")
    shutil.copy(image, root / "test/cat/again.png")
    prepared = catalogue.prepare(str(root), None, ReadOptions(allow_near_copies=True))
    assert (prepared.classes, prepared.train_counts) == (["cat", "dog", "fox"], [5, 1, 2])
    assert prepared.summary[2:] == [
        "The test split is test/.",
        "Took 1 image from folders inside a class: 'cat/2019/summer/0.png'.",
        "Skipped 1 picture (Pillow does not read the format; convert to JPEG or PNG): "
        "'train/cat/IMG_1.HEIC'.",
        "Skipped 1 file (not an image): 'train/cat/notes.txt'.",
        "Skipped 1 file (in no class folder of the training or the test split): 'train/cover.png'.",
        "Skipped 3 links (it leads nowhere, or in a circle): "
        "'train/cat/gone.png', 'train/cat/me', 'train/cat/up'.",
        "Skipped 7 items (hidden, or left by a system): "
        "'__MACOSX', 'train/.ipynb_checkpoints', 'train/cat/._0.png' and 4 more.",
        "Identical to a training image: 1 test image: 'cat/again.png'.",
    ]
    assert str(tmp_path) not in prepared.model_dump_json()


@pytest.mark.parametrize(
    ("sides", "asked", "size", "shift"),
    [
        ((8, 9, 30), None, 16, 2),
        ((20, 45, 300), None, 45, 4),
        ((20, 100, 100), None, 64, 4),
        ((20, 20, 20), 224, 224, 14),
    ],
)
def test_the_size_is_asked_for_or_the_median_short_side(catalogue, root, sides, asked, size, shift):
    for number, side in enumerate(sides):
        fill(root / f"train/{number}", 1, number, size=(2 * side, side))
        fill(root / f"test/{number}", 1, number, 1, size=(500, 500))
    prepared = catalogue.prepare(str(root), asked)
    assert (prepared.size, prepared.shift) == (size, shift)
    assert prepared.load(catalogue.images).train.images.shape == (3, size, size, 3)


@pytest.mark.parametrize("resident_bytes", [0, 10**9], ids=["mapped", "in memory"])
def test_a_file_gives_the_pixels_that_it_has_as_a_test_image(
    catalogue, root, monkeypatch, resident_bytes
):
    monkeypatch.setattr(storing, "MAX_RESIDENT_BYTES", resident_bytes)
    pets(root / "train", 1)
    pets(root / "test", 0)
    files, random = [root / "test/cat/a.jpg", root / "test/dog/b.png"], np.random.default_rng(0)
    (exif := Image.Exif())[274] = 6
    for file in files:
        Image.fromarray(random.integers(256, size=(150, 201, 3), dtype=np.uint8)).save(
            file, exif=exif
        )
    prepared = catalogue.prepare(str(root), 24)
    assert prepared.mapped == (resident_bytes == 0)
    stored = prepared.load(catalogue.images).test.images[:]
    assert np.array_equal([as_test_image(file, prepared) for file in files], stored)
    with pytest.raises(UserError, match=r"gone\.png cannot be opened: No such file"):
        as_test_image(root / "gone.png", prepared)


def test_the_cache_notices_every_change(catalogue, root, monkeypatch):
    def swap():
        for old, new in (("cat/0", "cat/x"), ("dog/0", "cat/0"), ("cat/x", "dog/0")):
            (root / f"train/{old}.png").rename(root / f"train/{new}.png")

    pets(root / "train", 3)
    pets(root / "test", 1, 1)
    for file in root.rglob("*.png"):
        os.utime(file, (0, 0))
    seen = [catalogue.prepare(str(root))]
    with monkeypatch.context() as patch:
        patch.setattr(decoding, "fitted", None)
        assert catalogue.prepare(str(root)) == seen[0]
    for change in (
        swap,
        lambda: fill(root / "train/cat", 1, 77),
        lambda: fill(root / "train/cat/more", 1, 78),
        (root / "train/dog/1.png").unlink,
        lambda: [(root / s / "dog").rename(root / s / "hound") for s in ("train", "test")],
    ):
        change()
        seen.append(catalogue.prepare(str(root)))
    seen.append(catalogue.prepare(str(root), 32))
    assert len({each.fingerprint for each in seen}) == 7
    (root / "train/owl").mkdir()
    with pytest.raises(UserError, match="'owl' has no images"):
        catalogue.prepare(str(root))


def test_unlabelled_images_need_no_class_folders(catalogue, root):
    fill(root / "loose", 6, 0)
    loose = catalogue.unlabelled(str(root / "loose"))
    assert (loose.name, loose.classes, loose.train_images) == ("loose", ["unlabelled"], 5)
    fill(pets(root / "sorted"), 1, 0)
    assert catalogue.unlabelled(str(root / "sorted")) == catalogue.prepare(str(root / "sorted"))
