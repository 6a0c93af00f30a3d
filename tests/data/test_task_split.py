"""A user's own cut into tasks."""

import json
import unicodedata
from pathlib import Path

import pandas as pd
import pytest
from support.jobs import spec_for
from support.projects import paint

from cilrepro.cli.options import parse_settings
from cilrepro.config.prepared import current_catalogue
from cilrepro.data.task_split import TaskSplit


def spec(*words):
    data = current_catalogue().prepare("digits")
    return spec_for("finetune", data, "quick", parse_settings(list(words)))


@pytest.mark.parametrize(
    ("words", "sizes"),
    [
        ("", [10] * 10),
        ("classes=10 tasks=3", [4, 3, 3]),
        ("classes=7", [3, 2, 2]),
        ("classes=9 first_task=4", [4, 3, 2]),
        ("classes=5 first_task=4", [4, 1]),
        ("classes=10 task_sizes=5,2,3", [5, 2, 3]),
        ("classes=10 task_sizes=[5,2,3] tasks=3", [5, 2, 3]),
        ("task_sizes=100", [100]),
    ],
)
def test_task_sizes(cli, words, sizes):
    found = spec(*words.split())
    assert (found.task_sizes, found.settings["tasks"]) == (sizes, len(sizes))


@pytest.mark.parametrize("order", ["03,00,10", "[03, 00, 10]", "03, 00, 10, 11", '["03",00,10]'])
def test_class_names_that_look_like_numbers_stay_names(cli, order):
    assert spec(f"class_order={order}", "classes=3").class_order == ["03", "00", "10"]


def test_no_class_is_lost_or_repeated_in_any_cut():
    for count in range(1, 14):
        names = [str(label) for label in range(count)]
        for tasks in range(1, count + 1):
            cut = TaskSplit(tasks=tasks, class_order=tasks)
            sizes = cut.sizes(count)
            assert (len(sizes), sum(sizes)) == (tasks, count) and max(sizes) - min(sizes) <= 1
            assert sorted(cut.order(names)) == list(range(count))


def test_an_explicit_order_decides_which_images_each_task_has(cli, photos):
    paint(photos / "test", 9, {"=sum": (0, 0, 0)}, seed=1)
    order = unicodedata.normalize("NFD", "=sum,café noir,007,<b>&x")
    words = ["--set", f"class_order={order}", "--set", "task_sizes=1,3", "--set", "epochs=1"]
    assert cli("run", "finetune", "--data", photos, "--out", "out", *words)[0] == 0
    record = json.loads(Path("out/run.json").read_text())
    assert record["class_order"] == ["=sum", "café noir", "007", "<b>&x"]
    assert pd.read_csv("out/accuracy.csv")["total"].tolist() == [9, 9, 15]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("task_sizes=2,1", "add up to 3, but there are 4 classes. Change task_sizes, or set"),
        ("task_sizes=3,3", "add up to 6"),
        ("task_sizes=4,0", "greater than 0"),
        ("task_sizes=2,2 tasks=3", "but tasks is 3"),
        ("tasks=5", "4 classes cannot be cut into 5 tasks"),
        ("class_order=007,=sum", "lacks <b>&x, café noir"),
        ("class_order=007,007", "names '007' 2 times"),
        ("class_order=007,sum", "Did you mean '=sum'?"),
        ("class_order=-1", "greater than or equal to 0"),
    ],
)  # fmt: skip
def test_a_cut_that_does_not_fit_is_refused(cli, photos, words, message):
    chosen = [f"--set={word}" for word in words.split()]
    status, output = cli("run", "finetune", "--data", photos, "--out", "out", *chosen)
    assert (status, Path("out").exists()) == (2, False) and message in output


def test_a_task_of_one_image_is_refused(cli, photos):
    for split in ("train", "test"):
        paint(photos / split, 1, {"rare": (9, 9, 9)})
    status, output = cli("run", "finetune", "--data", photos, "--out", "out", "--tasks", "5")
    assert status == 2 and "only one training image, of 'rare'" in output
