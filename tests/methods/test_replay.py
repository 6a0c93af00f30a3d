"""The replay methods: losses and buffer updates worked out by hand, and published recipes."""

from math import exp, log

import pytest
import torch
from support import tiny
from support.worked import (
    Fixed,
    batch,
    close,
    make,
    one_step,
    paper,
    passes,
    phase,
    put,
    rates,
    sample,
    task,
    until,
    update,
    values,
)

from cilrepro.errors import UserError

REPLAY = ["der", "der++", "er-ace", "x-der", "mitm-replay"]
LN2, LN3, ZEROS = log(2), log(3), [0] * 6
LOTS = {"lots": [0] * 8}


def loss_of(method, index, noise=LOTS, **samples):
    return phase(method, task(method, index)).loss(batch(noise=noise, **samples))


def after_the_step(loss):
    with torch.no_grad():
        loss.then()


def held(method):
    """The exemplars of each class."""
    labels = method.memory.labels[: method.memory.filled]
    return labels.bincount(minlength=method.setup.classes).tolist()


@pytest.mark.parametrize("filled", [0, 2])
@pytest.mark.parametrize(
    ("name", "replayed"),
    [("der", {"logits": 0.3 * 2.5}), ("der++", {"logits": 0.1 * 2.5, "labels": 0.5 * log(4)})],
)
def test_der_and_derpp_use_all_columns(name, replayed, filled):
    method = make(name, sizes=[1, 1], width=2)
    method.memory.filled.fill_(filled)
    put(method.memory.logits[1], [3, 3])
    first, second = sample([[4, 5]], [1], rows=[1]), sample([[0, LN3]], [0])
    loss = loss_of(method, 0, stream=sample([[0, 0]], [0]), logits=first, labels=second)
    expected = {term: value if filled else 0 for term, value in replayed.items()}
    assert {"classification": LN2, **expected} == values(loss)


@pytest.mark.parametrize("name", ["der", "der++"])
def test_der_stores_the_raw_image_with_the_logits_from_before_the_step(name):
    method, other = make(name, sizes=[2], width=2), sample([[9, 9]], [0])
    loss = loss_of(method, 0, stream=sample([[3, 4], [5, 6]], [1, 0]), logits=other, labels=other)
    assert method.memory.filled == 0
    put(method.network.head.weight, 0)
    after_the_step(loss)
    assert method.memory.images[:3].tolist() == [[1, 1], [2, 2], [0, 0]]
    assert method.memory.labels[:2].tolist() == [1, 0]
    close(method.memory.logits[:2], [[3, 4], [5, 6]])


def test_derpp_draws_twice():
    run, rows = tiny.runner("der++"), []
    run.method.memory.filled.fill_(20)
    loss = run.method.loss

    def spy(task, step):
        rows.extend(step[name].rows.tolist() for name in ("logits", "labels"))
        return loss(task, step)

    run.method.loss = spy
    one_step(run, 1)
    assert rows[0] != rows[1]


@pytest.mark.parametrize(
    ("index", "largest", "labels", "columns"),
    [
        (1, 3, [2], [2, 3, 4, 5]),
        (1, 3, [3], [3, 4, 5]),
        (1, 1, [3], [3, 4, 5]),  # this batch counts as seen
        (2, 3, [4], [4, 5]),
        (2, 5, [4], [4]),  # no class is still to come
        (2, 5, [4, 5], [4, 5]),
    ],
)
def test_er_ace_masks_the_stream_alone(index, largest, labels, columns):
    method, stream = make("er-ace"), sample([ZEROS] * len(labels), labels)
    method.largest.fill_(largest)
    loss = loss_of(method, index, stream=stream, stored=sample([[LN3, 0, 0, 0, 0, 0]], [0]))
    assert {"classification": log(len(columns)), "replay": log(8 / 3)} == values(loss)
    loss.terms["classification"].backward()
    assert not stream.images.grad[:, [j for j in range(6) if j not in columns]].any()
    after_the_step(loss)
    assert method.largest == max(largest, *labels)


def test_er_ace_fills_its_buffer_in_the_first_task_without_mask_or_replay():
    method = make("er-ace")
    loss = loss_of(method, 0, stream=sample([ZEROS], [1]))
    assert {"classification": log(6)} == values(loss)
    after_the_step(loss)
    assert held(method) == [0, 1, 0, 0, 0, 0]


def x_der(method, index=1, lots=LOTS, **samples):
    """A step on zero logits, but for `samples`."""
    views = [[ZEROS]] * 2
    plain = {"stream": sample([ZEROS], [2 * index], views=views)}
    if index > 0:
        plain |= {"logits": sample([ZEROS], [0]), "labels": sample([ZEROS], [1], rows=[1])}
    return loss_of(method, index, lots, **plain | samples)


def test_x_der():
    method = make("x-der", constraint=1)
    put(method.memory.logits[0], [1, 1, 1, 1, 1, 1])
    loss = x_der(
        method,
        stream=sample([[LN2, 0, log(4), 0, 0, 0]], [2], views=[[[0, 0, 9, 9, 3, 0]]] * 2),
        logits=sample([[2, 1, 1, 1, 3, 0]], [0]),
        labels=sample([[0, LN3, 9, 9, 1, 0]], [1], rows=[1]),
        contrast=sample([ZEROS], [0], views=[[[9, 9, 0, 0, 0, 7]]] * 2),
    )
    assert {
        "classification": log(5 / 4),
        "logits": 0.3 * (1 + 4 + 1) / 6,
        "labels": 0.8 * log(4 / 3),
        "past": 2 / 8 + 0.7 - 4 / 8,
        "future": ((3 + 0.7 - 2) + (1 + 0.7 - LN3)) / 2,  # the stream's row keeps the margin
        "preparation": 0.05 * log(1 + 2 * exp(-0.2)),
    } == values(loss)


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (0, {"future": 0.0007, "preparation": 0}),
        (2, {"logits": 0, "labels": 0.8 * log(4), "past": 0.0007}),
    ],
)
def test_x_der_has_no_past_at_first_and_no_future_at_last(index, expected):
    assert {"classification": LN2, **expected} == values(x_der(make("x-der"), index))


def test_x_der_s_past_constraint_counts_violations_and_holds_the_old_maximum_fixed():
    rows = [ZEROS, [0, 0, 9, 0, 0, 0], [LN2, 0, log(4), 0, 0, 0]]
    stream = sample(rows, [2, 2, 2], views=[rows] * 2)
    past = x_der(make("x-der", constraint=1), stream=stream).terms["past"]
    assert past.item() == pytest.approx((0.7 + 0.45) / 2)
    past.backward()
    close(stream.images.grad[2] * 2, [1 / 8, 1 / 16, -1 / 4, 1 / 16, 0, 0])  # of −p[2] alone


def test_x_der_s_future_constraint_counts_a_slot_once_and_moves_both_maxima():
    stream = sample([[9, 9, 5, 0, 0, 0]], [2], views=[[ZEROS]] * 2)
    first, again = sample([[2, 0, 9, 9, 3, 0]], [1]), sample([[0, 0, 0, 0, 9, 9]], [1])
    loss = x_der(make("x-der", constraint=1), stream=stream, logits=first, labels=again)
    assert loss.terms["future"].item() == pytest.approx(1.7)
    loss.terms["future"].backward()
    close(first.images.grad, [[-1, 0, 0, 0, 1, 0]])


def test_x_der_prepares_each_future_head_apart_whatever_its_size():
    """The head of three tells the two labels apart. The head of two does not."""
    method, rows = (
        make("x-der", sizes=[2, 3, 2], width=7),
        [[9, 0, 3, 0, 0, 1, 1], [0, 9, 0, 0, 5, 2, 2]],
    )
    loss = loss_of(method, 0, stream=sample(rows, [0, 1], views=[rows] * 2))
    expected = 0.05 * (log(1 + 2 * exp(-0.2)) + LN3) / 2
    assert loss.terms["preparation"].item() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("true", "fresh", "implanted"),
    [
        (4, [8, 2, -4, 0], [3.4, 0.85, -1.7, 0]),
        (4, [2, 0, -4, 8], [0.85, 0, -1.7, 3.4]),  # one maximum for the present and the future
        (4, [3.8, 2, -4, 0], [3.8, 2, -4, 0]),
        (-1, [0, -2, -4, 0], [0, -2, -4, 0]),
    ],
)
def test_x_der_implants_capped_logits_from_the_first_draw(true, fresh, implanted):
    method = make("x-der")
    put(method.memory.logits[0], [true, 1, 7, 7, 7, 7])
    first, again = sample([[9, 9, *fresh]], [0]), sample([[1] * 6], [0])
    after_the_step(x_der(method, logits=first, labels=again))
    close(method.memory.logits[:2], [[true, 1, *implanted], ZEROS])
    assert method.drawn[:2].tolist() == [1, 0]


@pytest.mark.parametrize(("lot", "implanted"), [(0.24, -1), (0.26, 0)])
def test_x_der_implants_a_fourth_draw_one_time_in_four(lot, implanted):
    method = make("x-der")
    method.drawn[0] = 3
    after_the_step(x_der(method, lots={"lots": [lot, 0.99]}, logits=sample([[-1] * 6], [0])))
    close(method.memory.logits[0], [0, 0, *[implanted] * 4])
    assert method.drawn[:2].tolist() == [4, 1]


def test_x_der_caps_the_past_of_new_exemplars_and_revises_the_old_ones():
    method = make("x-der", buffer=4)
    images = [[4, 1, 8, 2, 0, 0]] * 2 + [[1, 5, 3, 0, 0, 1]] * 2
    update(method, task(method, 0, images, [0, 0, 1, 1]), "refill")
    order = method.memory.labels.argsort()
    close(method.memory.logits[order], images)
    put(method.network.head.bias, [0, 0, 0, 0, 2, 0])
    method.drawn.fill_(3)
    images = [[10, 5, 2, 0, 7, 0], [1, 0, 0, 2, 0, 0]]
    update(method, task(method, 1, images, [2, 3]), "refill")
    order = method.memory.labels.argsort()
    assert method.memory.images[order[2:]].tolist() == images
    old = [[4, 1, 3.4, 0.85, 0.85, 0], [1, 5, 3, 0, 2, 1]]
    close(method.memory.logits[order], [*old, [1.7, 0.85, 2, 0, 9, 0], [1, 0, 0, 2, 2, 0]])
    assert not method.drawn.any()


def refilled(sizes, counts, **chosen):
    method = make("x-der", sizes, counts=counts, **chosen)
    for index in range(len(sizes)):
        new = task(method, index).new
        labels = [label for label in range(new.start, new.stop) for _ in range(counts[label])]
        update(method, task(method, index, torch.ones(len(labels), 6), labels), "refill")
    return held(method)


@pytest.mark.parametrize(
    ("sizes", "counts", "chosen", "expected"),
    [
        ([10] * 3, [30] * 30, {"buffer": 200}, [6] * 20 + [8] * 10),
        ([10] * 7, [30] * 70, {"buffer": 200}, [2] * 60 + [8] * 10),
        ([4, 2], [9] * 6, {"buffer": 20}, [3, 3, 3, 3, 4, 4]),
        ([2, 2, 2], [9] * 6, {"buffer": 4}, [0, 0, 0, 0, 2, 2]),
        ([2, 2], [40, 2, 3, 9], {"buffer": 1000}, [40, 2, 3, 9]),
        ([2, 2], [40, 2, 3, 9], {"buffer_per_class": 5}, [5, 2, 3, 5]),
    ],
)
def test_x_der_s_shares_of_the_buffer(sizes, counts, chosen, expected):
    assert refilled(sizes, counts, **chosen) == expected


def test_x_der_hands_out_the_remainder_one_by_one():
    assert sorted(refilled([4], [9] * 4, buffer=11)) == [2, 3, 3, 3]


def mitm_replay(index=1, progress=0.5, stored=(0,), **chosen):
    method, rows = make("mitm-replay", **chosen), 1 + (index > 0)
    method.middle = Fixed(*[ZEROS] * rows)
    method.leading = Fixed(*[[1, -1, 1, -1, 9, 9], [9, 9, 3, 1, 9, 9]][:rows])
    method.trailing = Fixed([2, 0, 9, 9, 9, 9], [0, 4, 9, 9, 9, 9])
    samples = {"stream": sample([ZEROS], [2 * index])}
    if index > 0:
        samples["stored"] = sample([ZEROS] * len(stored), stored)
    return method, loss_of(method, index, progress=progress, **samples)


@pytest.mark.parametrize(
    ("chosen", "changes"),
    [
        ({}, {}),
        ({"stored": (0, 1, 1)}, {}),  # a short batch takes as few stored rows
        ({"progress": 0.0}, {"replay": 0}),
        ({"lambda": 0.5}, {"leading": 1.5}),
    ],
)
def test_mitm_replay(chosen, changes):
    _, loss = mitm_replay(**chosen)
    assert {
        "classification": log(1 + exp(-2)),
        "leading": (1 + 1 + 9 + 1) / 4,
        "trailing": (4 + 16) / 4,
        "replay": 0.5 * log(4),
    } | changes == values(loss)


def test_mitm_replay_in_the_first_task():
    method, loss = mitm_replay(index=0)
    assert {"classification": log(1 + exp(-2)), "leading": 1, "replay": 0.5 * LN2} == values(loss)
    after_the_step(loss)
    assert held(method) == [1, 0, 0, 0, 0, 0]


def test_mitm_replay_s_stored_labels_reach_the_middle_alone():
    method, loss = mitm_replay()
    loss.terms["replay"].backward(retain_graph=True)
    close(method.middle.logits.grad * 16, [[1, 1, -3, 1, 0, 0], [-3, 1, 1, 1, 0, 0]])
    sum(loss.terms.values()).backward()
    assert method.leading.logits.grad.any(dim=1).tolist() == [True, False]
    assert method.trailing.logits.grad is None
    after_the_step(loss)
    assert held(method) == [0, 0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("epochs", "expected"), [(2, [0] * 6 + [0.5] * 6), (1, [step / 6 for step in range(6)])]
)
def test_mitm_replay_ramps_in_each_task_and_copies_the_middle_at_its_end(epochs, expected):
    run, ramp = tiny.runner("mitm-replay", epochs=epochs), []
    loss = run.method.loss

    def spy(task, step):
        ramp.append(step.progress.item())
        return loss(task, step)

    run.method.loss = spy
    until(run, 2)
    assert ramp == pytest.approx(expected * 2)
    assert tiny.changed(tiny.snapshot(run.method.middle), tiny.snapshot(run.method.trailing)) == []


@pytest.mark.parametrize(
    ("name", "networks", "count"),
    [
        ("der", ["network"], 2),
        ("der++", ["network"], 3),
        ("er-ace", ["network"], 2),
        ("x-der", ["network"], 3),  # the contrastive pass is quiet
        ("mitm-replay", ["leading", "middle", "trailing"], 1),
    ],
)
def test_the_passes_that_move_batch_norm_in_a_step(name, networks, count):
    run = tiny.runner(name)
    one_step(run, 1)
    assert {passes(getattr(run.method, network)) for network in networks} == {count}


def test_x_der_refills_on_batch_statistics_and_leaves_the_running_ones():
    logits = []
    for mean in (0, 5):
        run = tiny.runner("x-der")
        run.method.network.backbone.stem[1].running_mean.fill_(mean)
        before = tiny.snapshot(run.method.network)
        update(run.method, run.tasks[0], "refill")
        assert tiny.changed(before, tiny.snapshot(run.method.network)) == []
        logits.append(run.method.memory.logits)
    assert torch.equal(*logits)


@pytest.mark.parametrize("name", REPLAY)
@pytest.mark.parametrize(
    ("chosen", "filled"),
    [({"buffer": 2}, 2), ({"buffer": 1000}, 36), ({"buffer": None, "buffer_per_class": 1}, 6)],
)
def test_buffers_at_the_extremes_with_unequal_tasks(name, chosen, filled):
    data = tiny.images(per_class=6)
    run = tiny.runner(name, data=data, tasks=2, first_task=4, epochs=1, eval_every=0, **chosen)
    state = until(run, 2)
    assert state["memory.filled"] == run.method.exemplars == filled
    assert all(tensor.isfinite().all() for tensor in state.values())


BOSCHINI = {"epochs": 50, "lr": 0.03, "momentum": 0}
X_DER = {"alpha": 0.3, "beta": 0.8, "gamma": 0.85, "preparation": 0.05, "temperature": 5}


@pytest.mark.parametrize("buffer", [{}, {"buffer": 200}])
@pytest.mark.parametrize(
    ("name", "published", "falls"),
    [
        ("der", BOSCHINI | {"alpha": 0.3}, (35, 45)),
        ("der++", BOSCHINI | {"alpha": 0.1, "beta": 0.5}, (35, 45)),
        ("er-ace", BOSCHINI, (35, 45)),
        ("x-der", BOSCHINI | X_DER | {"constraint": 0.001, "margin": 0.7}, (35, 45)),
        ("mitm-replay", {"epochs": 100, "lr": 0.01, "momentum": 0.9, "lambda": 1}, (50, 85)),
    ],
)
def test_the_published_recipes(name, published, falls, buffer):
    common = {"backbone": "resnet18", "optimiser": "sgd", "batch_size": 32, "weight_decay": 0}
    expected, settings = common | {"buffer": 500} | buffer | published, paper(name, **buffer)
    assert {key: settings[key] for key in expected} == expected

    method, lr = make(name, **buffer), published["lr"]
    fit = phase(method, task(method, 1, torch.zeros(5000, 6)))
    assert fit.steps == 157 * published["epochs"]
    epochs = [epoch for fall in falls for epoch in (fall - 1, fall)]
    assert [lr, lr / 10, lr / 10, lr / 100] == rates(fit.schedule, *epochs)
    for key, draw in fit.data.items():
        assert (draw.size or 32) == (64 if key == "contrast" else 32)
        assert len(draw.views) == 2 * (name == "x-der" and key in ("stream", "contrast"))


@pytest.mark.parametrize("name", REPLAY)
@pytest.mark.parametrize("buffer", [0, 1, None])
def test_a_replay_method_needs_a_buffer(name, buffer):
    with pytest.raises(UserError, match="needs a buffer"):
        paper(name, buffer=buffer)
