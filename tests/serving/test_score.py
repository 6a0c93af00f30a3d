"""The score is the chance that an answer is right, and is low for an unknown image."""

import json
import math
import shutil
from itertools import product
from pathlib import Path

import pytest
import torch
from PIL import Image
from support.extending import BRIEF, NEW, OLD, PIXEL_MEANS, joined, photo_set
from support.pictures import picture, put
from support.projects import ROOT

from cilrepro import api
from cilrepro.core import ClassStatistics
from cilrepro.serving.score import Score

FROZEN = {"backbone": "convnet", "precision": "fp32", "threads": 1}


@pytest.fixture(autouse=True)
def own_cache(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_scores_are_calibrated_whatever_the_outputs_scale(scale):
    random = torch.Generator().manual_seed(0)
    means = torch.randn(8, 16, generator=random) / 1.5

    def draw(classes):
        labels = torch.tensor(classes).repeat(500)
        features = means[labels] + torch.randn(len(labels), 16, generator=random)
        return scale * (features @ means[:5].T - means[:5].square().sum(1) / 2), features, labels

    known = ClassStatistics(5, 16)
    known.add(*draw(range(5))[1:])
    score = Score.fit(known, *draw(range(5)))
    assert score.temperature.item() == pytest.approx(
        scale, rel=0.15
    )  # the outputs are true log-odds
    outputs, features, labels = draw(range(5))
    scores, familiar = score(outputs, features)
    assert torch.equal(scores.argmax(dim=1), outputs.argmax(dim=1))
    accuracy = (outputs.argmax(dim=1) == labels).float().mean()
    assert scores.amax(dim=1).mean().item() == pytest.approx(accuracy.item(), abs=0.04)
    assert familiar.float().mean() > 0.95 > score(*draw([5, 6, 7])[:2])[1].float().mean() + 0.15


def test_a_worked_score():
    """The whitened cosines are 1 and 0.6: at the usual familiarity, and two deviations below."""
    usual, outputs = torch.tensor([1, 0.2]), torch.tensor([[2 * math.log(3), 0]] * 2)
    score = Score(
        torch.tensor(2.0),
        torch.tensor([[1.0, 0], [0, 2]]),
        torch.tensor([[1.0, 0], [-1, 0]]),
        usual,
    )
    scores, familiar = score(outputs, torch.tensor([[5.0, 0], [3, 2]]))
    factors = [1.005 * share / (share + 0.005) for share in (0.5, 0.02275)]
    assert scores[:, 0].tolist() == pytest.approx([0.75 * each for each in factors], rel=1e-3)
    assert familiar.tolist() == [True, False]


def scores(run, folder):
    return run.load_model().predict(folder)["score"]


@pytest.mark.parametrize("cache", ["kept", "gone"])
def test_a_colour_is_unfamiliar_until_the_run_has_learned_it(cli, cache):
    first = api.run("slda", photo_set("old", OLD, test=8), "a", settings=FROZEN)
    photo_set("new", NEW, seed=1, test=8)
    if cache == "gone":
        shutil.rmtree("cache")
    assert scores(first, "old/test").median() > 0.8 and scores(first, "new").max() < 0.5
    assert "32 of 32 images" in cli("predict", "a", "new")[1]
    last = first.extend("new", "b")
    assert min(scores(last, each).median() for each in ("old/test/007", "new/test")) > 0.7


def test_a_trained_method_has_no_score_without_its_old_images(cli):
    first = api.run("finetune", photo_set("old", OLD), "a", settings=BRIEF)
    photo_set("new", NEW, seed=1)
    assert scores(first.extend("new", "b"), "new").between(0, 1).all()
    shutil.rmtree("cache")
    assert scores(first.extend("new", "c"), "new").isna().all()
    status, output = cli("predict", "c", "new/test/white/1-0.png", "--json")
    assert status == 0 and '"score": null' in output
    assert scores(first.extend(joined("grown", "old", "new"), "d"), "new").between(0, 1).all()


def test_old_classes_stay_familiar_beside_a_very_uniform_new_one():
    for kind, number in product(range(4), range(30)):
        image = Image.blend(picture(kind), picture([kind, number]), 0.02 if kind == 3 else 0.4)
        put(
            image,
            Path("new" if kind == 3 else "old" if number < 20 else "fresh", f"{kind}/{number}.png"),
        )
    first = api.run("slda", "old", "a", settings=FROZEN)
    before = scores(first, "fresh").median()
    shutil.rmtree("cache")
    assert (
        scores(first.extend("new", "b", allow_near_copies=True), "fresh").median()
        > before - 0.1
        > 0.5
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_run_gets_a_score_and_stays_as_it_is(version):
    Image.new("RGB", (16, 16), "red").save("red.png")
    before = sorted((stored := ROOT / f"tests/formats/run-{version}").iterdir())
    assert 0 <= scores(api.load_run(stored), "red.png")[0] < 0.5
    assert sorted(stored.iterdir()) == before


def test_another_model_s_score_is_not_used():
    first, other = (
        api.run(PIXEL_MEANS, photo_set(n, OLD, seed=len(n)), f"{n}-run") for n in ("a", "bb")
    )
    expected = scores(first, "a/test")
    shutil.copy(other.path / "score.safetensors", first.path)
    assert scores(first, "a/test").equals(expected)


def test_predict_takes_folders_and_gives_the_best_classes(cli):
    api.run(PIXEL_MEANS, photo_set("old", OLD), "a")
    Path("old/test/dark/notes.txt").write_text("no image")
    status, output = cli("predict", "a", "old/test/dark", "--top", 2, "--json")
    rows = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    assert status == 0 and [row["path"] for row in rows] == [
        f"old/test/dark/0-{n}.png" for n in range(3)
    ]
    assert all(row["top"][0] == {"class": "dark", "score": row["score"]} for row in rows)
    lines = [
        each.split("\t")
        for each in cli("predict", "a", "old/test/dark", "--top", 2)[1].splitlines()
    ]
    expected = [[r["path"], t["class"], f"{t['score']:.4f}"] for r in rows for t in r["top"]]
    assert lines[:6] == expected
    Path("empty").mkdir()
    assert cli("predict", "a", "empty")[0] == 2
