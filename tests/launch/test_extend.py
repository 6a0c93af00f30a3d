"""`cilrepro extend` and `Run.extend`."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch
from safetensors.torch import load_file
from support import backbones
from support.extending import BRIEF, NEW, OLD, PIXEL_MEANS, contents, joined, photo_set
from support.projects import ROOT

from cilrepro import api
from cilrepro.method_files import built_in
from cilrepro.store.counts import Counts, read_classifier_counts
from cilrepro.training.checkpoint import Checkpoint

KNOWN = {"007": (170, 60, 60), "dark": (20, 20, 20)}


@pytest.fixture(autouse=True)
def sets(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    photo_set("old", OLD)
    photo_set("new", NEW, seed=1)


def weights(run):
    return load_file(run.path / "model.safetensors")


def forget_images():
    shutil.rmtree("cache/cilrepro/images")


def test_an_extended_run_has_the_results_of_one_run_of_all_tasks(cli):
    """`twin` has the colour of an old class, so the last task costs that class some images."""
    photo_set("third", {"twin": OLD["007"], "violet": (150, 0, 150)}, seed=2)
    shutil.copy(PIXEL_MEANS, "mine.py")
    chosen = {"classifier": "gaussian", "keep_tasks": True}
    first = api.run("mine.py", "old", "a", settings=chosen)
    order = {"class_order": [*OLD, *NEW, "twin", "violet"]}
    whole = api.run("mine.py", joined("all", "old", "new", "third"), "w", settings=chosen | order)
    Path("mine.py").unlink()
    shutil.rmtree("old")
    before = contents("a")
    last = first.extend("new", "b").extend(Path("third"), "c")
    assert contents("a") == before
    assert last.metrics == whole.metrics and 50 < last.metrics["faa"] < 100
    pd.testing.assert_frame_equal(last.accuracy, whole.accuracy)
    pd.testing.assert_frame_equal(last.curve, whole.curve)
    torch.testing.assert_close(weights(last), weights(whole), rtol=0, atol=0)
    ours, theirs = (read_classifier_counts(each.path) for each in (last, whole))
    assert all(ours[key].values.tolist() == theirs[key].values.tolist() for key in theirs)
    assert (len(first.record["extends"]), len(last.record["extends"])) == (0, 2)
    assert last.record["extends"][0]["key"] == first.record["key"]
    assert last.record["class_counts"] == [8] * 8 and last.record["method"] == "mine.py"

    shutil.rmtree("a"), shutil.rmtree("b")
    images = torch.randint(256, (5, 16, 16, 3))
    for task in range(1, 5):
        scores = last.load_model(task=task)(images)
        assert scores.shape == (5, 2 * task)
        torch.testing.assert_close(scores, whole.load_model(task=task)(images))
    assert "\tyellow\t" in cli("predict", "c", "new/test/yellow/1-0.png")[1]


FROZEN = {"simplecil": {}, "slda": {}, "ranpac": {"width": 40, "penalty": 1.0}}


@pytest.mark.parametrize("method", [str(PIXEL_MEANS), *FROZEN], ids=lambda name: Path(name).stem)
def test_more_images_of_known_classes_equal_learning_all_at_once(method):
    """With new and known classes in one task, and then with known ones alone."""
    settings = {"backbone": "convnet", "precision": "fp32", "threads": 1} | FROZEN.get(method, {})
    mixed = joined("mixed", "new", photo_set("known", KNOWN, seed=2))
    only_known = photo_set("more", {"white": NEW["white"], "007": OLD["007"]}, seed=3)
    last = api.run(method, "old", "a", settings=settings).extend(mixed, "b").extend(only_known, "c")
    settings |= {"tasks": 1, "class_order": [*OLD, *NEW]}
    whole = api.run(method, joined("all", "old", mixed, only_known), "w", settings=settings)
    assert last.record["task_sizes"] == [2, 2, 2, 0]
    assert last.record["class_counts"] == whole.record["class_counts"] == [24, 8, 8, 16, 16, 8]
    assert last.accuracy["total"].tolist()[-4:] == [6, 6, 12, 6]
    assert last.metrics["faa"] == whole.metrics["faa"]
    images = torch.randint(256, (8, 16, 16, 3), generator=torch.Generator().manual_seed(0))
    ours, theirs = last.load_model()(images), whole.load_model()(images)
    torch.testing.assert_close(ours, theirs, rtol=0, atol=1e-3 * theirs.abs().max().item())
    with pytest.raises(api.UserError, match="no new training image"):
        last.extend("known", "d")


def test_an_interrupted_extension_ends_like_an_unbroken_one(cli, monkeypatch):
    settings = BRIEF | {"buffer": 12, "min_acc_scan": True, "classifier": "ridge"}
    first = api.run("mitm-replay", "old", "a", settings=settings)
    unbroken, write, saved = first.extend("new", "b"), Checkpoint.write, []

    def stop(checkpoint, position, groups):
        write(checkpoint, position, groups)
        saved.append(position.step)
        raise KeyboardInterrupt

    def interrupt(out):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Checkpoint, "due", lambda _: True)
            patch.setattr(Checkpoint, "write", stop)
            first.extend("new", out)

    interrupt("c"), interrupt("c"), interrupt("d")
    assert saved == [5, 6, 5]  # the run took four steps
    assert first.extend("new", "c").record["checksums"] == unbroken.record["checksums"]
    assert unbroken.curve["step"].unique().tolist() == [2, 3, 4, 5, 6]
    counts = Counts.read(unbroken.path)
    assert counts.lowest["task"].tolist() == [1, 2] and unbroken.record["min_acc_exact"]
    assert counts.boundaries["step"].tolist() == [3, 4, 5, 6]
    assert set(weights(unbroken)["memory.labels"].tolist()) & {0, 1, 2, 3}

    forget_images()
    status, output = cli("extend", "a", "--data", "new", "--out", "d")
    assert status == 0 and "The task starts again" in output
    torch.testing.assert_close(weights(api.load_run("d")), weights(unbroken), rtol=0, atol=0)
    assert api.load_run("d").curve.query("during_task == 3")["task"].unique().tolist() == [3]


@pytest.mark.parametrize("damaged", [False, True])
def test_without_the_old_test_images_their_metrics_are_null(cli, damaged):
    first = api.run("finetune", "old", "a", settings=BRIEF)
    if damaged:
        file = Path(f"cache/cilrepro/images/{first.record['data']['fingerprint']}.safetensors")
        file.write_bytes(file.read_bytes()[:-9] + b"123456789")
    else:
        forget_images()
    status, output = cli("extend", "a", "--data", "new", "--out", "b")
    assert status == 0 and "tasks 1, 2 are gone" in output and "old classes" not in output
    done = api.load_run("b")
    assert done.accuracy.query("after_task == 3")["task"].tolist() == [3]
    assert [name for name, value in done.metrics.items() if value is not None] == ["new_task_acc"]
    assert "FAA undefined" in repr(done) and done.record["unscored_tasks"] == [1, 2]


def test_a_released_run_is_extended_with_chosen_classes(cli):
    words = ["extend", ROOT / "tests/formats/run-1", "--data", "digits", "--out", "b"]
    status, output = cli(*words, "--classes", "00,01")
    assert status == 2 and "no new training image" in output
    assert not Path("b").exists()
    status, output = cli(*words, "--classes", "10,04")
    done = api.load_run("b")
    assert done.record["class_order"] == ["00", "01", "02", "03", "10", "04"]
    *old, new = done.accuracy["accuracy"][-3:]
    assert new > 80 and f"new classes    {new:9.2f}" in output
    assert f"old classes    {sum(old) / 2:9.2f}  (60.00 before)" in output
    assert "holds a different run: it learned other classes" in cli(*words, "--classes=11,04")[1]
    assert "from a task of one class" in cli(*words, "--classes", "04")[1]
    assert "Unknown class '4'" in cli(*words, "--classes", "4,10")[1]


def test_new_images_are_read_at_the_run_s_size_and_the_key_covers_the_run(cli):
    runs = [api.run(PIXEL_MEANS, "old", f"a{n}", image_size=24, seed=n, flip=False) for n in (0, 1)]
    done = runs[0].extend("new", "b")
    assert done.record["stored_shape"] == [24, 24, 3] and not done.record["data"]["mirror"]
    with pytest.raises(api.UserError, match="it extends another run"):
        runs[1].extend("new", "b")
    with pytest.raises(api.UserError, match=r"fixed size of 16×16.*\nThat is the run's size"):
        runs[0].extend("digits", "c")
    for out, message in (("a0/b", "never changes a0"), ("new/b", "would be read as a class")):
        with pytest.raises(api.UserError, match=message):
            runs[0].extend("new", out)


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("joint", "learns all classes at once"),
        ("der", "trains the outputs of the classes still to come"),
        ("logit-distillation", "with --set ce_scope=seen"),
        ("mine.py", "cannot be extended safely"),
    ],
)
def test_a_method_that_needs_its_future_is_refused(cli, method, message):
    everything = "slice(0, self.setup.classes)"
    Path("mine.py").write_text(built_in()["finetune"].read_text().replace("task.seen", everything))
    api.run(method, "old", "a", settings=BRIEF)
    status, output = cli("extend", "a", "--data", "new", "--out", "b")
    assert status == 2 and message in output and not Path("b").exists()


def test_another_person_s_method_is_run_only_on_request(cli):
    api.run(PIXEL_MEANS, "old", "a")
    shutil.rmtree("cache/cilrepro/methods")
    words = ["extend", "a", "--data", "new", "--out", "b"]
    assert cli(*words)[0] == 2 and cli(*words, "--method", "a/method_copy.py")[0] == 0


def test_unlabelled_images_that_are_gone_must_be_named_again():
    loose = photo_set("loose", {"grey": (90, 90, 90), "pink": (220, 120, 120)}, seed=4)
    first = api.run("dmc", "old", "a", settings=BRIEF | {"auxiliary": "loose"})
    kept = first.extend("new", "b")
    forget_images()
    for auxiliary, message in ((None, "no longer in the cache"), ("new", "would be replay")):
        with pytest.raises(api.UserError, match=message):
            first.extend("new", "c", auxiliary=auxiliary)
    again = first.extend("new", "c", auxiliary=loose)
    torch.testing.assert_close(weights(again), weights(kept), rtol=0, atol=0)


def test_images_that_stay_on_disk_are_scored_too(monkeypatch):
    monkeypatch.setattr("cilrepro.datasets.storing.MAX_RESIDENT_BYTES", 0)
    done = api.run(PIXEL_MEANS, "old", "a").extend("new", "b")
    assert done.record["data"]["mapped"] and done.accuracy["correct"].tolist()[-3:] == [6, 6, 6]


@pytest.mark.parametrize("data", ["one", "one/train", "labels.csv"])
def test_one_class_can_be_added(data):
    photo_set("one", {"white": NEW["white"]})
    lines = [f"{file},white\n" for file in Path("one").glob("train/*/*")]
    Path("labels.csv").write_text("".join(["path,label\n", *lines]))
    done = api.run(PIXEL_MEANS, "old", "a").extend(data, "b")
    assert done.record["class_order"][4:] == ["white"] and done.metrics["faa"] == 100


@pytest.mark.parametrize("kind", ["write_file", "write_folder"])
def test_a_frozen_backbone_is_extended_without_its_original_files(kind):
    made = getattr(backbones, kind)(Path("backbone"))
    settings = {"backbone": str(made) if kind == "write_file" else "./backbone", "shrinkage": 0.1}
    first = api.run("slda", "old", "a", settings=settings)
    settings |= {"tasks": 3, "class_order": [*OLD, *NEW]}
    whole = api.run("slda", joined("all", "old", "new"), "w", settings=settings)
    shutil.rmtree("backbone")
    last = first.extend("new", "b")
    shutil.rmtree("a")
    images = torch.randint(256, (8, 16, 16, 3), generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(last.load_model()(images), whole.load_model()(images))


def test_a_trained_timm_backbone_goes_on_from_its_own_weights():
    backbones.write_folder(Path("backbone"))
    settings = BRIEF | {"backbone": "./backbone", "lr": 1e-9}
    first = api.run("lwf-ss", "old", "a", settings=settings)
    before, after = weights(first), weights(first.extend("new", "b"))
    names = [name for name in before if name.endswith("patch_embed.proj.weight")]
    assert names and all(torch.allclose(before[name], after[name]) for name in names)
