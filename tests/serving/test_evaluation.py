"""`cilrepro evaluate`, and the renaming and dropping of classes."""

import shutil
from pathlib import Path

import pytest
import torch
from support.extending import BRIEF, NEW, OLD, PIXEL_MEANS, contents, joined, photo_set

from cilrepro import api


@pytest.fixture
def run(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    photo_set("new", NEW, seed=1)
    return api.run(PIXEL_MEANS, photo_set("old", OLD), "a")


def counts(run, data):
    return run.evaluate(data).drop(columns="accuracy").set_index("class").T.to_dict("list")


@pytest.mark.parametrize("resident_bytes", [0, 10**9], ids=["mapped", "in memory"])
def test_only_images_that_the_run_did_not_train_on_count(cli, run, monkeypatch, resident_bytes):
    monkeypatch.setattr("cilrepro.datasets.storing.MAX_RESIDENT_BYTES", resident_bytes)
    joined("all", "old/train", "old/test", "new/test")
    shutil.move("all/dark/0-0.png", "all/007/misfiled.png")
    shutil.rmtree("cache/cilrepro/images")
    found = counts(run, "all")
    # The test images replaced three training images of their names.
    assert [found[name] for name in ("007", "dark", "white")] == [
        [3, 4, 5, 0],
        [2, 2, 5, 0],
        [0, 0, 0, 3],
    ]
    status, output = cli("evaluate", "a", "--data", "all")
    assert status == 0 and "91.67%" in output and "20 that the run trained on, and 6 of" in output


@pytest.mark.parametrize("data", ["new", "old/train"])
def test_a_set_with_nothing_to_score_is_refused(cli, run, data):
    assert cli("evaluate", "a", "--data", data)[0] == 2


def test_a_run_that_cannot_tell_its_training_images_is_refused(run):
    Path("a/images.parquet").unlink()
    assert run.evaluate("old")["trained"].sum() == 32
    shutil.rmtree("cache/cilrepro/images")
    with pytest.raises(api.UserError, match="--allow-near-copies"):
        run.evaluate("old/test")


@pytest.mark.parametrize("method", ["joint", "der", str(PIXEL_MEANS)], ids=lambda m: Path(m).stem)
def test_any_method_s_classes_are_renamed_and_dropped(cli, run, method):
    first = api.run(method, "old", "first", settings=BRIEF)
    before = contents("first")
    words = ["extend", "first", "--rename", "=sum=blue", "--drop", "007", "--out", "b"]
    assert cli(*words)[0] == 0 == cli(*words)[0] and contents("first") == before
    model, images = api.load_run("b").load_model(), torch.randint(256, (4, 16, 16, 3))
    assert model.classes == ["<b>&x", "blue", "dark"]
    assert torch.equal(model(images), first.load_model()(images)[:, 1:])
    guesses = model.predict("old/test", top=9)
    assert set(guesses["class"]) == set(model.classes) and guesses["score"].between(0, 1).all()
    assert cli("inspect", "b")[0] == 0 and cli(*words[:4], "--out", "b")[0] == 2


def test_an_edited_run_goes_on_under_its_new_names(run):
    grown = joined("grown", "old", "new", photo_set("more", {"dark": OLD["dark"]}, seed=2))
    last = run.extend(grown, "b", rename={"dark": "black"}, drop=["007", "<b>&x"])
    assert last.record["class_order"][3:] == ["black", "white", "yellow"]
    assert last.record["class_counts"] == [8, 8, 8, 16, 8, 8]
    assert last.accuracy["total"].tolist()[-3:] == [0, 6, 9] and last.metrics["faa"] == 100
    assert "007" not in set(last.load_model().predict("old/test/007")["class"])


def test_a_dropped_class_takes_no_other_s_images(run):
    twin = photo_set("twin", {"twin": OLD["007"]}, seed=3, test=20)
    assert run.extend(twin, "b").accuracy["accuracy"].iloc[-1] < 100
    assert run.extend(twin, "c", drop="007").metrics["faa"] == 100


def test_a_folder_that_was_renamed_is_no_new_class(run):
    for split in ("train", "test"):
        Path("old", split, "dark").rename(Path("old", split, "black"))
    grown = joined("grown", "old", "new")
    with pytest.raises(api.UserError, match="--rename dark=black"):
        run.extend(grown, "b")
    assert run.extend(grown, "b", rename={"dark": "black"}).record["taught"] == [*NEW]


@pytest.mark.parametrize(
    "edits",
    [
        {},
        {"rename": {"dark": "007"}},
        {"rename": {"drak": "x"}},
        {"rename": {"007": "Dark"}},
        {"drop": OLD},
    ],
    ids=["nothing", "merge", "typo", "case", "all"],
)
def test_an_edit_that_makes_no_sense_is_refused(run, edits):
    with pytest.raises(api.UserError):
        run.extend(None, "b", **edits)
    assert not Path("b").exists()


def test_a_folder_may_keep_a_renamed_class_s_old_name(run):
    renamed = run.extend(None, "b", rename={"dark": "black"})
    assert counts(renamed, "old")["black"] == [3, 3, 8, 0]
    more = photo_set("more", {"dark": OLD["dark"]}, seed=2)
    assert renamed.extend(joined("grown", "old", more), "c").record["class_counts"] == [8, 8, 8, 16]
    with pytest.raises(api.UserError, match="'black' was once called 'dark'"):
        renamed.extend(more, "d")


def test_all_splits_are_evaluated_whichever_classes_they_have(run):
    photo_set("other", OLD, seed=2, train=2, test=1)
    shutil.move(photo_set("few", {"dark": OLD["dark"]}, seed=3) / "test", "other/val")
    shutil.rmtree("other/test/007")
    assert run.evaluate("other")["total"].tolist() == [2, 3, 3, 6]
    rows = [f"{file},dark,test\n" for file in Path("other/val/dark").iterdir()]
    Path("labels.csv").write_text("".join(["path,label,split\n", *rows]))
    assert counts(run, "labels.csv") == {"dark": [3, 3, 0, 0]}
