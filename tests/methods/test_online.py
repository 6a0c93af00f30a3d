"""ER, SS-IL and iCaRL, and the online protocol: losses worked out by hand, and recipes."""

from math import exp, log

import pandas as pd
import pytest
import torch
from support import tiny
from support.worked import batch, close, make, phase, put, sample, task, update, values

from cilrepro.config.experiment import Experiment
from cilrepro.config.layers import settings_of
from cilrepro.config.profiles import load_profile
from cilrepro.data.samplers import EarlierClassSampler
from cilrepro.data.transforms.geometry import Identity, RandomCropFlip
from cilrepro.evaluation.metrics import anytime_accuracy

LN2, LN3, LN4 = log(2), log(3), log(4)
ONLINE = {"variant": "online"}


def loss_of(method, index, filled=1, **samples):
    method.memory.filled.fill_(filled)
    return phase(method, task(method, index)).loss(batch(noise={"lots": [0] * 8}, **samples))


@pytest.mark.parametrize(
    ("variant", "filled", "new", "old"),
    [
        ("offline", 2, LN2 / 3, (LN4 + LN2) / 3),
        ("offline", 0, LN2, 0),
        ("online", 2, LN2, (LN4 + LN2) / 2),
        ("online", 0, LN2, 0),
    ],
)
def test_er_has_one_mean_offline_and_two_online(variant, filled, new, old):
    method = make("er", sizes=[1, 1], width=2, variant=variant)
    stream, stored = sample([[0, 0]], [1]), sample([[0, LN3], [0, 0]], [0, 0])
    loss = loss_of(method, 1, filled, stream=stream, stored=stored)
    assert {"classification": new, "replay": old} == values(loss)


def test_online_er_ace_masks_and_replays_in_the_first_task_and_has_ten_cosines():
    method = make("er-ace", sizes=[3, 1], width=4, **ONLINE)
    image = [[3, 4, 0, 0]]  # its logits are 6, 8, 0 and 0
    method.largest.fill_(2)
    loss = loss_of(method, 0, stream=sample(image, [0]), stored=sample(image, [1]))
    found = {name: term.item() for name, term in loss.terms.items()}
    new, old = log(exp(6) + 2) - 6, log(exp(6) + exp(8) + 2) - 8
    assert found == pytest.approx({"classification": new, "replay": old}, abs=1e-4)
    assert (
        loss_of(method, 0, 0, stream=sample(image, [0]), stored=sample(image, [1])).terms["replay"]
        == 0
    )


def test_online_derpp_gives_each_half_of_one_draw_a_term():
    method = make("der++", sizes=[1, 1], width=2, **ONLINE)
    put(method.memory.logits[5], [3, 3])
    stored = sample([[4, 5], [0, LN3]], [1, 0], rows=[5, 6])
    loss = loss_of(method, 0, stream=sample([[0, 0]], [0]), stored=stored)
    assert values(loss) == {"classification": LN2, "logits": 0.25 * 2.5, "labels": LN4}
    assert phase(method, task(method, 0)).data["stored"].size == 20


@pytest.mark.parametrize(("label", "weight"), [(0, 1), (5, 0)])
def test_ss_il_separates_new_from_old_and_distils_task_by_task(label, weight):
    method = make("ss-il")
    put(method.teacher.head.weight, 0)  # so each of its softmaxes is even
    stream, stored = (
        sample([[9, 9, 9, 9, LN3, 0]], [5]),
        sample([[0, 2 * LN3, 0, 0, 9, 9]], [label]),
    )
    loss = loss_of(method, 2, stream=stream, stored=stored)
    by_task = (LN4 + log(4 / 3)) / 2 + LN2
    terms = {"classification": LN4, "replay": weight * log(12), "distillation": weight * by_task}
    assert terms == values(loss)


def test_ss_il_draws_each_old_image_before_it_repeats_one():
    labels = torch.tensor([3, 0, 2, 1, 0, 0])  # the last slot is empty
    sampler = EarlierClassSampler(torch.tensor(5), labels, 2)
    for choices in sampler.choose(6, 20, 5, torch.Generator().manual_seed(0)):
        rows = sampler(choices, 5).tolist()
        assert sorted(rows[:3]) == [1, 3, 4] and rows[3:] == rows[:2]


def test_icarl_s_targets_are_the_label_and_the_teacher_s_sigmoid():
    method = make("icarl", sizes=[1, 1, 1], width=3)
    put(method.teacher.head.weight, 0)
    loss = loss_of(method, 1, stream=sample([[LN3, LN3, 9]] * 2, [1, 1]))
    found = {name: 100 * term.item() for name, term in loss.terms.items()}
    old = (LN4 + log(4 / 3)) / 2
    assert found == pytest.approx({"classification": log(4 / 3), "distillation": old})


def test_icarl_predicts_by_the_mean_of_its_exemplars_unit_features():
    method = make("icarl", sizes=[2], width=2, counts=[2, 1])
    first = task(method, 0, [[100, 0], [0, 1], [0, 7]], [0, 0, 1])
    method.memory.append(first.train.images.byte(), first.train.labels)
    update(method, first, "means")
    close(method.predict(torch.tensor([[1.0, 1.0]])), [[1, 0.5**0.5]])


@pytest.mark.parametrize("profile", ["quick", "laptop", "slim", "paper"])
@pytest.mark.parametrize(
    ("method", "lr"),
    [
        ("er", 0.1),
        ("er-ace", 0.1),
        ("ss-il", 0.01),
        ("der++", 0.01),
        ("joint", 0.01),
        ("mitm-replay", 0.01),
    ],
)
def test_no_profile_scales_the_protocol_down_on_real_data(method, lr, profile):
    found = settings_of(Experiment(method, "cifar100", load_profile(profile), {"flag": ONLINE}))
    expected = {"tasks": 20, "epochs": 1, "batch_size": 10, "backbone": "resnet18-slim", "lr": lr}
    expected |= {"momentum": 0, "milestones": [], "online_augment": method == "der++"}
    assert {key: found.settings[key] for key in expected} == expected
    assert found.settings.get("buffer") == (None if method == "joint" else 10_000)
    assert not found.departures


@pytest.mark.parametrize(
    ("form", "transform", "scale"),
    [
        ("er", RandomCropFlip, 1 / 0.2675),
        ("er variant=online", Identity, 2),
        ("der++ variant=online", RandomCropFlip, 2),
    ],
)
def test_the_protocol_decides_the_augmentation_and_the_range_of_pixels(form, transform, scale):
    run = tiny.runner(form)
    draws = phase(run.method, run.tasks[0]).data.values()
    assert {type(draw.transform or draw.source.transform) for draw in draws} == {transform}
    assert 255 * run.method.network.scale[0].item() == pytest.approx(scale)


def test_a_user_s_method_takes_the_protocol_by_its_base_class(tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "from cilrepro.core import OnlineSettings\n"
        "from cilrepro.methods import finetune\n"
        "class Mine(finetune.Finetune):\n"
        "    class Settings(OnlineSettings): pass\n"
    )
    found = settings_of(Experiment(str(file), "cifar100", load_profile("laptop"), {"flag": ONLINE}))
    assert [found.settings[key] for key in ("epochs", "batch_size", "lr")] == [1, 10, 0.1]


def test_anytime_accuracy_weighs_each_evaluation_by_the_steps_that_it_stands_for():
    rows = [
        (1, 1, 1, 2, 10),
        (4, 1, 1, 0, 10),
        (4, 1, 1, 6, 10),
        (5, 2, 1, 5, 10),
        (5, 2, 2, 30, 40),
    ]
    curve = pd.DataFrame(rows, columns=["step", "during_task", "task", "correct", "total"])
    assert anytime_accuracy(curve) == pytest.approx((20 + 3 * 60 + 70) / 5)
    assert anytime_accuracy(curve[1:]) is None
