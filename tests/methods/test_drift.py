"""DPCR and APR: losses, attacks and task ends worked out by hand, and published recipes."""

from dataclasses import replace
from math import log, sqrt
from statistics import NormalDist

import numpy as np
import pytest
import torch
from support import tiny
from support.worked import (
    Fixed,
    batch,
    close,
    floats,
    make,
    one_step,
    paper,
    phase,
    put,
    rates,
    sample,
    task,
    update,
    values,
)
from torch.nn.functional import mse_loss

from cilrepro.core import Draw
from cilrepro.core.loading import load_method
from cilrepro.data.batches import Batches
from cilrepro.data.transforms.geometry import Identity
from cilrepro.datasets.memmap import MemmapImages
from cilrepro.methods.shared.pseudo_replay import Candidates, FixedViews, perturb

LN3 = log(3)
EVEN_TO_UNEVEN = (log(4 / 3) + log(4)) / 2  # the cross-entropy from (½, ½) to (¾, ¼)


def apr(width=2, **chosen):
    method = make("apr", width=width, autoaugment=False, **chosen)
    method.teacher.scale = torch.ones(())  # its pixels need no normalisation
    return method


def test_dpcr_s_loss():
    """The scaled cosines are (2 ln 3, 0, 2 ln 3, ln 3, 0, 0)."""
    method = make("dpcr")
    put(method.network.head.scale, 3 * LN3)
    method.teacher = Fixed([0, 0, 9, 9, 9, 9])
    loss = phase(method, task(method, 1)).loss(batch(stream=sample([[20, 0, 20, 10, 0, 0]], [2])))
    assert values(loss) == {"classification": log(12 / 9), "distillation": 10 * EVEN_TO_UNEVEN}


def test_dpcr_scales_the_columns_of_a_ridge_regression():
    """The Gram matrix plus 1 is [[3, 1], [1, 2]], so the columns are (2, −1) / 5 and (1, 2) / 5."""
    method = make("dpcr", width=2, autoaugment=False, ridge_penalty=1)
    update(method, task(method, 0, [[1, 0], [1, 1]], [0, 1]), "classifier")
    scores = method.predict(floats([[3, 1]]) * sqrt(5))
    close(scores[:, :2], [[5, 5]])
    assert scores[:, 2:].max() < -1e30


def test_under_a_linear_drift_dpcr_equals_a_fit_on_all_images():
    old, new = [[1, 0], [2, 1], [0, 3], [1, 4]], [[5, 5], [6, 4], [9, 0]]
    carried = make("dpcr", sizes=[2, 2], width=2, autoaugment=False, ridge_penalty=1)
    joint = make("dpcr", sizes=[4], width=2, autoaugment=False, ridge_penalty=1)
    update(carried, task(carried, 0, old, [0, 0, 1, 1]), "classifier")
    for method in (carried, joint):
        put(method.network.backbone.weight, [[1, 2], [-1, 3]])
    for name in ("projection", "classifier"):
        update(carried, task(carried, 1, new, [2, 2, 3]), name)
    update(joint, task(joint, 0, old + new, [0, 0, 1, 1, 2, 2, 3]), "classifier")
    close(carried.weight, joint.weight)
    close(carried.teacher.backbone.weight, [[1, 2], [-1, 3]])


def test_dpcr_fits_new_classes_augmented_and_stores_them_plain():
    class Mirror(Identity):
        def __call__(self, images, choices):
            return images.flip(1)

    method = make("dpcr", width=2, autoaugment=False)
    first = task(method, 0, [[2, 0], [0, 1]], [0, 1])
    update(method, replace(first, train=replace(first.train, transform=Mirror())), "classifier")
    close(method.weight[:, :2], [[0, 1], [1, 0]])
    close(method.statistics.means[:2], [[2, 0], [0, 1]])


def test_an_attack_scales_the_whole_batch_s_gradient():
    """The offsets (3, 0) and (0, 4) have the length 5 together, and the step the length 1."""
    moved = perturb(apr().teacher, floats([[4, 1], [1, 5]]), floats([1, 1]), sqrt(1 / 2))
    close(moved, [[3.4, 1], [1, 4.2]])
    close(perturb(apr().teacher, floats([[1, 1]]), floats([1, 1]), 1), [[1, 1]])


def test_an_attack_on_raw_pixels_equals_one_on_normalised_ones():
    run = tiny.runner("apr")
    teacher, images = run.method.teacher.eval(), run.tasks[0].train.images[:4]
    x = (images * teacher.scale + teacher.offset).requires_grad_()
    error = mse_loss(teacher.backbone(x.permute(0, 3, 1, 2)), torch.ones(4, 64))
    (gradient,) = torch.autograd.grad(error, x)
    moved = perturb(teacher, images, torch.ones(64), 8) * teacher.scale + teacher.offset
    close(moved, x - 16 * gradient / gradient.norm(), 1e-4)
    assert all(parameter.grad is None for parameter in teacher.parameters())


def test_apr_draws_each_old_class_s_nearest_images_equally_often():
    method = apr(replay_candidates=2, replay_batch_size=8)
    put(method.means[:2], [[0, 0], [4, 0]])
    second = task(method, 1, [[50, 0], [5, 0], [2, 0], [1, 0]], [2, 2, 3, 3])
    batches = Batches(phase(method, second).data, 32, (0,))
    update(method, second, "candidates")
    assert method.candidates.rows[:2].tolist() == [[3, 2], [1, 2]]
    batches.seek(0, 0, 1)
    assert batches.take(4)["replay"].rows.bincount().tolist() == [0, 2, 4, 2]


def test_a_candidate_serves_only_the_classes_that_chose_it():
    candidates, third = Candidates(6, 2), task(apr(), 2, [[0, 0]] * 4)
    put(candidates.rows[:4], [[3, 2], [0, 1], [1, 0], [1, 2]])
    views = FixedViews.of(Draw(third.train), torch.Generator())
    drawn = sample([[0, 0]] * 6, [4] * 6, rows=[3, 2, 2, 1, 1, 1])
    given = batch(replay=drawn, noise={"replay": [0.99, 0.49, 0.5, 0, 0.5, 0.99]})
    assert candidates.take(third, views, given, "replay")[1].tolist() == [0, 0, 3, 1, 2, 3]


def test_a_candidate_is_replayed_with_the_augmentation_by_which_it_was_chosen():
    run = tiny.runner("apr")
    method, second = run.method, run.tasks[1]
    views = phase(method, second).loss.args[1]
    put(method.means[:2], method.teacher.eval().features(views.read(torch.tensor([7, 30]))))
    update(method, second, "candidates")
    assert method.candidates.rows[:2, 0].tolist() == [7, 30]
    assert all(name.startswith("network.") for name in one_step(run, 1))


def test_apr_replays_the_same_images_from_a_set_on_disk(tmp_path):
    data, brief = tiny.images(per_class=4), {"epochs": 1, "tasks": 2}
    np.save(tmp_path / "images.npy", data.train.images)
    on_disk = replace(data, train=replace(data.train, images=MemmapImages(tmp_path / "images.npy")))
    tiny.finish("apr", data=on_disk, **brief).assert_same(tiny.finish("apr", data=data, **brief))


def test_apr_s_targets_are_means_plus_noise_of_the_mean_variance():
    """The deviation is 2, so the target is (2, 5) + (2, 0). Two steps go 2 of its 5 from (1, 1)."""
    method = apr(replay_steps=2, replay_step_size=1)
    put(method.means[:2], [[9, 9], [2, 5]])
    put(method.covariances[:2], [[[1, 1], [1, 3]], [[5, 0], [0, 7]]])
    put(method.candidates.rows[0], 1)
    second, noise = task(method, 1), {"replay": [0], "targets": [NormalDist().cdf(1), 0.5]}
    views = FixedViews.of(Draw(second.train), torch.Generator())
    given = batch(replay=sample([[0, 0]], [2]), noise=noise)
    close(method.pseudo_replay(second, views, given), [[2.2, 2.6]])


def test_apr_distils_on_both_kinds_of_image_and_classifies_the_real_ones():
    method = apr(replay_steps=1)
    method.network = Fixed([2 * LN3, 0, LN3, 0, 9, 9], [0, 0, 0, 9, 9, 9])
    put(method.teacher.head.scale, 0)
    noise = {"replay": [0], "targets": [0.5, 0.5]}
    given = batch(stream=sample([[1, 0]], [2]), replay=sample([[0, 0]], [2]), noise=noise)
    kept = (EVEN_TO_UNEVEN + log(2)) / 2
    loss = phase(method, task(method, 1)).loss(given)
    assert values(loss) == {"classification": log(4 / 3), "distillation": 10 * kept}


def test_apr_moves_a_class_with_the_images_that_are_taken_for_it():
    """The attack is too weak to matter. The last image is class 1's, and none is class 2's."""
    method = apr(sizes=[3, 2], drift_step_size=1e-9, transfer_penalty=1e-9, drift_rounds=1)
    put(method.means[:3], [[1, 1], [20, 0], [0, 90]])
    put(method.covariances[:3], [[1, 0], [0, 2]])
    put(method.network.backbone.weight, [[2, 1], [0, 1]])
    second = task(method, 1, [[1, 0], [2, 3], [3, 0], [19, 2]], [3, 3, 4, 4])
    for name in ("drift 0", "drift 1", "drift 2", "drift"):  # each is planned anew, as on a resume
        update(method, second, name)
    close(method.means[:3], [[1 + 3, 1], [20 + 21, 0], [0, 90]])
    close(method.covariances[:3], [[[6, 2], [2, 2]], [[1, 0], [0, 2]], [[1, 0], [0, 2]]])


@pytest.mark.parametrize(("rounds", "reached"), [(2, []), (3, [[4, 0]]), (9, [[4, 0]])])
def test_the_attack_repeats_until_it_succeeds(rounds, reached):
    method = apr(drift_steps=2, drift_step_size=1, drift_rounds=rounds)
    before, _ = method.attack(floats([[10, 0]]), floats([[0, 0], [10, 0]]), 0)
    assert before.tolist() == reached


def test_the_attack_stays_within_the_pixels_range():
    method = apr(drift_steps=1, drift_step_size=10)
    assert method.attack(floats([[3, 0]]), floats([[1, 0]]), 0)[0].tolist() == [[0, 0]]


def test_apr_predicts_from_carried_and_new_statistics():
    """Shrunk, class 0 has the correlation ½, and class 2, of one image, has none."""
    method = apr(diagonal_shrinkage=1, off_diagonal_shrinkage=0)
    put(method.means[0], [5, 0])
    put(method.covariances[0], 2)
    put(method.network.backbone.weight, 2 * torch.eye(2))
    update(method, task(method, 1, [[3, 4], [1, 0], [2, 2]], [2, 3, 3]), "statistics")
    close(method.covariances[3], [[2, 4], [4, 8]])
    close(method.predict(floats([[0, 7]]))[:, [0, 2]], [[-4, -0.4]])
    close(method.teacher.backbone.weight, 2 * torch.eye(2))


@pytest.mark.parametrize(
    ("name", "index", "expected", "by_epoch"),
    [
        ("dpcr", 0, (200, 128, 5e-4), {59: 0.1, 60: 0.01, 160: 1e-4}),
        ("dpcr", 1, (100, 128, 2e-4), {44: 0.05, 45: 5e-3, 90: 5e-4}),
        ("apr", 0, (200, 64, 5e-4), {0: 0.1, 100: 0.05}),
        ("apr", 1, (100, 32, 2e-4), {0: 0.01, 50: 0.005}),
    ],
)
def test_the_published_schedules(name, index, expected, by_epoch):
    method = make(name)
    schedule = phase(method, task(method, index)).schedule
    assert (schedule.epochs, schedule.batch_size, schedule.weight_decay) == pytest.approx(expected)
    assert list(by_epoch.values()) == rates(schedule, *by_epoch)


@pytest.mark.parametrize(
    ("size", "expected"),
    [(32, (4, 9, 24, True, 100)), (64, (6, 6, 40, False, 100)), (224, (2, 3, 40, False, 60))],
)
def test_apr_s_recipe_follows_the_image_size(size, expected):
    keys = ("replay_steps", "drift_steps", "diagonal_shrinkage", "autoaugment", "epochs")
    recipe = paper("apr", size)
    assert tuple(recipe[key] for key in keys) == expected
    assert load_method("apr").Settings.pick(recipe).first_schedule().epochs == 200
    assert 1000 * recipe["drift_step_size"] ** 2 == pytest.approx(25**2)


def test_dpcr_s_penalty_follows_the_image_size():
    assert [paper("dpcr", size)["ridge_penalty"] for size in (32, 64, 224)] == [200, 2000, 2000]


@pytest.mark.parametrize("name", ["fecam", "dpcr", "apr"])
def test_autoaugment_fills_with_grey(name):
    method = make(name, autoaugment=True)
    assert phase(method, task(method, 0)).data["stream"].transform.transforms[-1].fill == 128


@pytest.mark.parametrize("name", ["fecam", "dpcr", "apr"])
def test_one_image_a_class_is_enough(name):
    run = tiny.runner(name, data=tiny.images(per_class=1), epochs=1, classifier="gaussian")
    list(run.run())
    assert all(tensor.isfinite().all() for tensor in run.model_state().values())
    images = torch.cat([each.train.images for each in run.tasks])
    scores = run.method.eval().predict(images)
    assert scores.isfinite().all()
    if name != "dpcr":  # whose classifier has seen only augmented copies of these two
        assert scores[4:].argmax(dim=1).tolist() == [4, 5]
