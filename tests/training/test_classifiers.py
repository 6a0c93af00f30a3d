"""The settings `classifier` and `drift`."""

from contextlib import suppress

import pandas as pd
import pytest
import torch
from support import tiny

from cilrepro.api import UserError, load_run, run
from cilrepro.config.layers import resolve_settings
from cilrepro.config.profiles import load_profile
from cilrepro.core import ClassStatistics
from cilrepro.method_files import built_in
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.classifiers import OWN
from cilrepro.training.features import predict_with_features
from cilrepro.training.stepper import Stepper

OWN_NETWORK = """
import torch
from torch import nn
from torch.nn.functional import cross_entropy
from cilrepro.core import Draw, Fit, Loss, Method

class Mine(Method):
    def __init__(self, settings, setup):
        super().__init__(settings, setup)
        self.body = nn.Sequential(nn.Flatten(), nn.LazyLinear(7), nn.Dropout(0.5))
        self.body(torch.zeros(1, setup.pixels.size, setup.pixels.size, 3))
        self.head = nn.Linear(7, setup.classes)

    def plan(self, task):
        def loss(batch):
            x = batch["stream"]
            return Loss({"all": cross_entropy(self.predict(x.images), x.labels)})
        return [Fit("main", loss, {"stream": Draw(task.train)}, [self], [self], self.settings)]

    def predict(self, images):
        return self.head(self.body(images / 255))
"""
SMALL = {"tasks": 2, "epochs": 1}


def written(folder, text):
    (folder / "mine.py").write_text(text)
    return str(folder / "mine.py")


def finished(method, **options):
    runner = tiny.runner(method, **options)
    list(runner.run())
    return runner


@pytest.mark.parametrize("method", ["mitm", "er-ace", "own network with dropout"])
def test_a_classifier_changes_no_weight_and_no_count_of_the_method(method, tmp_path):
    method = written(tmp_path, OWN_NETWORK) if " " in method else method
    plain, watched = tiny.finish(method), finished(method, classifier="ridge")
    assert tiny.changed(plain.state, tiny.snapshot(watched.method)) == []
    assert watched.scorer.curves[OWN].rows().tolist() == plain.curve
    assert watched.curve.rows().tolist() != plain.curve


@pytest.mark.parametrize("method", [*built_in(), "bsce framework=true"])
def test_every_method_has_features(method):
    found, images = tiny.runner(method).method.eval(), torch.tensor(tiny.images().test.images[:3])
    scores, features = predict_with_features(found, images)
    assert torch.equal(scores, found.predict(images)) and len(features) == 3


def test_without_drift_the_statistics_are_those_of_each_tasks_end():
    runner, expected = tiny.runner("finetune", classifier="gaussian"), ClassStatistics(6, 64)
    for _ in runner.run():
        if runner.at.phase == 1:
            train, network = runner.tasks[runner.at.task].train, runner.method.network.eval()
            expected.add(network.features(train.images).detach(), train.labels)
    state = runner.scorer.classifiers.state_dict()
    torch.testing.assert_close(state["none.means"], expected.means, atol=1e-4, rtol=1e-4)
    moved = (state["linear.means"] - state["none.means"]).norm(dim=1)
    assert (moved > 1e-3).tolist() == [True] * 4 + [False] * 2


def test_a_step_is_scored_as_if_the_task_ended_there():
    runner = finished("finetune", classifier="gaussian", eval_every=1)
    curve, ends = runner.curve.rows().tolist(), runner.accuracy.rows().tolist()
    assert len(ends) == 6 and all(row in curve for row in ends)


def test_the_scan_finds_the_chosen_classifiers_minimum():
    runner = finished("finetune", classifier="class-mean", eval_every=1, min_acc_scan=True)
    curve = runner.curve.rows()
    lowest = [int(curve[(curve[:, 2] == t) & (curve[:, 1] > t), 3].min()) for t in (1, 2)]
    assert runner.lowest.rows()[:, 3].tolist() == lowest


def test_a_resumed_run_ends_with_the_same_statistics(tmp_path):
    class Stopping(Checkpoint):
        def due(self):
            return runner.at.phase_step in (0, 7)

        def write(self, position, groups):
            super().write(position, groups)
            raise InterruptedError

    while True:
        runner = tiny.runner("mitm", classifier="gaussian", checkpoint=Stopping(tmp_path / "c"))
        with suppress(InterruptedError):
            list(runner.run())
            break
    unbroken = finished("mitm", classifier="gaussian")
    assert tiny.changed(runner.model_state(), unbroken.model_state()) == []
    assert runner.curve.rows().tolist() == unbroken.curve.rows().tolist()
    assert not any(name.endswith("before") for name in runner.model_state())


def test_the_loaded_model_predicts_with_the_chosen_classifier(photos, tmp_path):
    done = run("finetune", photos, tmp_path / "run", settings=SMALL | {"classifier": "gaussian"})
    guesses = done.load_model().predict(sorted((photos / "test").glob("*/*")))
    right = sum(path.split("/")[-2] == name for path, name, _ in guesses.to_numpy())
    table = pd.read_csv(done.path / "classifiers.csv").query("after_task == 2")
    final = table.groupby(["classifier", "drift"], dropna=False)["correct"].sum()
    assert right == final["gaussian", "linear"] == round(done.metrics["faa"] / 5)
    assert len(final) == 7 and right > final["own"].item()


def test_a_grid_of_classifiers_trains_once(cli, photos, tmp_path, monkeypatch):
    steps, step = [], Stepper.step
    monkeypatch.setattr(Stepper, "step", lambda self: steps.append(step(self)))
    words = ["--data", photos, "--tasks", 2, "--set", "epochs=3", "--jobs", 1, "--out", "grid"]
    grid = ["--grid", "classifier=class-mean,ridge", "--grid", "drift=linear,none"]
    assert cli("tune", "finetune", *words, *grid)[0] == 0
    runs = [load_run(file.parent) for file in tmp_path.glob("grid/runs/*/metrics.json")]
    assert len(runs) == 4 and len(steps) == 2 * 3
    for each in runs:
        table, settings = pd.read_csv(each.path / "classifiers.csv"), each.record["settings"]
        own = table[
            (table.classifier == settings["classifier"]) & (table.drift == settings["drift"])
        ]
        assert own["correct"].tolist() == each.accuracy["correct"].tolist()


def test_the_defaults_leave_a_runs_settings_as_they_were():
    plain = resolve_settings("mitm", load_profile("quick"), {})
    assert resolve_settings("mitm", load_profile("quick"), {"classifier": "own"}) == plain
    with pytest.raises(UserError, match="drift does nothing under classifier=own"):
        resolve_settings("mitm", load_profile("quick"), {"drift": "none"})


def test_a_method_keeps_its_own_setting_of_the_same_name(tmp_path):
    own = "class Mine(Method):\n    class Settings(Method.Settings):\n        classifier: int = 1\n"
    runner = finished(written(tmp_path, OWN_NETWORK.replace("class Mine(Method):\n", own)))
    assert runner.method.settings.classifier == 1 and runner.scorer.classifiers is None


def test_unclear_features_are_refused_until_the_method_names_them(cli, photos, tmp_path):
    twice = OWN_NETWORK.replace("/ 255))", "/ 255)) + self.head(self.body(images.flip(2) / 255))")
    words = ["--data", photos, "--set", "classifier=ridge", "--set", "epochs=1", "--out", "run"]
    status, said = cli("run", written(tmp_path, twice), *words)
    assert status == 2 and "2 sets of features" in said and not (tmp_path / "run").exists()
    named = "\n    def extract_features(self, images):\n        return self.body(images / 255)\n"
    (tmp_path / "other").mkdir()
    status, said = cli("run", written(tmp_path / "other", twice + named), *words)
    assert status == 0 and "class-mean  linear" in said
