"""The five base methods of Murata et al.: each term and step against a hand-worked case."""

from math import cos, e, exp, log, pi, sqrt

import pytest
import torch
from support import tiny
from torch import nn
from torch.nn.functional import normalize

from cilrepro.config.layers import resolve_settings
from cilrepro.config.profiles import load_profile
from cilrepro.core import Setup, class_features
from cilrepro.core.loading import load_method
from cilrepro.data.batches import Batch, Sample
from cilrepro.data.task_split import TaskSplit
from cilrepro.data.tasks import Task
from cilrepro.datasets.images import ImageSet, Split
from cilrepro.methods.co2l import Co2L
from cilrepro.methods.podnet import LocalSimilarity, k_means, nca, pod
from cilrepro.methods.shared.herding import herd
from cilrepro.models.attention import Paths
from cilrepro.models.heads import CosineLinear

BASES = ["il-baseline", "bsce", "ucir", "podnet", "co2l"]
SHORT = {"epochs": 1, "eval_every": 0, "batch_size": 16}
SECOND_TASK = Task(1, None, slice(2, 4))
AFTER_FIFTY = Task(1, None, slice(50, 60))


def floats(*rows):
    return torch.tensor(rows, dtype=torch.float32)


def labels(*values):
    return torch.tensor(values)


def paths(features, maps=()):
    return Paths(features, None, list(maps), [])


def near(value):
    return pytest.approx(value, abs=1e-4)


def paper(name, size=32, **chosen):
    return resolve_settings(name, load_profile("paper"), chosen, size)


def published(name, sizes=(50, 10), size=32, **chosen):
    """The method with its published settings and 500 images a class, on a small backbone."""
    kind = load_method(name)
    setup = Setup(list(sizes), "convnet", seed=0, class_counts=[500] * sum(sizes))
    return kind(kind.Settings.pick(paper(name, size, **chosen)), setup)


def phase(run, task, name):
    return next(p for p in run.method.plan(run.tasks[task]) if p.name == name)


def update(run, task, name):
    run.method.eval()
    with torch.no_grad():
        phase(run, task, name).run()


def history(name, **settings):
    """A whole run, and its state at the end of each phase, by task and by the phase's name."""
    run, states = tiny.runner(name, **SHORT | settings), {}
    for _ in run.run():
        if run.at.phase_step == 0:
            done = run.method.plan(run.tasks[run.at.task])[run.at.phase - 1]
            states[run.at.task, done.name] = tiny.snapshot(run.method)
    return run, states


def stored_counts(state):
    return state["memory.labels"][: state["memory.filled"]].bincount().tolist()


def test_the_class_order_of_seed_1993():
    order = TaskSplit(class_order=1993).order([str(label) for label in range(100)])
    assert order[:10] == [68, 56, 78, 8, 23, 84, 90, 65, 74, 76]
    assert order[-5:] == [67, 29, 49, 57, 33]


@pytest.mark.parametrize("name", BASES[:4])
@pytest.mark.parametrize(
    ("size", "backbone", "epochs", "decay"),
    [(32, "resnet18", [400, 200], 5e-4), (224, "resnet18-imagenet", [150, 90], 1e-4)],
)
def test_the_published_schedule(name, size, backbone, epochs, decay):
    settings = paper(name, size)
    assert (settings["backbone"], settings["framework"]) == (backbone, False)
    assert (settings["buffer"], settings["buffer_per_class"]) == (None, 20)
    run = tiny.runner(name, **settings | {"backbone": "convnet", "tasks": 3, "threads": 1})
    first, later = (phase(run, task, "main").schedule for task in (0, 1))
    assert [first.epochs, later.epochs] == epochs
    assert (first.lr, later.lr) == (0.2, settings["lr"])
    for schedule in (first, later):
        assert (schedule.batch_size, schedule.momentum, schedule.weight_decay) == (128, 0.9, decay)
        assert schedule.rate(schedule.epochs / 2 + 0.5) == pytest.approx(schedule.lr / 2)


@pytest.mark.parametrize(
    ("name", "size", "expected"),
    [
        ("ucir", 32, {"less_forget": 5, "margin": 0.5, "negatives": 2}),
        ("ucir", 224, {"less_forget": 10, "margin": 0.5, "negatives": 2}),
        ("podnet", 32, {"pod_spatial": 3, "pod_flat": 1, "balance_lr": 0.05}),
        ("podnet", 224, {"pod_spatial": 8, "pod_flat": 10, "balance_lr": 0.01}),
        ("co2l", 32, {"backbone": "resnet18", "buffer": 200, "batch_size": 512, "epochs": 100}),
        ("co2l", 224, {"backbone": "resnet18-imagenet", "weight_decay": 1e-4, "momentum": 0.9}),
    ],
)
def test_the_published_weights(name, size, expected):
    settings = paper(name, size)
    assert {key: settings[key] for key in expected} == expected


def test_the_memory_grows_by_twenty_a_class():
    method = published("bsce", sizes=[50, *[10] * 5])
    assert sum(method.settings.quotas(method.setup, 50)) == 1000
    assert method.memory.slots == 2000


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("bsce", "grow main herd reweigh teacher"),
        ("podnet", "grow main herd balance reweigh teacher"),
        ("co2l", "main new probe probe store reweigh teacher"),
    ],
)
def test_the_order_of_steps(name, steps):
    run = tiny.runner(name)
    first, later = (" ".join(p.name for p in run.method.plan(task)) for task in run.tasks[:2])
    assert later == steps
    assert first == steps.replace("grow ", "").replace("balance ", "")


@pytest.mark.parametrize("name", BASES)
def test_only_ucir_and_podnet_have_signed_features(name):
    run = tiny.runner(name)
    features = run.method.network.features(run.tasks[0].train.images)
    assert bool((features < 0).any()) == (name in ("ucir", "podnet"))


def test_herding():
    features = floats([1, 0], [0, 1], [0.28, 0.96])
    assert herd(features, 3) == herd(features * floats([9], [0.1], [2]), 3) == [2, 0, 1]
    assert herd(features, 2) == [2, 0]
    assert herd(features, 0) == []


def test_herding_fills_a_shortfall_in_index_order():
    assert herd(torch.ones(4, 2), 3) == [0, 1, 2]


def test_the_herded_images_are_stored_unaugmented_and_never_chosen_again():
    run = tiny.runner("il-baseline", buffer_per_class=3)
    memory, expected = run.method.memory, []
    for task in run.tasks[:2]:
        update(run, task.index, "herd")
        by_class = class_features(run.method.network, task.train)
        for images, features in zip(task.train.images.split(22), by_class, strict=True):
            expected.append(images[herd(features, 3)])
        nn.init.normal_(run.method.network.backbone.stem[0].weight)
    assert torch.equal(memory.images[:12], torch.cat(expected))
    assert memory.labels[:12].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert len(phase(run, 2, "main").data["stream"].source) == 44 + 12


def on_logits(method, task, student, teacher, y):
    method.network.head = method.teacher.head = nn.Identity()
    return method.later_loss(task, paths(student), paths(teacher), y)


@pytest.mark.parametrize("name", ["il-baseline", "bsce"])
@pytest.mark.parametrize(("settings", "factor"), [({}, 4), ({"tau_squared": False}, 1)])
def test_logit_distillation(name, settings, factor):
    method = published(name, sizes=[2, 2, 2], **settings)
    student = floats([1, 1, 7, 3, 9, 9], [2 * log(3), 0, 5, 5, 9, 9])
    teacher = floats([8, 2, 1, 4, 0, 0], [0, 2 * log(4), 1, 4, 0, 0])
    base = on_logits(method, SECOND_TASK, student, teacher, labels(0, 3))
    second = -0.2 * log(0.75) - 0.8 * log(0.25)
    assert base.distillation.item() == near(factor * (log(2) + second) / 2)


@pytest.mark.parametrize("name", ["il-baseline", "bsce"])
def test_the_classes_shares_weigh_the_two_losses(name):
    logits = torch.zeros(1, 60)
    base = on_logits(published(name), AFTER_FIFTY, logits, logits, labels(0))
    assert (base.beta_cls, base.beta_kdl) == near((1 / 6, 5 / 6))


def test_cross_entropy_spans_the_seen_classes_alone():
    method, logits = published("il-baseline", sizes=[2, 2, 2]), floats([log(3), 0, 0, 0, 9, 9])
    base = on_logits(method, SECOND_TASK, logits, logits, labels(0))
    assert base.classification.item() == near(log(2))
    first = method.first_loss(Task(0, None, slice(0, 2)), paths(logits), labels(1))
    assert first.item() == near(log(4))


@pytest.mark.parametrize(
    ("settings", "label", "expected"),
    [({}, 0, 3.2581), ({}, 1, 0.0392), ({"buffer": 1000}, 0, log(2))],
)
def test_balanced_softmax(settings, label, expected):
    method, task = published("bsce", sizes=[1, 1], **settings), Task(1, None, slice(1, 2))
    method.grow(task)
    base = on_logits(method, task, torch.zeros(1, 2), torch.zeros(1, 2), labels(label))
    assert base.classification.item() == near(expected)


def test_the_counts_enter_neither_distillation_nor_prediction():
    run = tiny.runner("bsce", buffer=3)
    method, images = run.method.eval(), run.tasks[0].train.images
    update(run, 2, "grow")
    assert method.counts.tolist() == [1, 1, 1, 1, 22, 22]  # class 3 has no exemplar
    update(run, 1, "grow")
    assert method.counts[:4].tolist() == [2, 1, 22, 22]
    assert torch.equal(method.predict(images), method.network(images).logits)
    base = on_logits(method, SECOND_TASK, torch.zeros(1, 6), torch.zeros(1, 6), labels(0))
    assert base.distillation.item() == near(4 * log(2))


def test_a_linear_head_grows_by_fresh_rows():
    run = tiny.runner("il-baseline")
    head = run.method.network.head
    nn.init.ones_(head.weight), nn.init.ones_(head.bias)
    update(run, 1, "grow")
    both = torch.cat([head.weight, head.bias[:, None]], dim=1)
    assert (both[:2] == 1).all()
    assert 0.1 < both[2:4].abs().max() <= 1 / sqrt(64)


def test_the_cosine_head():
    head = CosineLinear(2, 2)
    head.weight.data = floats([5, 0], [0, -2])
    assert head(floats([3, 4]))[0].tolist() == near([0.6, -0.8])
    head.scale.data.fill_(10)
    assert head(floats([3, 4]))[0].tolist() == near([6, -8])


def test_ucir():
    method = published("ucir", sizes=[2, 2, 2])
    method.network.head = head = CosineLinear(2, 6)
    head.weight.data = floats([3, 4], [-1, 0], [0, 1], [4, 3], [1, 0], [1, 0])
    head.scale.data.fill_(2)
    base = method.later_loss(SECOND_TASK, paths(floats([2, 0])), paths(floats([3, 4])), labels(0))
    assert base.classification.item() == near(log(exp(1.2) + exp(-2) + 1 + exp(1.6)) - 1.2)
    assert base.distillation.item() == near(5 * (1 - 0.6))
    assert base.other.item() == near((0.7 + 0) / 2)  # the cosines, without the scale


def test_ucir_weighs_the_turn_by_the_ratio_of_classes():
    student, teacher = torch.eye(64)[:2].split(1)
    base = published("ucir").later_loss(AFTER_FIFTY, paths(student), paths(teacher), labels(0))
    assert (base.beta_cls, base.beta_kdl * base.distillation.item()) == near((1, 11.1803))


@pytest.mark.parametrize(
    ("new", "y", "expected"),
    [(3, [0, 0], 0.25), (3, [0, 2], 0.25), (3, [1, 2], 0), (1, [0, 1], 0.3)],
)
def test_ranking(new, y, expected):
    cosines = floats([0.6, 0.4, 0.3, 0])[:, : 1 + new].repeat(2, 1)
    loss = published("ucir").ranking(Task(1, None, slice(1, 1 + new)), cosines, labels(*y))
    assert loss.item() == near(expected)


def imprinted(name, features):
    """The new rows, given each of two classes' 22 features. The old rows' mean length is 3."""
    run = tiny.runner(name)
    network = run.method.network
    network.features = lambda images: nn.functional.pad(features, (0, 62))
    old = network.head.weight.data[:2]
    old.copy_(normalize(old, dim=-1))
    old[0] *= 2
    old[1] *= 4
    update(run, 1, "grow")
    assert not network.head.weight[2:4, ..., 2:].any()
    return network.head.weight[2:4, ..., :2]


FEATURES = floats([9, 0], [0, 1], [-3, 4], [-6, 8]).repeat_interleave(11, dim=0)


def test_ucir_imprints_the_mean_of_the_unit_features():
    expected = 3 * floats([sqrt(0.5), sqrt(0.5)], [-0.6, 0.8])
    torch.testing.assert_close(imprinted("ucir", FEATURES), expected)


def test_podnet_imprints_the_clusters_of_the_unit_features():
    first, second = imprinted("podnet", FEATURES)
    assert first.round(decimals=4).unique(dim=0).tolist() == [[0, 3], [3, 0]]
    torch.testing.assert_close(second, floats([-1.8, 2.4]).expand(10, 2))


def test_k_means():
    points = floats([0, 0], [0, 2], [50, 0], [52, 0], [54, 3])
    centres = k_means(points, 2, torch.Generator().manual_seed(0))
    assert sorted(centres.tolist()) == [[0, 1], [52, 1]]


def test_the_proxy_head():
    head = LocalSimilarity(2, 2)
    head.weight.data = floats([[2, 0], [0, 3]], [[-1, 0], [-5, 0]])
    assert head(floats([7, 0]))[0].tolist() == near([-0.2384, -4])
    head.scale.data.fill_(2)
    assert head(floats([7, 0]))[0].tolist() == near([-0.4768, -8])


@pytest.mark.parametrize(
    ("label", "expected", "slope"), [(0, 0.3133, 1 / (1 + e)), (1, 1.6931, -1)]
)
def test_nca(label, expected, slope):
    scores = floats([1, 0]).requires_grad_()
    loss = nca(scores, labels(label))
    loss.backward()
    assert loss.item() == near(expected)
    assert scores.grad[0].tolist() == near([-slope, slope])  # the maximum is not detached


LEFT, RIGHT = floats([[[1, 0], [0, 0]]]), floats([[[0, 1], [0, 0]]])


def test_pooled_distillation():
    assert pod(LEFT, RIGHT).item() == near(1)
    assert pod(LEFT, -3 * LEFT).item() == near(0)
    # Squared and pooled: (5, 0, 1, 4) / √42 against (1, 0, 1, 0) / √2.
    assert pod(LEFT + 2 * RIGHT, LEFT).item() == near(sqrt(2 - 12 / sqrt(84)))
    student = LEFT.clone().requires_grad_()
    pod(student, LEFT).backward()
    assert student.grad.isfinite().all()


@pytest.mark.parametrize(("size", "flat", "spatial"), [(32, 1, 3), (224, 10, 8)])
def test_podnet(size, flat, spatial):
    method = published("podnet", sizes=[50, 10, 10], size=size)
    method.network.head = head = nn.Linear(2, 70)
    nn.init.zeros_(head.weight), nn.init.zeros_(head.bias)
    student = paths(floats([2, 0]), [LEFT] * 4)
    teacher = paths(floats([3, 4]), [RIGHT, LEFT, LEFT, LEFT])
    base = method.later_loss(AFTER_FIFTY, student, teacher, labels(0))
    assert base.classification.item() == near(log(60))
    assert base.distillation.item() == near(flat * 0.4 + spatial / 4)
    assert (base.beta_cls, base.beta_kdl, base.other) == (1, near(sqrt(6)), None)


@pytest.mark.parametrize(("size", "rate"), [(32, 0.05), (224, 0.01)])
def test_balanced_fine_tuning_has_twenty_epochs_at_one_rate(size, rate):
    own = {"backbone": "convnet", "tasks": 3, "threads": 1, "milestones": [0.5]}
    run = tiny.runner("podnet", **paper("podnet", size) | own)
    balance = phase(run, 1, "balance")
    assert [balance.schedule.rate(epoch) for epoch in range(balance.schedule.epochs)] == [rate] * 20
    assert len(balance.data["stream"].source) == 4 * 20
    assert {fit.clip for fit in tiny.fits(run)} == {5}


def test_balanced_fine_tuning_trains_old_and_new_proxies_and_no_other_weight():
    run, states = history("podnet")
    before, after = states[1, "herd"], states[1, "balance"]
    moved = set(tiny.changed(before, after))
    assert moved & dict(run.method.named_parameters()).keys() == {"network.head.weight"}
    assert "network.backbone.stem.1.running_mean" in moved
    assert (before["network.head.weight"] != after["network.head.weight"])[:4].any(dim=2).all()


@pytest.mark.parametrize(
    ("name", "frozen"), [("il-baseline", False), ("ucir", True), ("podnet", True)]
)
def test_old_rows_are_frozen_against_weight_decay_too(name, frozen):
    run, states = history(name, tasks=2)
    assert run.method.settings.weight_decay > 0
    before, after = states[0, "teacher"], states[1, "main"]
    rows = "network.head.weight"
    assert torch.equal(before[rows][:3], after[rows][:3]) == frozen
    assert not torch.equal(states[1, "grow"][rows][3:], after[rows][3:])
    assert ("network.head.scale" in tiny.changed(before, after)) == frozen
    for key in (key for key in before if key.startswith("network.")):
        assert torch.equal(after[key.replace("network.", "teacher.", 1)], before[key])


def test_co2l_on_equal_embeddings():
    method = published("co2l", sizes=[2, 2])
    for network in (method.network, method.teacher):
        nn.init.zeros_(network.head[-1].weight)
    images = torch.from_numpy(tiny.images().train.images[:2])
    sample = Sample(images, labels(0, 2), None, None, {"second": images})
    terms = method.loss(SECOND_TASK, Batch({"stream": sample}, None)).terms
    values = {name: term.item() for name, term in terms.items()}
    assert values == near({"classification": 3.9236, "distillation": log(3)})


def test_co2l_takes_old_images_as_negatives_only():
    embeddings = floats([0, 1], [1, 0], [0, -1], [1, 0])
    loss = published("co2l").contrast(SECOND_TASK, embeddings, labels(0, 2, 0, 2))
    assert loss.item() == near(0.5 / 0.07 * 2 * log(1 + 2 * exp(-2)) / 4)


@pytest.mark.parametrize("weight", [1, 3])
def test_relation_distillation(weight):
    student, teacher = floats([1, 0], [0, 1], [1, 0]), floats([1, 0], [1, 0], [0, 1])
    # The teacher's rows: all on 1, all on 0, and even. The student's logits are 5 or 0.
    expected = (log(1 + exp(5)) + log(2) + log(1 + exp(5)) - 2.5) / 3
    loss = published("co2l", distillation=weight).relations(student, teacher)
    assert loss.item() == near(weight * expected)


def published_co2l(**chosen):
    own = {"backbone": "convnet", "tasks": 3, "threads": 1, "lr": 0.5}
    return tiny.runner("co2l", **paper("co2l") | own | chosen)


@pytest.mark.parametrize(("task", "epochs"), [(0, 500), (1, 100)])
def test_the_rates_of_co2l(task, epochs):
    schedule = phase(published_co2l(), task, "main").schedule
    assert schedule.epochs == epochs
    assert [schedule.rate(at) for at in (0, 2.5, 9.9999)] == near([0.01, 0.1294, 0.4878])
    for k in (11, 50, epochs):
        expected = 0.0005 + 0.4995 * (1 + cos(pi * k / epochs)) / 2
        assert schedule.rate(k - 1) == schedule.rate(k - 0.5) == pytest.approx(expected)


def test_co2l_crops_harder_on_tiny_imagenet():
    assert [paper("co2l", size)["min_crop_area"] for size in (32, 64, 224)] == [0.2, 0.1, 0.2]
    draw = phase(published_co2l(min_crop_area=0.9), 0, "main").data["stream"]
    assert draw.transform.transforms[0].min_area == 0.9


def test_co2l_follows_a_chosen_decay():
    schedule = phase(published_co2l(cosine=False, milestones=[0.5]), 1, "main").schedule
    assert [schedule.rate(at) for at in (0, 5, 10, 49, 50)] == near([0.01, 0.255, 0.5, 0.5, 0.05])


def test_the_probe_of_co2l():
    run = published_co2l(buffer=8)
    probe = phase(run, 1, "probe")
    schedule, draw = probe.schedule, probe.data["stream"]
    assert (schedule.epochs, schedule.batch_size) == (100, 256)
    assert (schedule.momentum, schedule.weight_decay) == (0.9, 0)
    assert [schedule.rate(at) for at in (59, 60, 75, 90)] == near([1, 0.2, 0.04, 0.008])
    assert (probe.optimise, probe.train_mode) == ([run.method.probe], [])
    assert run.method.teacher in phase(run, 1, "main").train_mode

    update(run, 0, "store")
    assert len(draw.source) == 44 + 8
    rows = draw.sampler.choose(52, 1, 8000, torch.Generator().manual_seed(0))[0]
    shares = draw.source.read(rows)[1].bincount() / 8000
    assert shares.tolist() == pytest.approx([0.25] * 4, abs=0.02)

    nn.init.ones_(run.method.probe.weight)
    update(run, 1, "new probe")
    assert run.method.probe.weight.abs().max() <= 1 / sqrt(64)
    nn.init.zeros_(run.method.probe.weight), nn.init.zeros_(run.method.probe.bias)
    sample = Sample(*draw.source.read(rows[:4]), None, None)
    terms = probe.loss(Batch({"stream": sample}, None)).terms
    assert terms["classification"].item() == near(log(6))  # future classes have outputs too


def test_the_memory_of_co2l():
    settings = Co2L.Settings.pick(paper("co2l"))
    setup = Setup([2] * 5, "convnet", seed=0, class_counts=[5000] * 10)
    assert [settings.quotas(setup, seen) for seen in (2, 4, 8)] == [[100] * 2, [50] * 4, [25] * 8]

    run = tiny.runner("co2l", buffer=8)
    memory, train = run.method.memory, run.tasks[0].train
    update(run, 0, "store")
    first = memory.images.clone()
    rows = (first[:, None] == train.images).flatten(2).all(dim=2).nonzero()[:, 1]
    assert train.labels[rows].tolist() == memory.labels.tolist() == [0] * 4 + [1] * 4
    assert len(rows.unique()) == 8
    assert rows[:4].tolist() != [0, 1, 2, 3]
    update(run, 1, "store")
    assert memory.labels.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert torch.equal(memory.images[:4], first[[0, 1, 4, 5]])


def uneven():
    """The six classes with 2, 7, 3, 6, 4 and 5 training images."""
    data, sizes = tiny.images(per_class=7), [2, 7, 3, 6, 4, 5]
    rows = [7 * label + row for label, size in enumerate(sizes) for row in range(size)]
    train = Split(data.train.images[rows], data.train.labels[rows])
    return ImageSet(data.classes, train, data.test, shift=1)


@pytest.mark.parametrize("name", BASES)
@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({"tasks": 6, "buffer": 2}, [1, 1]),
        ({"tasks": 2, "first_task": 5, "buffer": 1000}, [2, 7, 3, 6, 4, 5]),
        ({"tasks": 2, "first_task": 1, "buffer_per_class": 3}, [2, 3, 3, 3, 3, 3]),
    ],
    ids=["one class a task", "buffer above the data", "per class"],
)
def test_unusual_tasks_and_buffers(name, settings, counts):
    sizes = {"buffer": None, "buffer_per_class": None}
    run = tiny.runner(name, data=uneven(), framework=True, **SHORT | sizes | settings)
    list(run.run())
    state = tiny.snapshot(run.method)
    assert stored_counts(state) == counts
    assert all(tensor.isfinite().all() for tensor in state.values())
