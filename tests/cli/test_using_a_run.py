"""`cilrepro predict`, the Python API and TensorBoard."""

import os
import re
import shutil
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from support import tiny
from support.projects import COLOURS, ROOT, paint
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cilrepro import api
from cilrepro.cli.options import parse_settings
from cilrepro.method_files import built_in, method_file
from cilrepro.store.counts import Counts
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.tensorboard import log_to_tensorboard

BRIEF = {"epochs": 1, "batch_size": 8, "eval_every": 0, "backbone": "convnet"}
OWN = {
    "ranpac": {"width": 100},
    "co2l": {"first_epochs": 1, "buffer": 8},
    "dmc": {"auxiliary": "digits-auxiliary"},
}


@pytest.fixture
def trained(cli, photos):
    return api.run("joint", photos, "out", settings={"epochs": 6, "batch_size": 8})


@pytest.mark.parametrize("method", [*built_in(), "podnet framework=true"])
def test_a_loaded_model_gives_the_counts_of_its_run(cli, photos, method):
    """A fifth class of the first one's colour keeps any classifier from being always right."""
    for seed, (split, count) in enumerate((("train", 6), ("test", 20))):
        paint(photos / split, count, {"twin": COLOURS["007"]}, seed=2 + seed)
    name, *own = method.split()
    settings = BRIEF | OWN.get(name, {}) | {"class_order": 3} | parse_settings(own)
    done = api.run(name, photos, "out", settings=settings)
    model = api.load_run("out").load_model()
    guesses = model.predict(sorted(photos.glob("test/*/*")))
    right = guesses["class"][guesses["class"] == [Path(p).parent.name for p in guesses["path"]]]
    first = done.record["class_order"][:3]
    counts = [right.isin(first).sum(), (~right.isin(first)).sum()]
    assert counts == done.accuracy["correct"][-2:].tolist()


def test_predict_prints_path_class_and_score(cli, trained):
    names = {"a\tb.JPG": "007", os.fsdecode(b"caf\xc3\xa9.webp"): "café noir", "c.bmp": "<b>&x"}
    for file, name in names.items():
        Image.new("RGB", (90, 50), tuple(15 + value for value in COLOURS[name])).save(file)
    status, output = cli("predict", "out", *names)
    lines = [line.split("\t") for line in output.splitlines() if "\t" in line]
    assert status == 0
    assert [line[:2] for line in lines] == [[f.replace("\t", r"\t"), n] for f, n in names.items()]
    model = trained.load_model()
    pixels = torch.tensor(COLOURS["<b>&x"]).add(15).expand(1, model.size, model.size, 3)
    assert float(lines[2][2]) == pytest.approx(model.scored(pixels)[1].max().item(), abs=1e-4)


def test_predict_names_a_bad_file_and_goes_on(cli, trained, photos):
    good = photos / "test/007/0.png"
    Path("cut.png").write_bytes(good.read_bytes()[:200])
    status, output = cli("predict", "out", "cut.png", "absent.png", good)
    assert status == 2 and f"{good}\t007\t" in output
    assert "cut.png cannot be decoded" in output and "absent.png is not a file" in output


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("run.json", None, "holds no run"),
        ("metrics.json", None, "is not finished"),
        ("model.safetensors", None, "it is a dump"),
        ("model.safetensors", "cut", "model.safetensors is cut, damaged or edited"),
    ],
)
def test_a_folder_without_a_whole_run_is_refused(cli, trained, photos, file, content, message):
    Path("out", file).unlink()
    if content:
        Path("out", file).write_text(content)
    status, output = cli("predict", "out", photos / "test/007/0.png")
    assert status == 2 and message in output


def test_an_own_method_s_model_outlives_its_file_but_never_runs_unasked(cli, photos, monkeypatch):
    marker, image = Path("ran").absolute(), photos / "test/007/0.png"
    Path("mine.py").write_text(method_file("joint").read_text())
    api.run("mine.py", photos, "out", settings={"epochs": 6, "batch_size": 8})
    Path("mine.py").unlink()
    monkeypatch.chdir(photos)
    assert "\t007\t" in cli("predict", "../out", image)[1]

    with (copy := shutil.copytree("../out", Path("theirs")) / "method_copy.py").open("a") as file:
        file.write(f"open({str(marker)!r}, 'w').close()\n")
    status, output = cli("predict", "theirs", image)
    assert (status, marker.exists()) == (2, False) and "If you trust it" in output
    assert cli("predict", "theirs", image, "--method", copy)[0] == 0 and marker.exists()


def test_the_tables_of_a_run(trained):
    assert trained.accuracy.to_dict("list") == {
        **{"after_task": [2, 2], "task": [1, 2], "correct": [10, 10], "total": [10, 10]},
        "accuracy": [100, 100],
    }
    assert (trained.metrics["faa"], trained.curve["step"].max()) == (100, 60)


def test_the_manual_s_example_runs(cli, capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)[1])
    assert "['00', '01', '02', '03', '04', '10', '11', '12'] 16" in capsys.readouterr().out


def scalars(folder):
    events = EventAccumulator(str(folder)).Reload()
    return {
        tag: [(e.step, e.value) for e in events.Scalars(tag)] for tag in events.Tags()["scalars"]
    }


def test_tensorboard_shows_the_curve_and_each_term(cli, photos):
    done = api.run("mitm", photos, "out", settings={"epochs": 6, "batch_size": 8, "eval_every": 7})
    found = scalars("out/tensorboard")
    terms = ("classification", "leading", "trailing")
    assert {tag for tag in found if "loss" in tag} == {f"loss/main/{term}" for term in terms}
    first = done.curve.query("task == 1")
    assert dict(found["accuracy/task 1"]) == pytest.approx(dict(first[["step", "accuracy"]].values))
    assert found["accuracy/seen"][-1] == (60, pytest.approx(done.metrics["faa"]))


def test_the_curve_has_each_task_s_end_even_after_work_that_takes_no_step(cli):
    method = ROOT / "examples/class_means.py"
    done = api.run(method, "digits", "out", seed=np.int64(1), settings={"classes": np.int64(6)})
    ends = done.curve.drop(columns="step").rename(columns={"during_task": "after_task"})
    assert ends.to_dict() == done.accuracy.to_dict() and set(done.curve["step"]) == {24}
    seen = [value for _, value in scalars("out/tensorboard")["accuracy/seen"]]
    assert (len(seen), seen[-1]) == (3, pytest.approx(done.metrics["faa"]))


def test_a_task_s_end_follows_the_different_score_of_its_last_step():
    steps = [[5, 1, 1, 8, 10], [9, 2, 1, 4, 10], [9, 2, 2, 0, 10]]
    ends = [[5, 1, 1, 8, 10], [9, 2, 1, 4, 10], [9, 2, 2, 7, 10]]
    curve = Counts.from_rows(np.array(ends), np.array(steps)).curve
    assert curve.to_numpy().tolist() == steps + ends[1:]


def test_tensorboard_is_live_and_repeats_no_step_after_a_resume(tmp_path):
    def watch():
        run = tiny.runner("finetune", checkpoint=Checkpoint(tmp_path / "saved"))
        return run, log_to_tensorboard(run, tmp_path)

    _, steps = watch()
    list(islice(steps, 25))  # the second task's last step, before its checkpoint
    assert scalars(tmp_path)["accuracy/seen"][-1][0] > 12
    steps.close()
    run, steps = watch()
    list(steps)
    logged = [step for step, _ in scalars(tmp_path)["accuracy/seen"]]
    assert logged == run.curve.rows()[:, 0].unique().tolist()
