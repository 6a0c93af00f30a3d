import shutil
import tarfile
from pathlib import Path

import pytest
from support.folders import fill, pets

from cilrepro.datasets import decoding, file_set
from cilrepro.errors import UserError


@pytest.fixture
def root(tmp_path):
    return tmp_path / "photos"


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"a": 2, "b": 2, "c": 0}, "The class 'c' has no images in .*photos.c.\nAdd images"),
        ({"a": 2, "b": 1}, "Too few training images to hold one out for testing: 'b'"),
        ({"a": 2}, "holds no image set. Its files, '0.png', '1.png', are not sorted"),
        ({".": 0}, "holds no image set.\nExpected"),
        ({"train": 2, "test": 2}, "train are not in class folders"),
        ({"test/a": 2, "test/b": 2, "a": 2}, "has test/, but no train/"),
        ({"train/a": 2, "train/b": 2, "bus": 2}, "may be a split or a class"),
        ({"images/a": 2, "images/b": 2, "meta": 0}, "If the classes are in .*images, name that"),
        ({"train/a": 1, "train/b": 1, "test/a": 1, "test/b": 0}, "'b' has no images in .*test.b"),
        ({"train/a": 1, "train/b": 1, "val/a": 1}, "disagree.\nNo images in val/: 'b'.\nEvery"),
        (
            {"train/a": 1, "train/b": 1, "test/a": 1, "test/B": 1},
            "No images in test/: 'b'.\nNo training images: 'B'",
        ),
    ],
)
def test_a_wrong_layout_is_named_with_its_fix(catalogue, root, counts, message):
    for red, (name, count) in enumerate(counts.items()):
        fill(root / name, count, red)
    with pytest.raises(UserError, match=message):
        catalogue.prepare(str(root))


def test_a_class_of_unreadable_pictures_says_what_it_holds(catalogue, root):
    fill(pets(root) / "owl", 0, 0)
    (root / "owl/IMG_1.heic").write_bytes(b"\0\0\0\x18ftypheic")
    with pytest.raises(UserError, match=r"only 'IMG_1\.heic', which Pillow does not read"):
        catalogue.prepare(str(root))


def test_damaged_images_are_named_together(catalogue, root):
    cut, empty = pets(root) / "cat/1.png", root / "dog/2.png"
    cut.write_bytes(cut.read_bytes()[:50])
    empty.write_bytes(b"")
    with pytest.raises(UserError) as error:
        catalogue.prepare(str(root))
    assert sorted(str(error.value).splitlines()) == [
        f"{cut} cannot be decoded: image file is truncated.",
        f"{empty} cannot be decoded: it is not an image that Pillow reads.",
        "Replace it with a whole copy, or remove it.",
        "To go on without such images, add --skip-unreadable, or a benchmark's skip_unreadable.",
    ]


def test_what_is_past_a_limit_is_refused_before_decoding(catalogue, root, monkeypatch):
    pets(root)
    monkeypatch.setattr(decoding, "fitted", None)
    for size in (0, 15, 257):
        with pytest.raises(UserError, match=f"must be from 16 to 256, not {size}"):
            catalogue.prepare(str(root), size)
    monkeypatch.setattr(file_set, "MAX_IMAGES", 9)
    with pytest.raises(UserError, match="more than 9 files, the limit for a set"):
        catalogue.prepare(str(root))


@pytest.mark.parametrize("kind", ["zip", "gztar", "tar"])
def test_an_archive_of_class_folders_is_to_be_unpacked(catalogue, root, tmp_path, kind):
    archive = Path(shutil.make_archive(tmp_path / "packed/photos", kind, pets(root)))
    assert tarfile.is_tarfile(archive) == (kind != "zip")
    for path in (archive, archive.parent):
        with pytest.raises(UserError, match=r"[Uu]npack (it|'photos)"):
            catalogue.prepare(str(path))


def test_a_mistyped_path_suggests_its_neighbour(catalogue, root, tmp_path):
    pets(root / "train", 1)
    with pytest.raises(UserError) as error:
        catalogue.prepare(str(tmp_path / "fotos/train"))
    assert str(error.value).endswith(f"Did you mean {root / 'train'}?")
