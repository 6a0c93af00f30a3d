"""`cilrepro inspect`, on runs whose answers can be worked out."""

import json
import os
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch
from PIL import Image
from support.extending import PIXEL_MEANS, photo_set
from support.projects import ROOT, shell

from cilrepro import api
from cilrepro.inspection.findings import examine
from cilrepro.inspection.measures import similarity
from cilrepro.inspection.summary import summary
from cilrepro.store.folder import RunFolder

# Each class's grey level in training, and its two test images'. The second task's 100 takes one
# image of each class of the first. With the task known, only the image at 102 stays wrong.
GREYS = {
    "007": (60, [60, 102]),
    "<b>&x": (140, [140, 110]),
    "=sum": (100, [100, 100]),
    "white": (250, [250, 250]),
}


@pytest.fixture
def done(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name, (train, test) in GREYS.items():
        for part, levels in (("train", [train] * 2), ("test", test)):
            (folder := Path("greys", part, name)).mkdir(parents=True)
            for index, level in enumerate(levels):
                Image.new("L", (16, 16), level).save(folder / f"{index}.png")
    return api.run(PIXEL_MEANS, "greys", "a", settings={"keep_tasks": True}, allow_near_copies=True)


def rows(name):
    return pd.read_csv(f"a/inspect/{name}.csv", keep_default_na=False).values.tolist()


def found(folder):
    return examine(RunFolder(Path(folder)), "cpu", None)


def test_the_page_and_its_files_hold_the_worked_values(cli, done):
    status, output = cli("inspect", "a")
    assert status == 0 and "Not shown" not in output
    assert rows("task_accuracy") == [
        [1, 1, 3, 4, 75, 75],
        [2, 1, 2, 4, 50, 75],
        [2, 2, 4, 4, 100, 100],
    ]
    assert rows("confusion") == [[1, 1, 2, 50], [1, 2, 2, 50], [2, 1, 0, 0], [2, 2, 4, 100]]
    assert rows("classes")[:3] == [
        ["007", 1, 1, 2, 50, "'=sum", 1],
        ["<b>&x", 1, 1, 2, 50, "'=sum", 1],
        ["'=sum", 2, 2, 2, 100, "", 0],
    ]
    assert rows("drift") == [[2, 1, 1, 1, 1, 1]]
    assert ["stored bytes", "statistics", 8 * (4 + 4 * 3 + 3 * 3)] in rows("cost")
    page = Path("a/inspect/index.html").read_text()
    for words in ("25.0 points lost", "is confusion between tasks", "50.0% of their images"):
        assert words in output and words in page
    assert "&lt;b&gt;&amp;x" in page and "<b>&x" not in page and "<script" not in page
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert sum(link.startswith("data:image/png") for link in links) == 5
    assert all(link.startswith("data:") or Path("a/inspect", link).exists() for link in links)

    shutil.rmtree("cache/cilrepro/images")
    status, output = cli("inspect", "a")
    assert status == 0 and "The test images of 'greys' are gone" in output
    assert "are gone" in Path("a/inspect/index.html").read_text()
    assert {file.stem for file in Path("a/inspect").glob("*.csv")} == {"task_accuracy", "cost"}
    assert rows("task_accuracy")[1] == [2, 1, 2, 4, 50, ""]


def test_another_page_is_not_overwritten(cli, done):
    Path("index.html").write_text("mine")
    status, output = cli("inspect", "a", "--out", ".")
    assert status == 2 and "already holds" in output and Path("index.html").read_text() == "mine"


def test_a_dump_is_inspected_through_its_project_s_store(done, monkeypatch):
    stored = shutil.copytree("a", f"project/data/runs/{done.record['key']}")
    shutil.move("cache/cilrepro/images", "project/data/images")
    RunFolder(done.path).copy_dump(dump := Path("project/data/quick/train/x/seed-0"), seconds=None)
    assert found(dump).missing == {} and len(found(dump).tables) == 6
    shutil.rmtree(stored)
    reasons = " ".join(found(dump).missing.values())
    assert "it is a dump" in reasons and "leaves it out" in reasons


def test_another_person_s_method_is_not_run(done):
    shutil.rmtree("cache/cilrepro/methods")
    [reason] = found("a").missing.values()
    assert "loading the model would run it" in reason and "confusion" not in found("a").tables


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_run_is_inspected_without_drift(cli, version):
    stored = ROOT / f"tests/formats/run-{version}"
    findings, metrics = found(stored), json.loads((stored / "metrics.json").read_text())
    [(subject, reason)] = findings.missing.items()
    assert subject.startswith("Drift") and "keep_tasks=true" in reason
    assert f"{metrics['forgetting']:.1f} points lost" in summary(findings)[0]
    assert findings.tables["classes"]["correct"].sum() == round(metrics["faa"] * 0.8)
    cost = findings.tables["cost"].set_index(["measure", "part"])["value"]
    assert cost["parameters", "all"] == 3 * cost["parameters", "middle"] > 0


def test_a_rotation_lowers_the_cosine_but_not_cka():
    square = torch.tensor([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
    assert similarity(square, 3 * square.roll(1, dims=0)) == pytest.approx((0, 1))
    assert similarity(square, square * torch.tensor([1, 0])) == pytest.approx((0.5, 0.5**0.5))


@pytest.mark.tools
def test_the_page_fits_a_phone_even_with_a_long_class_name(cli, done, tmp_path):
    browsers = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    if not (browser := next(filter(shutil.which, browsers), None)):
        pytest.skip("Chromium is not installed")
    done.extend(photo_set("new", {"x" * 120: (9, 9, 9), "<script>": (200, 0, 0)}), "b")
    assert cli("inspect", "b", "--out", "page")[0] == 0
    probe = """<script>onload = () => parent.postMessage([document.documentElement.scrollWidth,
      [...document.images].filter(image => image.naturalWidth).length, document.scripts.length
    ].join(), "*")</script>"""
    Path("probed.html").write_text(Path("page/index.html").read_text() + probe)
    Path("frame.html").write_text(
        "<script>onmessage = event => document.title = event.data</script>"
        '<iframe src="probed.html" width="360" height="800" style="border: 0"></iframe>'
    )
    flags = ["--headless", "--disable-gpu", "--hide-scrollbars", "--virtual-time-budget=5000"]
    flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={tmp_path / 'user'}"]
    dom = shell(tmp_path, browser, *flags, "--dump-dom", (tmp_path / "frame.html").as_uri())
    assert "<title>360,7,1</title>" in dom
