"""MITM, its ablations and the two bounds against hand-worked cases, and MITM's open readings."""

from math import exp, log

import pytest
import torch
from support import tiny
from support.worked import Fixed, batch, make, phase, sample, task

from cilrepro.training.stepper import Stepper

FIRST_TASK, SECOND_TASK, THIRD_TASK = range(3)


def worked(name, index, label, logits, **settings):
    method = make(name, **settings)
    for network, values in logits.items():
        setattr(method, network, Fixed(values))
    loss = phase(method, task(method, index)).loss
    return method, loss(batch(stream=sample([[0]], [label]))).terms


def values(terms):
    return pytest.approx({name: term.item() for name, term in terms.items()}, abs=1e-6)


MITM = {"middle": [1, 1, 1, 1, 1, 2], "trailing": [1, 1, 1, 3, 9, 9], "leading": [9, 9, 9, 9, 0, 4]}


@pytest.mark.parametrize(
    ("settings", "leading", "trailing"),
    [({}, 2.5, 2.0), ({"lambda": 0.8}, 2.0, 2.0), ({"trailing_norm": "old"}, 2.5, 1.0)],
)
def test_mitm(settings, leading, trailing):
    _, terms = worked("mitm", THIRD_TASK, 5, MITM, **settings)
    expected = {"classification": log(1 + exp(-4)), "leading": leading, "trailing": trailing}
    assert expected == values(terms)


def test_mitm_has_no_trailing_loss_in_the_first_task():
    _, terms = worked("mitm", FIRST_TASK, 0, MITM)
    assert {"classification": log(2), "leading": 64.0} == values(terms)


@pytest.mark.parametrize(
    ("term", "trained"),
    [("classification", "leading"), ("leading", "middle"), ("trailing", "middle")],
)
def test_each_term_of_mitm_trains_one_network(term, trained):
    method, terms = worked("mitm", THIRD_TASK, 5, MITM)
    terms[term].backward()
    assert [name for name in MITM if getattr(method, name).logits.grad is not None] == [trained]


ABLATION = {"network": [0, 0, 0, log(3), log(2), log(2)], "trailing": [1, 3, 9, 9, 9, 9]}


@pytest.mark.parametrize(
    ("name", "settings", "share"),
    [
        ("lwf-ss", {}, 3 / 4),
        ("logit-distillation", {}, 3 / 10),
        ("logit-distillation", {"ce_scope": "seen"}, 3 / 6),
    ],
)
def test_the_ablations_differ_in_the_range_of_the_softmax(name, settings, share):
    _, terms = worked(name, SECOND_TASK, 3, ABLATION, **settings)
    assert {"classification": -log(share), "trailing": 5.0} == values(terms)


@pytest.mark.parametrize(
    ("name", "index", "sizes", "share"),
    [("finetune", SECOND_TASK, (2, 2, 2), 3 / 6), ("joint", FIRST_TASK, (6,), 3 / 10)],
)
def test_the_bounds(name, index, sizes, share):
    _, terms = worked(name, index, 3, ABLATION, sizes=sizes)
    assert {"classification": -log(share)} == values(terms)


def after_first_task(name, **settings):
    run = tiny.runner(name, **settings)
    for _ in run.run():
        if run.at.phase == 1:
            trained = tiny.snapshot(run.method)
        if run.at.phase == 2:
            return run, trained


@pytest.mark.parametrize("name", ["mitm", "lwf-ss", "logit-distillation"])
@pytest.mark.parametrize("mode", ["train", "eval"])
def test_the_trailing_loss_starts_at_zero_only_with_batch_statistics(name, mode):
    run, _ = after_first_task(name, trailing_bn=mode)
    stepper = Stepper(run.method, run.method.plan(run.tasks[1])[0], (0,), tiny.CPU)
    stepper.step()
    assert (stepper._history["trailing"][0] < 1e-10) == (mode == "train")


@pytest.mark.parametrize(
    ("reading", "is_old", "is_middle"),
    [("continue", True, False), ("from_middle", False, True), ("reset", False, False)],
)
def test_the_leading_network_at_a_boundary(reading, is_old, is_middle):
    run, trained = after_first_task("mitm", leading_at_boundary=reading)
    weight = run.method.leading.head.weight
    assert torch.equal(weight, trained["leading.head.weight"]) == is_old
    assert torch.equal(weight, trained["middle.head.weight"]) == is_middle


@pytest.mark.parametrize("shared", [True, False])
def test_shared_initial_weights(shared):
    method = tiny.runner("mitm", shared_init=shared).method
    assert torch.equal(method.leading.head.weight, method.middle.head.weight) == shared


def test_joint_training_does_not_depend_on_the_number_of_tasks():
    two, three = (tiny.finish("joint", tasks=tasks) for tasks in (2, 3))
    assert tiny.changed(two.state, three.state) == []
    assert [row[1:3] for row in three.accuracy] == [[3, 1], [3, 2], [3, 3]]
