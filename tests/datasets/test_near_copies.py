"""No test image has a near copy among the training images, unless the user accepts that."""

import shutil

import numpy as np
import pytest
from support.pictures import altered, picture, put

from cilrepro.datasets import storing
from cilrepro.datasets.copies import copy_groups, image_hashes
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers.digits import read_digits
from cilrepro.errors import UserError

ALLOW = ReadOptions(allow_near_copies=True)
STORED = [
    0,
    0x3333CC0C0C0CCCCC,
    0xDBDB783C3F878080,
    0x9222E29F3BCB0EEE,
    0x8221CC7C3C16545A,
    0xE4B8A1363E802C61,
    0xD7A0DA839E95A106,
]
CLASSES = ("cat", "dog")


def originals(prepared, catalogue, split):
    """For each stored image, the seed of the nearest of the first 20 pictures."""
    known = np.array([picture(seed) for seed in range(20)], float)
    images = getattr(prepared.load(catalogue.images), split).images[:]
    return [int(np.abs(known - image).mean(axis=(1, 2, 3)).argmin()) for image in images]


@pytest.mark.parametrize("resident_bytes", [0, 10**9], ids=["mapped", "in memory"])
def test_the_versions_of_a_picture_stay_in_one_split(
    catalogue, tmp_path, monkeypatch, resident_bytes
):
    monkeypatch.setattr(storing, "MAX_RESIDENT_BYTES", resident_bytes)
    for seed in range(20):
        for version, change in enumerate([(0, 90), (6, 80, 1.5), (-6, 70)]):
            path = tmp_path / "set" / CLASSES[seed % 2] / f"{seed}-{version}.png"
            put(altered(picture(seed), *change), path)
    root = str(tmp_path / "set")
    for prepared, held in ((catalogue.prepare(root), 4), (catalogue.validation(root), 4)):
        train, test = (originals(prepared, catalogue, split) for split in ("train", "test"))
        assert not set(train) & set(test) and (len(set(test)), len(test)) == (held, 3 * held)
    loose = catalogue.prepare(root, None, ALLOW)
    assert set(originals(loose, catalogue, "train")) & set(originals(loose, catalogue, "test"))


@pytest.mark.parametrize("copies", [2, 3])
def test_a_given_split_is_refused_if_over_a_tenth_of_it_is_copied(catalogue, tmp_path, copies):
    for seed in range(20):
        test = altered(picture(seed)) if seed < copies else picture(100 + seed)
        for split, image in (("train", picture(seed)), ("test", test)):
            put(image, tmp_path / "set" / split / CLASSES[seed % 2] / f"{seed}.png")
    root = str(tmp_path / "set")
    assert catalogue.prepare(root, None, ALLOW).test_images == 20
    if copies == 2:
        assert "'cat/0.png', 'dog/1.png'" in catalogue.prepare(root).summary[-1]
    else:
        with pytest.raises(UserError, match=r"(?s)3 of the 20 test.*--allow-near-copies"):
            catalogue.prepare(root)


def test_a_set_inside_itself_is_no_class(catalogue, tmp_path):
    for seed in range(10):
        put(picture(seed), tmp_path / "set" / CLASSES[seed % 2] / f"{seed}.png")
    shutil.copytree(tmp_path / "set", tmp_path / "copy").rename(tmp_path / "set/pets")
    with pytest.raises(UserError, match="10 of the 10 images of 'pets'"):
        catalogue.prepare(str(tmp_path / "set"))


def test_a_class_of_one_picture_cannot_be_tested(catalogue, tmp_path):
    for number in range(3):
        put(altered(picture(0), number), tmp_path / f"set/cat/{number}.png")
        put(picture(1 + number), tmp_path / f"set/dog/{number}.png")
    with pytest.raises(UserError, match=r"(?s)'cat'.*--allow-near-copies"):
        catalogue.prepare(str(tmp_path / "set"))


def test_handwritten_digits_are_alike_but_no_copies():
    digits = read_digits()
    train, test = digits.train.images[:640], digits.test.images[:200]
    groups = copy_groups(image_hashes([*train, *test]))
    assert np.isin(groups[640:], groups[:640]).mean() < 0.02


def test_planted_pairs_are_found_among_many():
    random = np.random.default_rng(0)
    hashes = random.integers(2**64, size=(20_000, 7), dtype=np.uint64)
    flips = np.packbits(random.random((500, 384)) < 0.015, axis=1).view(np.uint64)
    hashes[:500, 1:] = hashes[500:1000, 1:] ^ flips
    hashes[10_000:, 1:3] = hashes[-1, 1:3]  # half of all images have one perceptual hash
    groups = copy_groups(hashes)
    assert (groups[:500] == groups[500:1000]).mean() > 0.99 and len(set(groups[1000:])) == 19_000


def test_the_hashes_that_runs_store_stay_the_same():
    stored = np.array([STORED], np.uint64)
    apart = np.bitwise_count(image_hashes([np.asarray(picture(0))]) ^ stored)
    assert apart[0, 1:].sum() < 4
