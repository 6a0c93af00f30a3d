"""A table belongs to the images if a column names them, and all advice leads to a right set."""

import json
import re
import shlex
from unicodedata import normalize

import pytest
from PIL import Image
from support.folders import colours
from support.pictures import picture, put

from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError

NAMES = ["chèvre", "고양이"]
ROWS = [(number, NAMES[number % 2]) for number in range(20)]


@pytest.fixture
def root(tmp_path):
    return tmp_path / "set"


def images(root, path, rows=ROWS):
    """Red tells an image's class."""
    for n, name in rows:
        put(Image.new("RGB", (16, 16), (n % 2, 0, n)), root / path.format(n=n, c=name, p=n % 3))


def table(file, header, row, rows=ROWS):
    file.parent.mkdir(parents=True, exist_ok=True)
    lines = [header, *(row.format(n=n, c=name, p=n % 3) for n, name in rows)]
    file.write_text("\n".join(lines), encoding="utf-8")
    return file


def read(catalogue, data):
    """The set, by the advice of any refusal. Each image must have its own class."""
    try:
        prepared = catalogue.prepare(str(data))
    except UserError as error:
        (advice,) = re.findall("use --data (.*)", str(error))
        prepared = catalogue.prepare(*shlex.split(advice))
    assert prepared.classes == NAMES
    for split in ("train", "test"):
        labels = getattr(prepared.load(catalogue.images), split).labels.tolist()
        assert colours(catalogue, prepared, split, 0) == labels
    return prepared.train_images, prepared.test_images


@pytest.mark.parametrize(
    ("path", "file", "header", "row"),
    [
        ("part {p}/{n}.png", "metadata.csv", "patient,diagnosis,img_id", "p{n},{c},{n}.png"),
        ("images/a{n}.png", "train.csv", "id,kind", "a{n},{c}"),
        ("images/{p}/{n}.png", "labels.csv", "x,y", "{p}/{n},{c}"),
        ("images/{n}.png", "labels.csv", "x;y", "C:\\data\\images\\{n}.png;{c}"),
        ("images/{n}.png", "annotations/all.tsv", "x\ty", "{n}.png\t{c}"),
        ("images/{n}.png", "labels.csv", ",id,path,label", "{n},{n},images/{n}.png,{c}"),
        ("{n}.png", "labels.csv", "", "{n}.png,{c}"),
        ("{n}.png", "labels.csv", "Pets, 2024\nid,kind", "{n},{c}"),
    ],
)
def test_any_column_that_names_the_images_is_their_path(catalogue, root, path, file, header, row):
    images(root, path)
    manifest = table(root / file, header, row)
    assert read(catalogue, root) == read(catalogue, manifest) == (16, 4)


@pytest.mark.parametrize(("on_disk", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_either_unicode_form_names_a_file(catalogue, root, on_disk, typed):
    images(root, "{c}/{n}.png", [(n, normalize(on_disk, name)) for n, name in ROWS])
    rows = [(n, normalize(typed, name)) for n, name in ROWS]
    assert read(catalogue, table(root / "a.csv", "path,label", "{c}/{n}.png,{c}", rows)) == (16, 4)


@pytest.mark.parametrize("path", ["{n}.png", "{p}/{n}.png"])
def test_the_tables_of_all_splits_are_read_together(catalogue, root, path):
    line = "{" + json.dumps({"file_name": path, "label": "{c}"}) + "}"
    for split, rows in (("train", ROWS[:12]), ("test", ROWS[12:])):
        images(root / split, path, rows)
        file = table(root / split / "metadata.jsonl", "", line, rows)
    assert read(catalogue, root) == read(catalogue, file) == (12, 8)


def test_a_competition_s_unlabelled_test_images_are_left_out(catalogue, root):
    for split in ("train", "test"):
        images(root, f"{split}_images/{{n}}.png")
    table(root / "train.csv", "image_id,label", "{n},{c}")
    table(root / "test.csv", "image_id,size", "{n},{p}")
    table(root / "sample_submission.csv", "image_id,label", "test_images/{n}.png,{p}")
    assert read(catalogue, root) == (16, 4)


def test_a_name_of_two_files_is_refused(catalogue, root):
    for part in ("a", "b"):
        images(root / part, "{n}.png")
    table(root / "labels.csv", "file,label", "{n}.png,{c}")
    for data in (root, root / "labels.csv"):
        with pytest.raises(UserError, match=r"line 2: '0\.png' may be 'a/0\.png', 'b/0\.png'"):
            catalogue.prepare(str(data))


def test_a_first_row_without_its_image_is_not_taken_for_the_header(catalogue, root):
    images(root, "{n}.png", ROWS[1:])
    with pytest.raises(UserError, match="line 2: '0' names no file"):
        catalogue.prepare(str(table(root / "labels.csv", "id,kind", "{n},{c}")))


def test_a_label_column_chooses_a_folder_s_table(catalogue, root):
    images(root, "{p}/{n}.png")
    table(root / "meta.csv", "id,site,kind", "{n},{p},{c}")
    assert catalogue.prepare(str(root), None, ReadOptions("kind")).classes == NAMES


@pytest.mark.parametrize(
    ("photo", "mask"),
    [
        ("{c}/a ({n}).png", "{c}/a ({n})_mask.png"),
        ("{c}/{n}.png", "{c}/{n}_Mask_1.bmp"),
        ("{c}/images/{n}.png", "{c}/masks/{n}.png"),
        ("images/{c}/{n}.png", "annotations/{c}/{n}.png"),
    ],
)
def test_masks_are_not_trained_on(catalogue, root, photo, mask):
    images(root, photo)
    images(root, mask)
    try:
        assert read(catalogue, root) == (16, 4)
    except ValueError:  # the advice is to name one top folder
        with pytest.raises(UserError, match=r"as in --data \S*images\."):
            catalogue.prepare(str(root))


def test_a_table_of_images_and_masks_takes_the_images(catalogue, root):
    images(root, "images/{n}.png")
    images(root, "masks/{n}.png", [(n + 1, name) for n, name in ROWS] + ROWS[:1])
    file = table(root / "a.csv", "mask,image,label", "masks/{n}.png,images/{n}.png,{c}")
    assert read(catalogue, file) == (16, 4)


@pytest.mark.parametrize("spelling", ["a\u00a0b", "a  b ", "\ufeffa b\u200b"])
def test_spaces_make_no_class_of_their_own(catalogue, root, spelling):
    rows = [(n, ["a b", spelling, "c", "c"][n % 4]) for n in range(20)]
    images(root, "{c}/{n}.png", rows)
    assert catalogue.prepare(str(root)).classes == ["a b", "c"]
    file = table(root / "a.csv", "path,label", "{n}.png,{c}", rows)
    assert catalogue.prepare(str(file)).train_counts == [8, 8]


def test_only_single_letters_may_differ_in_case_alone(catalogue, root):
    images(root, "images/{n}.png")
    file = table(root / "a.csv", "path,label", "{n}.png,{c}", [(n, "aA"[n % 2]) for n in range(20)])
    assert catalogue.prepare(str(file)).classes == ["A", "a"]
    table(file, "path,label", "{n}.png,{c}pple", [(n, "aA"[n % 2]) for n in range(20)])
    with pytest.raises(UserError, match="'Apple' and 'apple' differ only in case"):
        catalogue.prepare(str(file))


def test_a_fault_in_class_folders_does_not_make_another_table_the_labels(catalogue, root):
    images(root, "{c}/{n}.png")
    (root / "empty").mkdir()
    table(root / "credits.csv", "file,licence", "{n}.png,CC{p}")
    with pytest.raises(UserError, match="'empty' has no images"):
        catalogue.prepare(str(root))


@pytest.mark.parametrize("suffix", ["", ".png"])
def test_a_row_counter_is_no_name(catalogue, root, suffix):
    images(root, "images/{n}.png")
    rows = [f"{line},{n}{suffix},{name}" for line, (n, name) in enumerate(reversed(ROWS))]
    (file := root / "labels.csv").write_text("\n".join([",image,label", *rows]), encoding="utf-8")
    assert read(catalogue, file) == (16, 4)


def test_a_missing_training_image_is_not_taken_from_the_test_folder(catalogue, root):
    images(root, "train/{n}.png", ROWS[1:])
    images(root, "test/{n}.png")
    with pytest.raises(UserError, match="'0' names no file"):
        catalogue.prepare(str(table(root / "train.csv", "id,label", "{n},{c}")))


def test_side_files_that_name_no_image_change_nothing(catalogue, root):
    images(root, "{c}/train_{n}.png")
    for file in list(root.glob("*/*.png")):
        file.with_suffix(".txt").write_text("0 0.5 0.5 0.2 0.2")
    (root / "notes.csv").write_text("café,thé\n1,2", encoding="cp1252")
    assert read(catalogue, root) == (16, 4)


@pytest.mark.parametrize("mask", ["{c}/masks/{n}.png", "{c}/photos/{n}.png"])
def test_a_twin_of_few_colours_is_a_mask_but_a_class_called_mask_stays(catalogue, root, mask):
    for n, name in [(n, "mask" if n % 2 else "bare") for n in range(20)]:
        put(picture(n), root / f"{name}/photos/{n // 2}.jpg")
        put(picture(n).convert("1"), root / mask.format(c=name, n=n // 2))
        put(picture(n), root.with_name("faces") / f"{name}/{n // 2}.png")
    for data in (root, root.with_name("faces")):
        assert catalogue.prepare(str(data)).train_counts == [8, 8]
