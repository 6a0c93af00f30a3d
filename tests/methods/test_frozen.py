"""The methods on a frozen backbone, worked out by hand."""

from dataclasses import replace

import pytest
import torch
from support import tiny
from support.jobs import spec_for
from support.worked import close, floats, make, paper, task, update

from cilrepro.api import load_run
from cilrepro.core import ClassStatistics, Task
from cilrepro.core.loading import load_method
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError
from cilrepro.methods import ranpac

FIXED = ["simplecil", "slda", "ranpac penalty=3.0", "ranpac penalty=3.0 width=0"]


def learned(name, rows, labels, **chosen):
    """The method after one task, in which each image is its own features."""
    kind = load_method(name)
    setup = make("finetune", [max(labels) + 1], len(rows[0])).setup
    method = kind(kind.Settings.pick(paper(name, **chosen)), setup)
    update(method, task(method, 0, rows, labels), "statistics")
    return method


def test_the_class_mean_goes_by_angle_and_averages_first():
    method = learned("simplecil", [[20, 0], [0, 0], [4, 0], [2, 8]], [0, 0, 1, 1])
    close(method.predict(floats([[2, 0], [0, 7]])), [[1, 0.6], [0, 0.8]])


def test_slda_has_the_exact_covariance_and_no_prior():
    """The variance is 1, so a score is z μ − μ²/2, for the means 1 and 5."""
    rows, labels = [[0], [2], [4], [6], [4], [6]], [0, 0, 1, 1, 1, 1]
    method = learned("slda", rows, labels, few_shot=False)
    close(method.predict(floats([[3], [0]])), [[2.5, 2.5], [-0.5, -12.5]])
    # The guard gives the class of two images (1/2 − 1/4) / 2 back.
    close(learned("slda", rows, labels).predict(floats([[3]])), [[2.625, 2.5]])


def test_shrinkage_falls_with_more_images():
    """A scatter of diag(3, 1) gives (10 + 16) / ((samples + 1) (10 − 8))."""
    statistics = ClassStatistics(2, 2)
    assert statistics.oas_shrinkage() == 1
    statistics.scatter.copy_(floats([[3, 0], [0, 1]]))
    for count, expected in ((3, 1), (26, 13 / 51), (1e9, 1e-4)):
        statistics.counts.fill_(count)
        assert statistics.oas_shrinkage() == pytest.approx(expected)


def test_ridge_sums_and_has_no_bias():
    method = learned("ranpac", [[1, 0], [0, 2]], [0, 1], width=0, penalty=1.0)
    close(method.weight, [[0.5, 0], [0, 0.4]])
    close(method.predict(floats([[0, 0], [2, 5]])), [[0, 0], [1, 2]])


def test_ranpac_is_a_ridge_on_rectified_random_features(monkeypatch):
    monkeypatch.setattr(ranpac, "_BAND", 7)
    rows, labels = torch.randn(300, 4), [0] * 150 + [1] * 150
    method = learned("ranpac", rows, labels, width=30, penalty=2.0)
    h, y = (rows @ method.projection).relu().double(), torch.eye(2).double()[labels]
    expected = h @ torch.linalg.solve(h.T @ h + 2 * torch.eye(30), h.T @ y)
    close(method.predict(rows), expected, 1e-4)
    assert sum(band.numel() for band in method.gram.buffers()) == 7 * (30 + 23 + 16 + 9) + 4


@pytest.mark.parametrize("width", [10, 60])
def test_the_penalty_has_the_least_error_on_the_last_fifth(width):
    torch.manual_seed(0)
    labels = torch.arange(50) % 2
    h, y = (
        30 * (torch.randn(50, width) + labels[:, None] / 4).double(),
        torch.eye(2)[labels].double(),
    )

    def error(penalty):
        weight = torch.linalg.solve(
            h[:40].T @ h[:40] + penalty * torch.eye(width), h[:40].T @ y[:40]
        )
        return (h[40:] @ weight - y[40:]).square().mean()

    best = min(ranpac.PENALTIES, key=error)
    assert ranpac.choose_penalty(h, labels + 7) == best and 1 < best < 1e8
    assert ranpac.choose_penalty(h, labels, least=5e7) == 1e8


def test_frozen_fecam_describes_unit_features(monkeypatch):
    """Class 0's unit features have the covariance c [[1, −1], [−1, 1]]: a correlation of −½."""
    monkeypatch.setattr("cilrepro.core.frozen._CHUNK", 2)
    rows = [[3, 0], [0, 5], [0, 1], [7, 0], [0, -2], [0, -3]]
    method = learned("fecam", rows, [0, 0, 0, 0, 1, 1], frozen=True, few_shot=False)
    close(method.predict(floats([[-4, 0]])), [[-(2.25 + 0.25 + 0.75) / 0.75, -2]])


@pytest.mark.parametrize("name", [*FIXED, "fecam frozen=true"])
def test_neither_the_order_nor_the_split_matters_and_the_backbone_stays(name):
    images, scores = torch.from_numpy(tiny.images().test.images), []
    for split in ({"tasks": 1}, {"tasks": 3, "class_order": list("fedcba")}):
        run = tiny.runner(name, **split)
        before = tiny.snapshot(run.method.frozen)
        list(run.run())
        assert tiny.changed(before, tiny.snapshot(run.method.frozen)) == []
        scores.append(run.method.predict(images).detach())
    close(scores[0], scores[1].flip(1), 1e-4 * scores[0].abs().max().item())


@pytest.mark.parametrize("name", FIXED)
def test_more_images_of_known_classes_equal_having_had_them(name):
    whole, parts = (tiny.runner(name, tasks=1) for _ in range(2))
    list(whole.run())
    train = parts.tasks[0].train
    for index, (rows, new) in enumerate([(slice(0, None, 2), 0), (slice(1, None, 2), 6)]):
        some = replace(train, images=train.images[rows], labels=train.labels[rows])
        update(parts.method, Task(index, some, slice(new, 6)), "statistics")
    assert parts.method.accepts_known_classes
    close(parts.method.weight, whole.method.weight, 1e-4 * whole.method.weight.abs().max().item())


def test_the_projection_does_not_depend_on_the_classes():
    few, many = (tiny.runner("ranpac", classes=n, tasks=2).method for n in (4, 6))
    assert torch.equal(few.projection, many.projection) and 0.9 < few.projection.std() < 1.1


@pytest.mark.parametrize(
    ("method", "own"), [("simplecil", {}), ("ranpac", {}), ("ranpac", {"width": 0}), ("fecam", {})]
)
def test_the_published_protocol_is_kept_on_real_images_and_offline_on_the_stand_in(method, own):
    def spec(profile, data):
        chosen = {"protocol": "published", "class_order": 1993, "epochs": 3} | own
        return spec_for(method, NAMED[data].outline(data), profile, chosen)

    real, stand_in = spec("laptop", "cifar100"), spec("quick", "digits")
    assert real.departures == [] and real.key == spec("quick", "cifar100").key
    assert real.class_order[:5] == ["68", "56", "78", "8", "23"] and real.data.size == 32
    assert real.backbone.name == "timm:vit_base_patch16_224.augreg_in21k"
    assert (real.backbone.size, real.backbone.mean, real.backbone.std) == (224, (0,) * 3, (1,) * 3)
    assert real.backbone.interpolation == ("bilinear" if method == "fecam" else "bicubic")
    assert (real.settings["precision"], real.settings["threads"]) == ("auto", None)
    assert (stand_in.backbone, stand_in.settings["backbone"]) == (None, "convnet")


def test_fecam_takes_no_root_of_a_pretrained_backbone_s_features():
    assert paper("fecam", backbone="timm:any")["frozen"] and not paper("fecam")["frozen"]
    for chosen in ({"frozen": False}, {"power": 0.5}):
        with pytest.raises(UserError, match="Set power=1"):
            paper("fecam", backbone="timm:any", **chosen)


def few_shot_accuracy(name, sizes, **chosen):
    """Of four old and three new classes, whose features share an offset and loud directions."""
    random = torch.Generator().manual_seed(0)
    means, loud = (
        torch.randn(7, 128, generator=random) / 2 + 1,
        torch.randn(8, 128, generator=random),
    )

    def draw(labels):
        noise = torch.randn(len(labels), 136, generator=random)
        return means[labels] + noise[:, :128] + noise[:, 128:] @ loud / 8

    kind, counts = load_method(name), [sizes[0]] * 4 + [sizes[1]] * 3
    setup = replace(make("finetune", [4, 3], 128).setup, class_counts=counts)
    method = kind(kind.Settings.pick(paper(name, **chosen)), setup)
    labels = torch.repeat_interleave(torch.tensor(counts))
    for index, own in enumerate((labels[labels < 4], labels[labels >= 4])):
        update(method, task(method, index, draw(own), own.tolist()), "statistics")
    labels = torch.arange(700) // 100
    right = (method.predict(draw(labels)).argmax(dim=1) == labels).float()
    return 100 * torch.stack([right[:400].mean(), right[400:].mean()])


@pytest.mark.parametrize("sizes", [(60, 1), (60, 2), (60, 5), (1, 1)], ids=str)
@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        ("slda", {}),
        ("ranpac", {"width": 1000}),
        ("ranpac", {"width": 0}),
        ("fecam", {"frozen": True}),
    ],
)
def test_with_few_images_a_frozen_method_stays_near_the_class_mean(name, chosen, sizes):
    reference = few_shot_accuracy("simplecil", sizes)
    old, new = gain = few_shot_accuracy(name, sizes, **chosen) - reference
    assert old > -15 and new > -10 and gain.mean() > -5
    if sizes == (60, 2):
        assert (few_shot_accuracy(name, sizes, few_shot=False, **chosen) < reference - 10).any()


@pytest.mark.parametrize("name", ["slda", "ranpac width=50", "fecam frozen=true"])
def test_large_equal_classes_are_learned_as_published(name):
    data = tiny.images(per_class=250)
    guarded, plain = (tiny.finish(name, data=data, few_shot=each) for each in (True, False))
    guarded.assert_same(plain)


def test_a_run_records_the_penalty_that_it_chose(cli):
    cli("run", "ranpac", "--data", "digits", "--set", "classes=4", "--out", "a")
    run = load_run("a")
    assert run.record["chosen"] == {"penalty": run.load_model().method.penalty.item()}
