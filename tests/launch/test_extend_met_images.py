"""An image that a run has met keeps its split, and is not counted again."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from support.extending import BRIEF, PIXEL_MEANS
from support.pictures import altered, picture, put

from cilrepro import api


@pytest.fixture(autouse=True)
def own_cache(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def add(folder, classes, numbers):
    """Pictures that say nothing of their class."""
    for name in classes:
        for n in numbers:
            put(picture([n, *name.strip().lower().encode()]), Path(folder, name, f"{n}.png"))
    return folder


def met(run):
    images = pd.read_parquet(run.path / "images.parquet")
    return images.assign(**{"class": [run.record["class_order"][n] for n in images["class"]]})


@pytest.mark.parametrize("cache", ["kept", "gone"])
@pytest.mark.parametrize("export", ["as it was", "renamed", "re-encoded"])
def test_a_folder_that_grew_teaches_only_what_is_new(cache, export):
    first = api.run(PIXEL_MEANS, add("photos", ["lemon", "lime"], range(10)), "a")
    for file in list(Path("photos").glob("*/*")) if export != "as it was" else []:
        image = altered(Image.open(file)) if export == "re-encoded" else Image.open(file)
        put(image, file.with_stem(f"export {file.stem}"))
        file.unlink()
    add("photos", ["lemon"], range(10, 20))
    add("photos", ["plum"], range(10))
    if cache == "gone":
        shutil.rmtree("cache/cilrepro/images")
    last = first.extend("photos", "b")
    images = met(last)
    assert images["class"].value_counts().to_dict() == {"lemon": 20, "lime": 10, "plum": 10}
    assert images["pixels"].is_unique and images.query("task == 1").equals(met(first))
    trained = images.query("split == 'train'")["class"].value_counts()
    assert last.record["class_counts"] == trained[["lemon", "lime", "plum"]].tolist()
    if (cache, export) == ("gone", "re-encoded"):
        assert last.record["unscored_tasks"] == [1]
    else:
        assert last.accuracy["total"].tolist()[:2] == [4, 4]
        assert last.accuracy["total"][1:].sum() == (images["split"] == "test").sum()


def test_the_grown_folder_equals_its_new_classes_alone():
    first = api.run("lwf-ss", add("photos", ["lemon", "lime"], range(10)), "a", settings=BRIEF)
    alone = first.extend(add("new", ["plum", "fig"], range(10)), "b")
    whole = first.extend(add("photos", ["plum", "fig"], range(10)), "c")
    assert whole.record["key"] == alone.record["key"] and whole.metrics == alone.metrics


@pytest.mark.parametrize("cache", ["kept", "gone"])
def test_old_test_images_are_never_trained_on(cli, cache):
    add("photos/train", ["lemon", "lime"], range(8))
    add("photos/test", ["lemon", "lime"], range(8, 14))
    api.run(PIXEL_MEANS, "photos", "a")
    if cache == "gone":
        shutil.rmtree("cache/cilrepro/images")
    status, output = cli("extend", "a", "--data", "photos/test", "--out", "b")
    assert status == 2 and "no new training image" in output and not Path("b").exists()


def test_more_training_images_are_judged_by_the_old_test_images(cli):
    add("photos/train", ["lemon", "lime"], range(8))
    add("photos/test", ["lemon", "lime"], range(8, 14))
    api.run(PIXEL_MEANS, "photos", "a")
    add("photos/train", ["lime"], range(20, 25))
    assert cli("extend", "a", "--data", "photos", "--out", "b")[0] == 0
    done = api.load_run("b")
    assert (done.record["class_counts"], done.accuracy["total"].tolist()) == ([8, 13], [12, 12, 0])
    before, after = done.accuracy["accuracy"][:2]
    assert (done.metrics["faa"], done.metrics["forgetting"]) == pytest.approx(
        (after, before - after)
    )
    assert cli("inspect", "b")[0] == 0
    last = done.extend(add("more", ["plum"], range(5)), "c")
    assert last.accuracy["total"].tolist()[3:] == [12, 0, 1] and last.metrics["aia"] is not None


def test_a_run_without_hashes_goes_by_its_cache_or_refuses():
    first = api.run(PIXEL_MEANS, add("photos", ["lemon", "lime"], range(10)), "a")
    Path("a/images.parquet").unlink()
    add("photos", ["lemon"], range(10, 20))
    assert len(met(first.extend("photos", "b"))) == 30
    shutil.rmtree("cache/cilrepro/images")
    with pytest.raises(api.UserError, match=r"(?s)'lemon', 'lime'.*--allow-near-copies"):
        first.extend("photos", "c")


@pytest.mark.parametrize("spelling", ["lemon ", "lemon\u00a0", "Lemon"])
def test_another_spelling_is_no_new_class(spelling):
    first = api.run(PIXEL_MEANS, add("photos", ["lemon", "lime"], range(10)), "a")
    add("more", [spelling], range(10, 20))
    if spelling == "Lemon":
        with pytest.raises(api.UserError, match="'lemon' and 'Lemon' differ only in case"):
            first.extend("more", "b")
    else:
        assert first.extend("more", "b").record["class_counts"] == [16, 8]


def test_an_image_that_moved_to_another_class_is_reported(cli):
    api.run(PIXEL_MEANS, add("photos", ["lemon", "lime"], range(10)), "a")
    Path("photos/lemon/0.png").rename("photos/lime/moved.png")
    output = cli("extend", "a", "--data", add("photos", ["plum"], range(5)), "--out", "b")[1]
    assert "knows 1 image under another class" in output and len(met(api.load_run("b"))) == 25
