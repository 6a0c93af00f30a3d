import pickle
import tarfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.archives import (
    LABELS,
    NAMES,
    PIXELS,
    cifar_folder,
    pack,
    parquet_folder,
    python2_pickle,
    write_shard,
)

from cilrepro.datasets.catalogue import NAMED, Catalogue
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.readers import cifar
from cilrepro.errors import UserError


@pytest.fixture
def catalogue(tmp_path):
    return Catalogue(tmp_path / "cache", {"cifar100": "absent"})


def test_every_form_of_a_set_gives_the_same_images_and_fingerprint(catalogue, tmp_path):
    forms = [
        cifar_folder(tmp_path / "a"),
        cifar_folder(tmp_path / "b", "cifar100").parent,
        pack(cifar_folder(tmp_path / "c")),
        parquet_folder(tmp_path / "d"),
        parquet_folder(tmp_path / "e" / "plain_text").parent,
    ]
    prepared = [catalogue.prepare(str(form)) for form in forms]
    assert len({each.fingerprint for each in prepared}) == 1
    images = prepared[0].load(catalogue.images)
    assert (images.classes, images.mirror, images.shift) == (NAMES, True, 4)
    assert np.array_equal(images.test.images, PIXELS["test"])
    assert images.train.labels.tolist() == sorted(LABELS["train"])


def test_a_source_is_decoded_once_and_again_when_it_changes(catalogue, tmp_path, monkeypatch):
    folder, calls = cifar_folder(tmp_path), []
    read = cifar.read_cifar
    monkeypatch.setattr(cifar, "read_cifar", lambda *asked: calls.append(asked) or read(*asked))
    first = catalogue.prepare(str(folder))
    assert catalogue.prepare(str(folder)) == first
    assert len(calls) == 1
    first.file(catalogue.images).unlink()
    assert catalogue.prepare(str(folder)).file(catalogue.images).exists()
    batch = {"data": np.zeros((10, 3072), np.uint8), "labels": list(range(10))}
    (folder / "test_batch").write_bytes(python2_pickle(batch))
    assert catalogue.prepare(str(folder)).fingerprint != first.fingerprint


def test_a_pickle_runs_no_code(catalogue, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    folder = cifar_folder(tmp_path)
    (folder / "test_batch").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(UserError, match="asks to run pathlib"):
        catalogue.prepare(str(folder))
    assert not (tmp_path / "ran").exists()


def test_an_archive_writes_no_file_wherever_its_members_point(catalogue, tmp_path, monkeypatch):
    folder, archive = cifar_folder(tmp_path / "set"), tmp_path / "astray.tar"
    with tarfile.open(archive, "w") as tar:
        for file in folder.iterdir():
            tar.add(file, f"../astray/{file.name}")
    monkeypatch.chdir(folder.parent)
    before = set(tmp_path.rglob("*"))
    assert catalogue.prepare(str(archive)).train_images == 20
    written = {file for file in set(tmp_path.rglob("*")) - before if file.is_file()}
    assert {file.parent for file in written} == {catalogue.images}
    assert {file.suffix for file in written} <= {"", ".json", ".safetensors"}


def test_a_fixed_size_cannot_be_changed(catalogue, tmp_path):
    archive = str(pack(cifar_folder(tmp_path)))
    assert catalogue.prepare(archive, 32).size == 32
    for data, size in {archive: 32, "digits": 16, "cifar100": 32, "imagenet100": 224}.items():
        with pytest.raises(UserError, match=f"fixed size of {size}×{size}, so .* cannot be 48"):
            catalogue.prepare(data, 48)


def test_a_record_without_the_optional_fields_opens():
    facts = {"name": "a", "fingerprint": "0", "train_images": 1, "test_images": 1, "classes": ["a"]}
    prepared = DatasetInfo(**facts, shift=4, mirror=True)
    assert (prepared.train_counts, prepared.summary, prepared.short_side) == ([], [], None)


def test_damaged_archives_are_named(catalogue, tmp_path, monkeypatch):
    folder = cifar_folder(tmp_path)
    archive = pack(folder)
    (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:40_000])
    with pytest.raises(UserError, match=r"cut\.tar\.gz is not a whole CIFAR archive"):
        catalogue.prepare(str(tmp_path / "cut.tar.gz"))
    (folder / "data_batch_3").unlink()
    with pytest.raises(UserError, match="lacks 'data_batch_3'"):
        catalogue.prepare(str(folder))
    monkeypatch.setattr(cifar, "MAX_ARCHIVE_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks to more than"):
        catalogue.prepare(str(archive))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda shard: [s.unlink() for s in shard.parent.glob("train*")], "but no train shards"),
        (lambda shard: shard.write_bytes(shard.read_bytes()[:999]), "not a whole Parquet file"),
        (
            lambda shard: pq.write_table(pa.table({"a": [1]}), shard),
            "not in the Hugging Face layout",
        ),
        (lambda shard: write_shard(shard, "test", truncate=True), "row 1 cannot be decoded"),
        (
            lambda shard: write_shard(shard, "test", slice(9)),
            "No images in the test shards: 'class 9'",
        ),
        (
            lambda shard: write_shard(shard, "test", names=[*NAMES, "x"]),
            "disagree on the class 'x'",
        ),
        (lambda shard: next(shard.parent.glob("train*")).unlink(), "has 1 train shards, but"),
    ],
)
def test_damaged_shards_are_named(catalogue, tmp_path, damage, message):
    folder = parquet_folder(tmp_path / "set")
    damage(folder / "test-00000-of-00001.parquet")
    with pytest.raises(UserError, match=message):
        catalogue.prepare(str(folder))


def test_a_source_with_the_wrong_classes_is_refused(tmp_path):
    catalogue = Catalogue(tmp_path / "cache", {"cifar100": str(cifar_folder(tmp_path))})
    with pytest.raises(UserError, match=r"10 classes\. CIFAR-100 has 100"):
        catalogue.prepare("cifar100")


def test_digits_are_never_flipped_and_their_splits_share_no_source_digit(catalogue):
    digits = catalogue.prepare("digits").load(catalogue.images)
    assert (digits.mirror, catalogue.prepare("digits").fingerprint) == (False, "85abb7bf1de5623a")
    assert sorted(digits.classes) == [f"{n:02}" for n in range(100)]
    assert (digits.train.images.shape, len(digits.test.images)) == ((6400, 16, 16, 3), 2000)
    train, test = (
        {half.tobytes() for image in split.images for half in np.split(image, 2, axis=1)}
        for split in (digits.train, digits.test)
    )
    assert not train & test
    sums = [split.images.sum(dtype=np.int64) for split in (digits.train, digits.test)]
    assert (sums, digits.size, digits.min_area) == ([190_683_480, 59_712_660], 16, 0.7)


def test_the_auxiliary_digits_share_no_image_and_use_no_test_digit(catalogue):
    def halves(images):
        return {half.tobytes() for image in images for half in np.split(image, 2, axis=1)}

    digits, auxiliary = (
        catalogue.prepare(name).load(catalogue.images) for name in ("digits", "digits-auxiliary")
    )
    assert auxiliary.train.images.shape == (1600, 16, 16, 3)
    images = np.concatenate([auxiliary.train.images, auxiliary.test.images])
    assert not halves(images) & (halves(digits.train.images) | halves(digits.test.images))
    assert not halves(images[:, :, ::-1]) & halves(digits.test.images)


def test_a_set_is_absent_if_marked_so_or_if_it_has_no_source(tmp_path):
    catalogue = Catalogue(tmp_path, {"cifar10": "absent"})
    assert [name for name in (*NAMED, "a/path") if catalogue.absent(name)] == [
        "cifar10",
        "imagenet100",
    ]
    assert not Catalogue(tmp_path, {"imagenet100": "a/path"}).absent("imagenet100")
    for name in ("cifar10", "imagenet100"):
        with pytest.raises(UserError, match=f"Set sources.{name} in params.yaml to"):
            catalogue.prepare(name)


@pytest.mark.parametrize(
    ("folder", "sums"),
    [
        ("cifar100", [18_729_378_732, 3_755_249_331]),
        ("cifar10-sample", [3_703_691_596, 745_052_895]),
    ],
)
def test_real_images_decode_exactly(catalogue, real_data, folder, sums):
    options = ReadOptions(allow_near_copies=True)
    images = catalogue.prepare(str(real_data / folder), None, options).load(catalogue.images)
    assert [split.images.sum(dtype=np.int64) for split in (images.train, images.test)] == sums
