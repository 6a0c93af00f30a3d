"""Two tasks and an extension must give what three tasks give, or the method is refused."""

import pytest
import torch
from support import tiny
from support.extending import PIXEL_MEANS

from cilrepro.contracts.rehearsal import rehearse
from cilrepro.core import Setup
from cilrepro.core.loading import load_method
from cilrepro.errors import UserError
from cilrepro.method_files import built_in
from cilrepro.training.growth import grown

REFUSED = {"joint", "der", "der++", "er", "er-ace", "x-der", "ewc", "logit-distillation"}
FORMS = [
    *("ewc variant=facil", "lwf variant=facil", "logit-distillation ce_scope=seen"),
    "mitm leading_at_boundary=reset weight_decay=0.01 classifier=gaussian",
    "mitm-replay buffer_per_class=4",
]
SMALLER = {"ranpac": " width=50"}


def fault(method, growing=()):
    subject, real = tiny.subject(method), Setup([2, 3], "convnet", 0, class_counts=[20] * 5)
    return rehearse(load_method(subject.method), subject._settings({}), real, growing)


@pytest.mark.parametrize("method", [*sorted(built_in().keys() - REFUSED), *FORMS])
def test_an_extension_equals_a_longer_run(method):
    method += SMALLER.get(method, "")
    assert not tiny.runner(method).method.needs_future_classes
    assert fault(method) is None


@pytest.mark.parametrize("method", sorted(REFUSED - {"joint"}))
def test_the_others_say_that_they_need_future_classes(method):
    assert tiny.runner(method).method.needs_future_classes


def test_a_softmax_over_all_outputs_is_found_out():
    assert "they differ in network.backbone" in fault("logit-distillation")


@pytest.mark.parametrize(
    ("state", "update", "message"),
    [
        ("torch.zeros(setup.classes, 2)", "self.own[task.new] += 1", None),
        ("torch.zeros(2, len(setup.task_sizes))", "self.own[:, task.index] += 1", None),
        ("torch.zeros(2 * setup.classes)", "self.own.view(2, -1)[:, task.new] += 1", "in own"),
        ("torch.tensor(1 / setup.classes)", "pass", "differ in own"),
        ("torch.zeros(())", "self.own += task.seen.stop < self.setup.classes", "differ in own"),
        ("torch.zeros(9 - setup.classes)", "pass", "cannot be carried over"),
    ],
)
def test_state_that_a_copy_would_get_wrong_is_found_out(tmp_path, state, update, message):
    source = PIXEL_MEANS.read_text().replace(
        "\n    def plan", f"        self.register_buffer('own', {state})\n\n    def plan"
    )
    source = source.replace("        for sample", f"        {update}\n        for sample")
    (file := tmp_path / "mine.py").write_text(source)
    found = fault(str(file))
    assert message in found if message else found is None


def test_growth_that_the_trial_did_not_see_is_refused():
    assert fault(str(PIXEL_MEANS), ["statistics.means"]) is None
    assert "statistics.scatter would grow" in fault(str(PIXEL_MEANS), ["statistics.scatter"])


def test_a_stored_tensor_fills_the_leading_part():
    fresh = {"a": torch.zeros(2, 3), "added": torch.ones(1)}
    state = grown({"a": torch.tensor([[1.0, 2.0]])}, fresh)
    assert state["a"].tolist() == [[1, 2, 0], [0, 0, 0]] and state["added"].tolist() == [1]
    assert not fresh["a"].any()
    with pytest.raises(UserError, match=r"'gone' has the shape \(1,\)"):
        grown({"gone": torch.ones(1)}, fresh)
