"""Each kind of set gives the same validation cut after its test images are wrecked."""

import numpy as np
import pytest
from PIL import Image
from support.archives import PIXELS, cifar_folder, pack, parquet_folder
from support.folders import colours, fill, pets
from support.imagenet import FEW, KINDS, imagenet_folder

from cilrepro.datasets import storing
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.image_files import as_test_image
from cilrepro.datasets.readers import digits, imagenet
from cilrepro.errors import UserError


def split_folder(root):
    pets(root / "train")
    return root, pets(root / "test", 2, 1).rglob("*.png")


def tiny_imagenet(root):
    for red, wnid in enumerate(("n01", "n02")):
        for name in (f"train/{wnid}/images/{n}.JPEG" for n in range(3)):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (64, 64), (90 * red, 20 * int(name[-6]), 0)).save(root / name)
    (root / "val/images").mkdir(parents=True)
    for name in "ab":
        Image.new("RGB", (64, 64)).save(root / f"val/images/{name}.JPEG")
    (root / "wnids.txt").write_text("n01\nn02")
    (root / "val/val_annotations.txt").write_text("a.JPEG n01\nb.JPEG n02")
    return root, root.glob("val/*/*.JPEG")


KINDS_OF_SET = {
    "folders": split_folder,
    "parquet": lambda root: (parquet_folder(root), root.glob("test*")),
    "cifar": lambda root: (cifar_folder(root), root.glob("*/test_batch")),
    "tiny imagenet": tiny_imagenet,
    "imagenet": lambda root: (imagenet_folder(root, kinds=KINDS[1:3]), root.glob("val/*/*")),
}


@pytest.mark.parametrize("kind", KINDS_OF_SET)
def test_no_test_image_is_decoded(catalogue, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(imagenet, "CLASSES", FEW)
    path, test_files = KINDS_OF_SET[kind](tmp_path / "set")
    whole, cut = catalogue.prepare(str(path)), catalogue.validation(str(path))
    assert (cut.name, cut.size) == (f"{whole.name} (validation cut)", whole.size)
    assert (cut.classes, cut.train_images + cut.test_images) == (whole.classes, whole.train_images)
    for file in test_files:
        file.write_bytes(b"wrecked")
    with pytest.raises(UserError):
        catalogue.prepare(str(path))
    assert Catalogue(tmp_path / "fresh", {}).validation(str(path)) == cut


@pytest.mark.parametrize("resident_bytes", [0, 10**9], ids=["mapped", "in memory"])
def test_the_cut_of_an_unsplit_folder_leaves_out_what_became_test_images(
    catalogue, tmp_path, monkeypatch, resident_bytes
):
    monkeypatch.setattr(storing, "MAX_RESIDENT_BYTES", resident_bytes)
    fill((root := tmp_path / "set") / "0", 25, 0)
    fill(root / "1", 5, 1)
    whole = catalogue.prepare(str(root))
    cut = catalogue.validation(str(root), share=0.25)
    assert (whole.train_counts, cut.train_counts, cut.mapped) == ([20, 4], [15, 3], whole.mapped)
    both = colours(catalogue, cut, "train") + colours(catalogue, cut, "test")
    assert sorted(both) == sorted(colours(catalogue, whole, "train"))
    assert cut.summary[2].startswith("A validation cut: a seeded 25% of each class's training")


def test_every_form_of_a_set_gives_the_same_cut(catalogue, tmp_path):
    forms = pack(cifar_folder(tmp_path / "a")), parquet_folder(tmp_path / "b")
    first, second = (catalogue.validation(str(form)) for form in forms)
    assert first.fingerprint == second.fingerprint
    images = first.load(catalogue.images)
    both = {image.tobytes() for split in (images.train, images.test) for image in split.images}
    assert both == {image.tobytes() for image in PIXELS["train"]}


def test_the_digits_cut_shares_no_source_digit_and_uses_no_test_digit(catalogue):
    def halves(split):
        return {image[:, side : side + 8].tobytes() for image in split.images for side in (0, 8)}

    cut, whole = catalogue.validation("digits").load(catalogue.images), digits.read_digits()
    assert (len(cut.train.labels), len(cut.test.labels), cut.mirror) == (5100, 1300, False)
    train, held, test = halves(cut.train), halves(cut.test), halves(whole.test)
    assert not train & held and not (train | held) & test


def test_an_imagenet_file_is_cropped_as_its_test_images_are(catalogue, tmp_path, monkeypatch):
    monkeypatch.setattr(imagenet, "CLASSES", FEW[:1])
    file = next(imagenet_folder(tmp_path, FEW[:1], KINDS[1:3]).glob("val/*/*"))
    Image.radial_gradient("L").resize((300, 280)).save(file, "jpeg")
    prepared = catalogue.prepare(str(tmp_path))
    stored = prepared.load(catalogue.images).test.images[:][0]
    assert np.array_equal(as_test_image(file, prepared), stored)


def test_a_cut_that_cannot_be_made_is_refused(catalogue, tmp_path):
    pets(tmp_path / "set", 2)
    with pytest.raises(UserError, match="hold one out for validation: 'cat', 'dog'"):
        catalogue.validation(str(tmp_path / "set"))
    with pytest.raises(UserError, match="between 0 and 1, not 1"):
        catalogue.validation("digits", share=1)
