"""Every method keeps the contracts, and each contract catches a method that breaks it."""

from functools import cache
from pathlib import Path

import pytest
from support import tiny

from cilrepro.contracts import checks
from cilrepro.contracts.checks import CONTRACTS, verdict


@cache
def subject(method):
    """Batches of 12 cut an epoch to four steps, of which the last is still a short one."""
    given = tiny.subject(method)
    return tiny.MethodUnderTest(given.method, given._chosen | {"batch_size": 12})


@pytest.mark.parametrize("contract", CONTRACTS, ids=lambda contract: contract.__name__)
@pytest.mark.parametrize("method", tiny.METHODS, ids=tiny.short_name)
def test_it_is_kept(method, contract):
    contract(subject(method))


SOUND = """
import random
from dataclasses import replace
import torch
from torch.nn.functional import cross_entropy
from cilrepro.core import *

class Mine(Method):
    def __init__(self, settings, setup):
        super().__init__(settings, setup)
        self.network, self.other, self.kept = setup.network(), setup.network("other"), {}
        self.register_buffer("count", torch.zeros(()))
        # init

    def plan(self, task):
        def loss(batch):
            logits = self.network(batch["x"].images).logits[:, task.seen]
            error = cross_entropy(logits, batch["x"].labels)
            # loss
            return Loss({"error": error})
        data, own = {"x": Draw(task.train)}, [self.network]
        # plan
        return [Fit("main", loss, data, own, own, self.settings)]

    def predict(self, images):
        scores = self.network(images).logits
        # predict
        return scores
"""
FAULTS = [
    ("the_first_task", "predict", "scores = -scores", "0 of 20"),
    ("the_seed", "loss", "error = error * random.random()", "Two runs of one seed differ"),
    ("a_resumed", "loss", "self.kept[0] = k = self.kept.get(0, 1) * 0.9; error *= k", "resumed"),
    ("no_test_image", "plan", "data = self.kept.setdefault(0, data)", "another task"),
    ("no_test_image", "predict", "self.count += images.float().mean()", "change count"),
    ("stored_images", "init", "self.memory = ReplayBuffer(5, setup.pixels)", "5 images, but"),
    ("planning", "plan", "self.count += 1", "plan changes count"),
    ("all_state", "loss", "self.count = self.count + 1", "count came after __init__"),
    ("all_state", "init", "self.means = torch.zeros(3)", "would miss means"),
    ("a_fit_moves", "loss", "self.other.head.bias.data += 1", "moves other.head.bias"),
    ("a_step", "loss", "error = error / error.item()", "line 19: error = error / error.item()"),
    ("evaluation", "predict", "self.count += 1", "eval_every changes count"),
    ("a_prediction", "predict", "scores = scores - scores.mean(dim=0)", "other images"),
    ("a_prediction", "predict", "scores = scores.repeat(1, 2)", "(60, 12), not (60, 6)"),
    ("losses", "loss", "error = error.bfloat16()", "error is not fp32"),
    ("a_shared", "loss", "error = error * self.settings.lr", "with another lr"),
    ("tasks_may", "loss", "logits.view(len(logits), task.index + 1, 2)", "RuntimeError"),
]  # fmt: skip


@pytest.mark.parametrize(("start", "place", "line", "message"), FAULTS, ids=[f[0] for f in FAULTS])
def test_a_fault_is_caught_and_explained(tmp_path, start, place, line, message):
    source = SOUND.replace(f"# {place}", line)
    if start == "a_shared":
        source += "\n    later_settings = ('lr',)\n"
    (file := tmp_path / "mine.py").write_text(source)
    (contract,) = (each for each in checks.CONTRACTS if each.__name__.startswith(start))
    assert message in verdict(contract, tiny.subject(str(file)))


def test_each_contract_has_a_fault_that_it_catches():
    starts = tuple(start for start, *_ in FAULTS)
    assert [c.__name__ for c in CONTRACTS if not c.__name__.startswith(starts)] == []


def test_the_command_passes_a_sound_method_and_fails_a_faulty_one(cli):
    Path("mine.py").write_text(SOUND)
    assert cli("contracts", "mine.py", "--set", "lr=0.02")[0] == 0
    Path("mine.py").write_text(SOUND.replace("# init", "self.means = torch.zeros(3)"))
    status, output = cli("contracts", "mine.py")
    assert (status, output.count("FAILED")) == (1, 1) and "breaks 1 of the 14" in output
    assert cli("contracts", "mine.py", "--set", "rl=1")[0] == 2
