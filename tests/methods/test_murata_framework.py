"""Murata et al.'s framework: each part against a hand-worked case, and each switch."""

from copy import deepcopy
from functools import cache
from math import sqrt, tanh
from types import SimpleNamespace

import pytest
import torch
from support import tiny
from torch import nn
from torch.autograd.functional import jacobian

from cilrepro.core import Setup
from cilrepro.data.batches import Batches
from cilrepro.data.seeding import seeded
from cilrepro.errors import UserError
from cilrepro.methods.shared.murata_framework import (
    BaseLoss,
    Framework,
    FrameworkSettings,
    SimSiam,
    trace,
)
from cilrepro.models.attention import Attention, TwoPath
from cilrepro.models.backbones import BACKBONES, resnet
from cilrepro.training.first_tasks import FirstTaskCache
from cilrepro.training.stepper import set_modes

BASES = ["il-baseline", "bsce", "ucir", "podnet", "co2l"]
SHORT = {"tasks": 2, "epochs": 1, "first_epochs": 1, "eval_every": 0, "batch_size": 24}
NO_AWKD = {"source_loss": "none", "map_loss": False}
NO_ATTENTION = {"attention": "none", **NO_AWKD}


@pytest.fixture(autouse=True)
def same_numbers():
    with seeded("framework"):
        yield


def floats(*rows):
    return torch.tensor(rows, dtype=torch.float32)


def near(value):
    return pytest.approx(value, abs=1e-4)


def values(terms):
    return {name: term.item() for name, term in terms.items()}


def two_path(kind="modified", last_relu=True):
    return TwoPath(resnet(width=4, blocks=1), kind, last_relu)


def pictures():
    return torch.randn(4, 3, 16, 16)


def stir(modules):
    """Moves attention modules away from the identity."""
    for parameter in modules.parameters():
        nn.init.normal_(parameter, std=0.5)


def constant(value):
    """A module of two channels whose h is `value` everywhere."""
    module = Attention(2, original=False)
    nn.init.constant_(module.excite.bias, value)
    return module


def holding(*modules):
    return SimpleNamespace(backbone=SimpleNamespace(attention=modules, feature_dim=2))


def framework(network, **settings):
    chosen = FrameworkSettings(framework=True, **settings)
    return Framework(chosen, Setup([2], "convnet", seed=0), network)


def test_resnet18_has_eight_modules_of_ratio_sixteen():
    with torch.device("meta"):
        modules = TwoPath(BACKBONES["resnet18"](), "modified", True).attention
    shapes = [tuple(module.squeeze.weight.shape) for module in modules]
    assert shapes == [(width // 16, width) for width in (64, 64, 128, 128, 256, 256, 512, 512)]


@pytest.mark.parametrize("last_relu", [True, False])
def test_fresh_modules_are_the_identity(last_relu):
    body, x = resnet(width=4, blocks=1), pictures()
    expected = body(x)
    paths = TwoPath(body, "modified", last_relu).trace(x)
    assert torch.equal(paths.features, paths.plain)
    assert torch.equal(paths.features, expected) == last_relu
    assert [bool((stage < 0).any()) for stage in paths.maps] == [True] * 4  # before the ReLU


@pytest.mark.parametrize(("kind", "scale"), [("modified", 1.761594), ("original", 0.731059)])
def test_the_map_scales_the_residual_branch_alone(kind, scale):
    backbone, x = two_path(kind), pictures()
    nn.init.zeros_(backbone.attention[0].excite.weight)
    nn.init.ones_(backbone.attention[0].excite.bias)
    paths, start = backbone.trace(x), backbone.stem(x)
    residual = backbone.stages[0][0].branch(start)
    torch.testing.assert_close(paths.maps[0], start + scale * residual)
    torch.testing.assert_close(paths.sources[0], residual.mean(dim=(2, 3)))


@pytest.mark.parametrize(("kind", "spreads"), [("modified", False), ("original", True)])
def test_only_an_original_block_reaches_later_maps(kind, spreads):
    backbone, x = two_path(kind), pictures()
    before, plain = backbone.trace(x), backbone.plain(x)
    stir(backbone.attention[0])
    after = backbone.trace(x)
    moved = [not torch.equal(*pair) for pair in zip(before.sources, after.sources, strict=True)]
    assert moved == [False, spreads, spreads, spreads]
    assert not torch.equal(before.features, after.features)
    assert torch.equal(plain, backbone.plain(x))


@pytest.mark.parametrize(("kind", "stopped"), [("modified", True), ("original", False)])
def test_the_stop_gradient_before_the_attention(kind, stopped):
    backbone = two_path(kind)
    stir(backbone.attention)
    paths = backbone.trace(pictures())
    gradients = torch.autograd.grad(paths.features.sum(), paths.sources, allow_unused=True)
    assert [gradient is None for gradient in gradients] == [stopped] * 4


def test_the_paths_share_their_weights_and_not_their_statistics():
    body, x = resnet(width=4, blocks=1), pictures()
    alone = deepcopy(body)
    backbone = deepcopy(TwoPath(body, "modified", True))  # as a teacher is made
    assert list(map(id, backbone.twins.parameters())) == list(map(id, backbone.stages.parameters()))
    stir(backbone.attention)
    backbone.trace(x), alone(x)
    twins = [twin.state_dict() for twin in backbone.twins]
    for own, same in ((alone, [True] * 4), (backbone, [True, False, False, False])):
        blocks = zip(own.stages, twins, strict=True)
        assert [not tiny.changed(stage[0].state_dict(), twin) for stage, twin in blocks] == same
    assert backbone.stem[1].num_batches_tracked == 1
    assert torch.equal(backbone.eval().trace(x).plain, alone.eval()(x))


@pytest.mark.parametrize("kind", ["modified", "original", "none"])
def test_a_strong_view_uses_its_own_statistics_and_leaves_none(kind):
    body, x = resnet(width=4, blocks=1), pictures()
    expected, backbone = deepcopy(body)(x), TwoPath(body, kind, True)
    stir(backbone.attention)
    before = tiny.snapshot(backbone)
    assert torch.equal(backbone.plain(x), expected)
    assert tiny.changed(before, tiny.snapshot(backbone)) == []
    backbone.trace(x)
    assert "stem.1.running_mean" in tiny.changed(before, tiny.snapshot(backbone))


def test_the_heads_of_simsiam():
    with torch.device("meta"):
        heads = SimSiam(512)
    layers = [layer for layer in heads.modules() if isinstance(layer, nn.Linear)]
    assert [layer.out_features for layer in layers] == [512, 512, 2048, 512, 2048]
    assert [layer.bias is not None for layer in layers] == [False] * 4 + [True]
    assert not heads.projector[-1].affine


def test_simsiam():
    heads = SimSiam(2)
    heads.projector, heads.predictor = nn.Identity(), nn.Linear(2, 2, bias=False)
    heads.predictor.weight.data = floats([1, 0], [0, -1])
    assert heads(floats([2, 0]), floats([3, 4])).item() == near(-0.6)
    heads.predictor.weight.data = floats([0, 0], [1, 1])  # every g is along (0, 1)
    assert heads(floats([2, 0]), floats([0, 5])).item() == near(-0.5)


def test_simsiam_stops_the_gradient_of_its_targets():
    heads = SimSiam(2)
    heads.projector, heads.predictor = nn.Identity(), nn.Linear(2, 2)
    nn.init.zeros_(heads.predictor.weight)  # which leaves the targets as the only way back
    views = floats([1, 2]).requires_grad_(), floats([3, 1]).requires_grad_()
    heads(*views).backward()
    assert not any(view.grad.any() for view in views)
    assert heads.predictor.bias.grad.any()


def test_the_map_loss():
    # The student's first module has h(z) = (z₁, z₁), and the teacher's has h = 0.
    first = constant(0)
    nn.init.zeros_(first.squeeze.bias), nn.init.eye_(first.squeeze.weight)
    first.excite.weight.data[:, 0] = 1
    student, teacher = holding(first, constant(1)), holding(constant(0), constant(0))
    z, old_z = floats([1, 0], [0, 0]), floats([2, 0], [2, 0])
    parts = framework(student, lambda_new=2, lambda_old=3, source_loss="none")
    expected = sqrt(2) * (2 * tanh(1) / 2 + 3 * tanh(2)) + (2 + 3) * 1.07706
    assert values(parts.distil(student, [z, z], teacher, [old_z, old_z])) == near(
        {"maps": expected}
    )


@pytest.mark.parametrize(
    ("source_loss", "omega", "share"),
    [("weighted", [3, 1], 0.75), ("weighted", [0, 0], 0.5), ("unweighted", [3, 1], 0.5)],
)
def test_the_source_loss(source_loss, omega, share):
    network, z = holding(constant(0), constant(0)), floats([1, 0], [1, 0])
    parts = framework(network, lambda_src=2, source_loss=source_loss, map_loss=False)
    parts.omega.copy_(floats(*omega))
    terms = parts.distil(network, [z, z], network, [floats([0, 2], [0, 5]), 7 * z])
    assert values(terms) == near({"sources": 2 * share * 1.41421})


def test_a_student_equal_to_its_teacher_has_no_loss_and_finite_gradients():
    run = tiny.runner("bsce framework=true")
    method, images = run.method.eval(), run.tasks[0].train.images
    stir(method.network.backbone.attention)
    method.teacher.load_state_dict(method.network.state_dict())
    new, old = (trace(network, images).sources for network in (method.network, method.teacher))
    terms = method.framework.distil(method.network, new, method.teacher, old)
    assert values(terms) == {"maps": 0, "sources": 0}
    sum(terms.values()).backward()
    assert all(p.grad.isfinite().all() for p in method.network.backbone.parameters())


def test_sensitivity():
    module = constant(0)
    for parameter in module.parameters():
        nn.init.zeros_(parameter)
    module.squeeze.weight.data[0, 0], module.excite.weight.data[0, 0] = -1, 1
    assert module.sensitivity(floats([-1, 0], [1, 0])).tolist() == near([0.04409, 0])


@pytest.mark.parametrize("original", [False, True])
def test_sensitivity_is_the_mean_square_of_the_jacobian(original):
    module, sources = Attention(6, original).double(), torch.randn(5, 6).double()
    stir(module)
    expected = torch.stack([jacobian(module, z).square().mean() for z in sources])
    assert expected.any()
    torch.testing.assert_close(module.sensitivity(sources), expected)


@pytest.mark.parametrize("name", ["bsce", "co2l"])
def test_omega_averages_over_each_tasks_own_images(name):
    run = tiny.runner(name, framework=True)
    method, means = run.method.eval().requires_grad_(False), []
    modules = method.network.backbone.attention
    stir(modules)
    for task in run.tasks[:2]:
        pairs = zip(modules, trace(method.network, task.train.images).sources, strict=True)
        means.append(torch.stack([h.sensitivity(z).mean() for h, z in pairs]))
        next(phase for phase in method.plan(task) if phase.name == "reweigh").run()
    assert means[0].all()
    expected = means[0] / 4 + means[1] / 2
    torch.testing.assert_close(method.framework.omega, expected, rtol=1e-4, atol=0)


@pytest.mark.parametrize(
    ("alpha", "other", "expected"), [(0.5, None, 0.8333), (0.9, torch.tensor(2.0), 3.0333)]
)
def test_the_total_loss(alpha, other, expected):
    classification, ssl, distillation, maps, sources = floats(2, -1, 0.6, 0.1, 0.2)
    base = BaseLoss(classification, distillation, other, beta_cls=1 / 6, beta_kdl=5 / 6)
    awkd = {"maps": maps, "sources": sources}
    terms = framework(holding(), alpha=alpha).total(base, ssl, awkd)
    assert sum(terms.values()).item() == near(expected)


def one_step(name, task=1, stirred=True, **settings):
    """A method, and its loss terms on the first batch of a task."""
    run = tiny.runner(name, **settings)
    method = run.method
    fit = next(phase for phase in method.plan(run.tasks[task]) if phase.name == "main")
    with seeded("step"):
        nn.init.normal_(method.teacher.backbone.stem[0].weight)
        method.memory.images.random_()
        if stirred:
            stir(method.network.backbone.attention)
    method.framework.omega.copy_(torch.arange(len(method.framework.omega)))
    set_modes(method, fit.optimise, fit.train_mode)
    batches = Batches(fit.data, 16, (0,))
    batches.seek(0, 0, 1)
    return method, fit.loss(batches.take(16)).terms


@pytest.mark.parametrize("name", BASES)
def test_alpha_one_and_no_weights_leave_the_base_loss(name):
    weights = {"alpha": 1, "lambda_src": 0, "lambda_new": 0, "lambda_old": 0}
    _, terms = one_step(name, stirred=False, framework=True, **weights)
    assert values(terms) == values(one_step(name)[1]) | {"ssl": 0, "maps": 0, "sources": 0}


@pytest.mark.parametrize("name", ["bsce", "co2l"])
@pytest.mark.parametrize("attention", ["modified", "original"])
def test_what_each_term_trains(name, attention):
    method, terms = one_step(name, framework=True, attention=attention)
    backbone = method.network.backbone
    parts = {
        "convolutions": backbone.stem,
        "attention": backbone.attention,
        "head": method.network.head,
        "simsiam": method.framework,
    }
    reached = {}
    for key, term in terms.items():
        method.zero_grad()
        term.backward(retain_graph=True)
        reached[key] = {
            part for part in parts if any(p.grad is not None for p in parts[part].parameters())
        }
    assert reached == {
        "classification": {"convolutions", "attention", "head"},
        "distillation": {"convolutions", "attention", "head"},
        "ssl": {"convolutions", "simsiam"},
        "maps": {"attention"},
        "sources": {"convolutions"} | ({"attention"} if attention == "original" else set()),
    }


@pytest.mark.parametrize("name", ["bsce", "co2l"])
def test_a_step_updates_each_set_of_statistics_once(name):
    method, _ = one_step(name, framework=True)
    state = method.network.state_dict()
    assert {int(state[key]) for key in state if key.endswith("num_batches_tracked")} == {1}


@pytest.mark.parametrize("name", ["bsce", "co2l"])
@pytest.mark.parametrize(
    ("switch", "gone", "changed"),
    [
        ({"ssl": False}, "ssl", "classification"),
        ({"alpha": 0.123}, "", "classification ssl"),
        ({"attention": "original"}, "", "classification distillation maps sources"),
        (NO_ATTENTION, "maps sources", "classification distillation"),
        ({"source_loss": "unweighted"}, "", "sources"),
        ({"source_loss": "none"}, "sources", ""),
        ({"map_loss": False}, "maps", ""),
        ({"lambda_src": 1.23}, "", "sources"),
        ({"lambda_new": 1.23}, "", "maps"),
        ({"lambda_old": 1.23}, "", "maps"),
    ],
    ids=str,
)
def test_each_switch_changes_its_own_terms(name, switch, gone, changed):
    whole, switched = whole_step(name), values(one_step(name, framework=True, **switch)[1])
    assert whole.keys() - switched.keys() == set(gone.split())
    assert {key for key in switched if switched[key] != whole[key]} == set(changed.split())


@cache
def whole_step(name):
    return values(one_step(name, framework=True)[1])


@pytest.mark.parametrize("name", BASES)
def test_the_first_task_has_no_distillation(name):
    assert list(one_step(name, task=0, framework=True)[1]) == ["classification", "ssl"]


@pytest.mark.parametrize(
    "switch",
    [
        {"ssl": False},
        {"attention": "original"},
        {"source_loss": "none"},
        {"map_loss": False},
        *({name: 0.123} for name in ("alpha", "lambda_src", "lambda_new", "lambda_old")),
    ],
    ids=str,
)
def test_a_switch_without_the_framework_is_refused(switch):
    with pytest.raises(UserError, match=f"{next(iter(switch))} belongs to the framework"):
        tiny.runner("bsce", **switch)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"attention": "none"}, "no attention to distil"),
        ({"attention": "none", "map_loss": False}, "no attention to distil"),
        ({"attention": "none", "source_loss": "none"}, "no attention to distil"),
        ({"attention": "se"}, "attention is 'se'"),
        ({"alpha": 0}, "alpha is 0"),
        ({"alpha": 1.5}, "alpha is 1.5"),
        ({"lambda_src": -1}, "lambda_src is -1"),
    ],
)
def test_senseless_switches_are_refused(settings, message):
    with pytest.raises(UserError, match=message):
        tiny.runner("co2l", framework=True, **settings)


@pytest.mark.parametrize("name", BASES)
def test_with_every_part_off_a_method_ends_like_its_base(name):
    off = tiny.finish(name, framework=True, ssl=False, **NO_ATTENTION, **SHORT)
    off.assert_same(tiny.finish(name, **SHORT))


def test_runs_share_a_first_task_exactly_when_they_train_it_alike(tmp_path):
    def start(method):
        return tiny.runner(
            method, first_tasks=FirstTaskCache(tmp_path, None), first_task=2
        ).start._file

    full = "bsce framework=true"
    groups = [
        ["bsce", "bsce tasks=5 lr=0.003 temperature=3"],
        ["il-baseline"],
        [full, f"{full} source_loss=none map_loss=false", f"{full} lambda_src=7 lambda_new=7"],
        [f"{full} ssl=false", f"{full} ssl=false source_loss=unweighted"],
        [f"{full} alpha=0.123"],
        [f"{full} alpha=1"],
        [f"{full} attention=original"],
        [f"{full} attention=none source_loss=none map_loss=false"],
        ["ucir", "ucir less_forget=1 margin=0.1"],
        ["podnet", "podnet pod_flat=7 balance_lr=0.7"],
        *([f"bsce {own}"] for own in ("first_lr=0.003", "first_epochs=7", "weight_decay=0.1")),
    ]
    files = [{start(method) for method in group} for group in groups]
    assert [len(group) for group in files] == [1] * len(groups)
    assert len(set.union(*files)) == len(groups)
