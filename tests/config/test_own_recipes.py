"""The defaults for small sets and for pretrained backbones."""

from pathlib import Path

import pytest
from support import backbones, tiny
from support.jobs import spec_for

from cilrepro import api
from cilrepro.config import own_recipes
from cilrepro.core import Fit
from cilrepro.datasets.named import NAMED
from cilrepro.method_files import built_in
from cilrepro.pretrained.external import ExternalBackbone
from cilrepro.weights.pinned import VIT_SMALL

OWN = NAMED["cifar10"].outline("photos")
DECLARING = """
from cilrepro import core

class Mine(core.Method):
    class Settings(core.Method.Settings):
        backbone: str = "{backbone}"

    def __init__(self, settings, setup):
        super().__init__(settings, setup)
        self.network = setup.network()

    def plan(self, task):
        return [core.supervised(self.network, core.Draw(task.train), task.seen, self.settings)]

    def predict(self, images):
        return self.network(images).logits
"""


@pytest.fixture
def model(cli):
    backbones.write_folder(Path("model"))
    return "timm:./model"


def test_each_task_gets_enough_steps_however_small_it_is(cli, photos, monkeypatch):
    """The tasks have 60 and 20 images: two steps an epoch, and one."""
    monkeypatch.setattr(own_recipes, "LEAST_STEPS", 30)
    words = ["run", "finetune", "--data", photos, "--set", "task_sizes=3,1"]
    status, output = cli(*words, "--out", "a")
    run = api.load_run("a")
    assert status == 0 and [fit["epochs"] for (fit,) in run.record["fits"]] == [15, 30]
    assert run.curve["step"].max() == 60 and f"cilrepro run slda --data {photos}" in output
    cli(*words, "--set", "epochs=2", "--out", "b")
    assert api.load_run("b").curve["step"].max() == 6


@pytest.mark.parametrize("profile", ["quick", "laptop", "paper"])
def test_the_named_sets_keep_their_schedule(profile):
    assert spec_for("mitm", OWN, profile).settings["least_steps"] == own_recipes.LEAST_STEPS
    assert (
        spec_for("mitm", NAMED["cifar10"].outline("cifar10"), profile).settings["least_steps"] == 0
    )


def test_a_phase_that_is_long_enough_is_not_lengthened():
    run = tiny.runner("lwf-ldc", least_steps=36, projector_steps=60)
    planned, used = (
        [phase.steps for phase in plan(run.tasks[1]) if isinstance(phase, Fit)]
        for plan in (run.method.plan, run.plan)
    )
    assert (planned[0], used[0]) == (12, 36) and planned[1] == used[1] > 36


@pytest.mark.parametrize("profile", ["quick", "laptop", "slim"])
@pytest.mark.parametrize("data", [OWN, NAMED["digits"].outline("digits")], ids=["own", "digits"])
def test_a_declared_backbone_stays_and_gets_its_recipe(model, profile, data):
    Path("mine.py").write_text(DECLARING.format(backbone=model))
    spec = spec_for("mine.py", data, profile)
    assert (spec.backbone.name, spec.settings["optimiser"]) == (model, "adam")


def test_adam_s_first_step_moves_the_backbone_a_hundredth_as_far_as_the_head(model):
    run = tiny.runner("finetune", backbone=model)
    before = tiny.snapshot(run.method)
    next(run.run())
    moved = {name: (t - before[name]).abs().max() for name, t in tiny.snapshot(run.method).items()}
    assert moved.pop("network.head.weight") == pytest.approx(5e-3, rel=0.01)
    assert max(moved[name] for name in moved if "backbone" in name) == pytest.approx(5e-5, rel=0.01)


@pytest.mark.parametrize("method", sorted(built_in().keys() - {"ucir", "podnet"}))
def test_no_phase_trains_pretrained_weights_at_a_rate_from_scratch(model, method):
    run = tiny.runner(method, backbone=model)
    rates = {
        (fit.schedule.optimiser, round(fit.schedule.lr * fit.schedule.backbone_lr_factor, 9))
        for fit in tiny.fits(run)
        if any(isinstance(m, ExternalBackbone) for each in fit.optimise for m in each.modules())
    }
    frozen = type(run.method).trains_no_network(run.method.settings)
    assert rates == (set() if frozen else {("adam", 5e-5)})


def test_a_file_without_weights_and_a_chosen_sgd_keep_the_method_s_recipe(cli):
    file = backbones.write_file(Path("backbone"))
    assert spec_for("mitm", OWN, "paper", {"backbone": str(file)}).settings["optimiser"] == "adam"
    old = spec_for("mitm", OWN, "paper", {"backbone": VIT_SMALL.name, "optimiser": "sgd"})
    file.write_text(file.read_text().replace("if pretrained", "if False"))
    for spec in (old, spec_for("mitm", OWN, "paper", {"backbone": str(file)})):
        assert (spec.settings["optimiser"], spec.settings["lr"]) == ("sgd", 0.01)
