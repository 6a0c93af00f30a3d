import os
import shutil
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from safetensors import safe_open
from support import tiny
from support.imagenet import ALL, FEW, KINDS, colour, imagenet_folder, write_image

from cilrepro.datasets import decoding, image_files, storing
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import Split
from cilrepro.datasets.memmap import MemmapImages
from cilrepro.datasets.readers import imagenet
from cilrepro.datasets.scaling import Scaling
from cilrepro.errors import UserError
from cilrepro.training.checkpoint import Checkpoint

# Size, colour mode and format. All four are named .JPEG.


def flatten(root):
    """Takes the validation images out of their class folders, and returns Kaggle's table."""
    rows = ["ImageId,PredictionString", "ILSVRC2012_val_1,n00000001 1 2 3 4 "]
    for file in list(root.glob("val/*/*.JPEG")):
        rows.append(f"{file.stem},{file.parent.name} 1 2 3 4 {file.parent.name} 5 6 7 8 ")
        file.rename(root / "val" / file.name)
        file.parent.rmdir()
    return "\n".join(rows)


@pytest.fixture
def catalogue(tmp_path):
    return Catalogue(tmp_path / "cache", {"imagenet100": str(tmp_path / "imagenet")})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An ImageNet folder, with the subset cut to three classes."""
    monkeypatch.setattr(imagenet, "CLASSES", FEW)
    return imagenet_folder(tmp_path / "imagenet")


def stored(catalogue):
    return [file.name for file in catalogue.images.iterdir() if file.name != ".lock"]


def test_the_100_classes_are_picked_in_sorted_order(catalogue, tmp_path):
    assert (len(ALL), ALL[0], ALL[-1]) == (100, "n01514668", "n15075141")
    root = imagenet_folder(tmp_path / "imagenet", [*ALL, "n01440764"], KINDS[1:2])
    (root / f"train/{ALL[0]}/._{ALL[0]}_0.JPEG").write_text("litter")
    prepared = catalogue.prepare("imagenet100")
    assert (prepared.classes, prepared.size, prepared.mapped) == (sorted(set(ALL)), 224, True)
    images = prepared.load(catalogue.images)
    for split, side in ((images.train, 256), (images.test, 224)):
        assert isinstance(split.images, MemmapImages)
        assert (split.images.shape, split.labels.tolist()) == ((100, side, side, 3), [*range(100)])
        np.testing.assert_allclose(split.images[:][:, 0, 0], [*map(colour, range(100))], atol=1)
    assert catalogue.prepare(str(root)) == prepared
    with safe_open(prepared.file(catalogue.images), "np") as file:
        assert file.metadata() == {"format": "1"}


def test_every_colour_mode_becomes_rgb(catalogue, folder):
    train = catalogue.prepare(str(folder)).load(catalogue.images).train
    assert train.labels.tolist() == [0] * 4 + [1] * 4 + [2] * 4
    expected = [colour(1), colour(1), (159, 159, 159), colour(1)]
    np.testing.assert_allclose(train.images[4:8].mean(axis=(1, 2)), expected, atol=2)


@pytest.mark.parametrize("side", [256, 224])
@pytest.mark.parametrize("size", [(500, 375), (333, 500), (256, 256), (20, 17), (3, 200)])
def test_the_crop_equals_scaling_the_whole_image_first(size, side):
    pixels = np.random.default_rng(0).integers(256, size=(*size[::-1], 3), dtype=np.uint8)
    image = Image.fromarray(pixels)
    width, height = (int(256 * length / min(size)) for length in size)
    left, top = round((width - side) / 2), round((height - side) / 2)
    scaled = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR), int)
    expected = scaled[top : top + side, left : left + side]
    np.testing.assert_allclose(Scaling().apply(image, 256, side), expected, atol=2)


def test_the_fingerprint_ignores_place_layout_listing_and_threads(
    catalogue, folder, tmp_path, monkeypatch
):
    first = catalogue.prepare(str(folder))
    root = shutil.copytree(folder, tmp_path / "kaggle/ILSVRC/Data/CLS-LOC")
    (tmp_path / "kaggle/LOC_val_solution.csv").write_text(flatten(root))
    iterdir = Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: reversed(list(iterdir(path))))
    monkeypatch.setattr(decoding, "THREADS", 1)
    for path in (tmp_path / "kaggle", tmp_path / "kaggle/ILSVRC", root):
        assert catalogue.prepare(str(path)) == first


def test_it_is_decoded_once_and_again_when_anything_changes(catalogue, folder, monkeypatch):
    table = folder / "LOC_val_solution.csv"
    table.write_text(rows := flatten(folder))
    first = catalogue.prepare(str(folder))
    with monkeypatch.context() as patch:
        patch.setattr(decoding, "fitted", None)
        assert catalogue.prepare(str(folder)) == first
    first.mapped_files(catalogue.images)["test"].unlink()
    again = catalogue.prepare(str(folder))
    files = again.file(catalogue.images), *again.mapped_files(catalogue.images).values()
    assert all(file.exists() for file in files)
    write_image(folder / f"train/{FEW[0]}/{FEW[0]}_1.JPEG", 7)
    second = catalogue.prepare(str(folder))
    table.write_text(rows.replace(FEW[0], "x").replace(FEW[1], FEW[0]).replace("x", FEW[1]))
    assert len({each.fingerprint for each in (first, second, catalogue.prepare(str(folder)))}) == 3


def lose_a_listed_image(root):
    (root / "LOC_val_solution.csv").write_text(flatten(root))
    (root / "val/ILSVRC2012_val_998.JPEG").unlink()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda root: shutil.rmtree(root / "train" / FEW[1]), f"train has no images of {FEW[1]}."),
        (lambda root: shutil.rmtree(root / "val" / FEW[2]), f"val has no images of {FEW[2]}."),
        (lambda root: shutil.rmtree(root / "train"), "is not an ImageNet folder"),
        (flatten, "not in class folders, so they have no labels.\nSort them into"),
        (lose_a_listed_image, "lacks ILSVRC2012_val_998.JPEG"),
    ],
)
def test_a_wrong_layout_is_named(catalogue, folder, damage, message):
    damage(folder)
    with pytest.raises(UserError, match=message):
        catalogue.prepare("imagenet100")


def test_a_truncated_image_is_named_and_leaves_no_store(catalogue, folder):
    file = next(folder.glob(f"val/{FEW[2]}/*"))
    file.write_bytes(file.read_bytes()[:-500])
    with pytest.raises(UserError, match=f"{file.name} cannot be decoded: image file is truncated"):
        catalogue.prepare(str(folder))
    assert not stored(catalogue)


def test_a_huge_image_is_refused(catalogue, folder, monkeypatch):
    monkeypatch.setattr(image_files, "MAX_PIXELS", 100_000)
    with pytest.raises(UserError, match=r"_0\.JPEG has more than 100,000 pixels"):
        catalogue.prepare(str(folder))


def test_a_full_disk_is_refused_before_decoding(catalogue, folder, monkeypatch):
    usage = shutil.disk_usage(folder)._replace(free=storing.SPARE_BYTES + 2_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    monkeypatch.setattr(decoding, "fitted", None)
    catalogue.images.mkdir(parents=True)
    (catalogue.images / ".train.npy.partial").write_text("left by a killed run")
    with pytest.raises(UserError, match=r"imagenet100 needs 0\.07 GB in .* are free"):
        catalogue.prepare(str(folder))
    assert not stored(catalogue)


def test_decoding_more_images_takes_no_more_memory(catalogue, folder, monkeypatch):
    def peak():
        tracemalloc.start()
        try:
            catalogue.prepare(str(folder))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    monkeypatch.setattr(decoding, "THREADS", 2)
    few, image = peak(), folder / f"train/{FEW[0]}/{FEW[0]}_2.JPEG"
    for number in range(300):  # 59 MB when decoded
        os.link(image, image.with_name(f"{number}.JPEG"))
    assert peak() < few + 5_000_000


def test_mapped_rows_are_ordinary_copies_from_any_thread(tmp_path):
    pixels = np.random.default_rng(0).integers(256, size=(9, 4, 5, 3), dtype=np.uint8)
    np.save(tmp_path / "images.npy", pixels)
    images = MemmapImages(tmp_path / "images.npy")
    assert (len(images), images.shape) == (9, pixels.shape)
    asked = [np.array([8, 0, 8, 3]), np.array([], int), slice(2, 99), slice(None, None, -2)] * 20
    with ThreadPoolExecutor(4) as pool:
        for rows, read in zip(asked, pool.map(images.__getitem__, asked), strict=True):
            assert type(read) is np.ndarray and read.flags.owndata and read.flags.writeable
            assert np.array_equal(read, pixels[rows])
    with pytest.raises(IndexError):
        images[np.array([9])]


READ_ALL = """
import re, sys
from pathlib import Path
from cilrepro.datasets import catalogue
from cilrepro.datasets.memmap import MemmapImages

assert "torch" not in sys.modules
images = MemmapImages(Path(sys.argv[1]))
for start in range(0, len(images), 8):
    images[start : start + 8]
    print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_reading_a_whole_store_keeps_none_of_it_resident(tmp_path):
    file = tmp_path / "images.npy"
    np.lib.format.open_memmap(file, "w+", np.uint8, (500, 256, 256, 3))  # 98 MB
    peaks = subprocess.check_output([sys.executable, "-c", READ_ALL, file]).split()
    assert int(peaks[-1]) - int(peaks[0]) < 20_000  # kB


def test_a_streamed_run_equals_one_in_memory_and_resumes(catalogue, folder, tmp_path):
    random = np.random.default_rng(0)
    for file in folder.glob("train/*/*_0.JPEG"):  # so that a wrong row or crop would show
        Image.fromarray(random.integers(256, size=(300, 260, 3), dtype=np.uint8)).save(file, "jpeg")
    mapped = catalogue.prepare(str(folder)).load(catalogue.images)
    train, test = (Split(split.images[:], split.labels) for split in (mapped.train, mapped.test))
    small = {"tasks": 2, "batch_size": 3, "epochs": 1, "buffer_per_class": 2, "eval_every": 0}
    method, file = "podnet framework=true", tmp_path / "checkpoint"
    resident = tiny.finish(method, data=replace(mapped, train=train, test=test), **small)
    broken = tiny.runner(method, data=mapped, checkpoint=tiny.ConstantCheckpoint(file), **small)
    for _ in broken.run():
        if (broken.at.task, broken.at.phase_step) == (1, 1):
            break
    assert broken.at.task == 1
    tiny.finish(method, data=mapped, checkpoint=Checkpoint(file), **small).assert_same(resident)
