import math
from collections import Counter
from itertools import permutations

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torchvision.transforms import v2
from torchvision.transforms.v2 import functional as tv

from cilrepro.data.transforms import autoaugment, planes
from cilrepro.data.transforms.autoaugment import OPERATIONS, SKIPPED, AutoAugment
from cilrepro.data.transforms.autoaugment import policy as sub_policies
from cilrepro.data.transforms.colour import (
    ColorJitter,
    GaussianBlur,
    RandomBrightness,
    RandomGrayscale,
    strong_transform,
)
from cilrepro.data.transforms.geometry import (
    CenterCrop,
    Compose,
    Identity,
    RandomCropFlip,
    RandomResizedCrop,
)

VIEWS = {
    "unchanged": Identity(),
    "centre": CenterCrop(8),
    "resized": RandomResizedCrop(12, 0.08, True, pad=2),
    "brightness": RandomBrightness(0.25),
    "jitter": ColorJitter(0.8),
    "grey": RandomGrayscale(0.5),
    "blur": GaussianBlur(0.5),
    "auto": AutoAugment(),
    "auto on grey": AutoAugment(fill=128),
    "strong": strong_transform(16, 0.2, True, blur=True),
    "nested": Compose(
        (RandomBrightness(0.25), Compose((RandomCropFlip(2, True), AutoAugment())), Compose(()))
    ),
}
every_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def pictures(count, height=20, width=24):
    """Noise in ranges of differing width, after one flat image and one grey image."""
    noise = torch.rand(count, height, width, 3, generator=seeded(1))
    spans = torch.rand(count, 1, 1, 3, generator=seeded(2)) * 0.7 + 0.3
    images = (255 * (noise * spans + (1 - spans) / 2)).to(torch.uint8)
    images[0], images[1] = 77, images[1, :, :, :1].clone()
    return images


def assert_matches(view, images, literal, tolerance):
    """`literal` changes one image, channels first and from 0 to 1, by its row of choices."""
    choices = view.choose(len(images), seeded())
    pairs = zip(images.permute(0, 3, 1, 2) / 255, choices, strict=True)
    expected = 255 * torch.stack([literal(*pair) for pair in pairs]).permute(0, 2, 3, 1)
    torch.testing.assert_close(view(images, choices), expected, atol=tolerance, rtol=0)


def largest_gap(ours, theirs):
    """The Kolmogorov-Smirnov distance between two samples."""
    levels = torch.cat([ours, theirs]).unique()[:, None]
    return ((ours <= levels).float().mean(1) - (theirs <= levels).float().mean(1)).abs().max()


def jitter_steps(row):
    """The changes that a row of choices stands for, in order: (name, amount)."""
    steps = []
    for slot, (factor, grey, mean) in enumerate(row[5:].view(3, 6).T.tolist()):
        steps += [("hue", row[1].item())] * (slot == 3)
        if factor != 1:
            steps.append(("saturation" if grey else "contrast" if mean else "brightness", factor))
    return steps


def their_operation(image, name, level, fill=None):
    policy = v2.AutoAugment(fill=fill)
    magnitudes_for, signed = policy._AUGMENTATION_SPACE[name]
    magnitudes = magnitudes_for(10, *image.shape[1:])
    magnitude = 0.0 if magnitudes is None else float(magnitudes[abs(level)])
    magnitude *= -1 if signed and level < 0 else 1
    return policy._apply_image_or_video_transform(
        image, name, magnitude, policy.interpolation, policy._fill
    )


class Recorder(TorchDispatchMode):
    """Notes the operators that would not survive capture, and any tensor on the host."""

    def __init__(self):
        super().__init__()
        self.faults = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        on_host = any(isinstance(arg, torch.Tensor) and arg.is_cpu and arg.ndim for arg in args)
        if on_host or torch.Tag.nondeterministic_seeded in func.tags or "lift" in str(func):
            self.faults.append(func)
        return func(*args, **(kwargs or {}))


@every_view
@pytest.mark.parametrize("dtype", [torch.uint8, torch.float32])
def test_a_view_keeps_its_input_and_the_range(view, dtype):
    # With the strides of planes, a careless conversion would share the input's memory.
    images = pictures(32).permute(0, 3, 1, 2).contiguous().permute(0, 2, 3, 1).to(dtype)
    choices = view.choose(32, seeded())
    before = images.clone(), choices.clone()
    result = view(images, choices)
    assert torch.equal(images, before[0]) and torch.equal(choices, before[1])
    assert result.dtype in (torch.uint8, torch.float32)
    assert result.min() >= 0 and result.max() <= 255
    assert torch.equal(result.float(), view(pictures(32), choices).float())


@every_view
def test_choices_come_from_the_given_generator_alone(view):
    state = torch.get_rng_state()
    choices = view.choose(5, seeded())
    assert choices.ndim == 2 and len(choices) == 5
    assert torch.equal(choices, view.choose(5, seeded()))
    assert torch.equal(state, torch.get_rng_state())
    assert "0x" not in repr(view) and "tensor" not in repr(view)


@every_view
def test_an_image_depends_on_its_own_row_alone(view):
    images, choices = pictures(12), view.choose(12, seeded())
    alone = torch.cat([view(images[[n]], choices[[n]]) for n in range(12)])
    torch.testing.assert_close(view(images, choices), alone, atol=1e-2, rtol=0)


@every_view
def test_a_call_needs_nothing_from_the_host(view):
    images, choices = pictures(4), view.choose(4, seeded())
    inputs = images.to("meta"), choices.to("meta")
    with Recorder() as recorder:
        result = view(*inputs)
    assert result.is_meta and result.shape == view(images, choices).shape
    assert not recorder.faults


@every_view
def test_the_shortcuts_of_the_cpu_change_nothing(view, monkeypatch):
    images, choices = pictures(200), view.choose(200, seeded())
    short = view(images, choices)
    for module in (planes, autoaugment):
        monkeypatch.setattr(module, "can_select", lambda _: False)
    torch.testing.assert_close(view(images, choices), short, atol=1e-2, rtol=0)


@every_view
def test_a_view_takes_an_empty_batch(view):
    assert len(view(pictures(2)[:0], view.choose(0, seeded()))) == 0


def test_unchanged_passes_a_table_of_features():
    table = torch.ones(5, 7)
    assert Identity()(table, Identity().choose(5, seeded())) is table


@pytest.mark.parametrize("size", [7, 9, 20])
def test_centre_crop_matches_torchvision(size):
    view, images = CenterCrop(size), pictures(3).float()
    assert_matches(view, images, lambda image, _: tv.center_crop(image, [size]), 1e-4)


@pytest.mark.parametrize(("size", "pad"), [(20, 0), (20, 4), (7, 0), (33, 1)])
def test_resized_crop_matches_torchvision(size, pad):
    view = RandomResizedCrop(size, 0.08, True, pad)

    def literal(image, row):
        padded = tv.pad(image, [pad])
        box = torch.cat(view.boxes(row[None], *padded.shape[1:]), dim=1)[0].int().tolist()
        resized = tv.resized_crop(padded, *box, size=[size, size])
        return resized.flip(2) if row[0] else resized

    assert_matches(view, pictures(24), literal, 0.01)


@pytest.mark.parametrize(("shape", "min_area"), [((32, 32), 0.2), ((24, 40), 0.7), ((40, 8), 0.9)])
def test_boxes_are_distributed_as_in_torchvision(shape, min_area):
    view, image = RandomResizedCrop(32, min_area, True), torch.zeros(3, *shape)
    ours = torch.cat(view.boxes(view.choose(20_000, seeded()), *shape), dim=1)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        draw = v2.RandomResizedCrop(32, scale=(min_area, 1)).make_params
        theirs = torch.tensor([list(draw([image]).values()) for _ in range(1000)])
    for column in range(4):
        assert largest_gap(ours[:, column], theirs[:, column].float()) < 0.05


@pytest.mark.parametrize(
    ("view", "share"),
    [
        (RandomResizedCrop(8, 0.2, True), 0.5),
        (RandomResizedCrop(8, 0.2, False), 0),
        (ColorJitter(0.8), 0.8),
        (RandomGrayscale(0.2), 0.2),
        (GaussianBlur(0.5), 0.5),
    ],
)
def test_a_change_reaches_its_share_of_images(view, share):
    assert view.choose(20_000, seeded())[:, 0].mean() == pytest.approx(share, abs=0.01)


def test_brightness_matches_torchvision():
    view = RandomBrightness(63 / 255)
    assert_matches(view, pictures(16), lambda x, row: tv.adjust_brightness(x, row.item()), 1e-3)
    factors = view.choose(5000, seeded())[:, 0]
    assert largest_gap(factors, torch.linspace(192 / 255, 318 / 255, 200)) < 0.03


@pytest.mark.parametrize("hue", [0.1, 0.5])
def test_jitter_matches_torchvision(hue):
    def literal(image, row):
        for name, amount in jitter_steps(row) if row[0] else []:
            image = getattr(tv, f"adjust_{name}")(image, amount)
        return image

    assert_matches(ColorJitter(0.8, hue=hue), pictures(100), literal, 0.05)


def test_jitter_draws_every_order_and_amount_evenly():
    strengths = {"brightness": 0.1, "contrast": 0.3, "saturation": 0.5, "hue": 0.2}
    drawn = [dict(jitter_steps(row)) for row in ColorJitter(**strengths).choose(4800, seeded())]
    orders = Counter(tuple(steps) for steps in drawn)
    assert all(150 < orders[order] < 250 for order in permutations(strengths))
    for name, strength in strengths.items():
        amounts = torch.tensor([steps[name] for steps in drawn]) - float(name != "hue")
        assert largest_gap(amounts[:1500], torch.linspace(-strength, strength, 200)) < 0.05


def test_greyscale_matches_torchvision():
    def literal(image, row):
        return tv.rgb_to_grayscale(image, 3) if row[0] else image

    assert_matches(RandomGrayscale(0.5), pictures(16), literal, 0.03)  # its red weighs 0.2989


@pytest.mark.parametrize(("height", "kernel"), [(20, 13), (4, 7)])
def test_blur_matches_torchvision(height, kernel):
    def literal(image, row):
        return tv.gaussian_blur(image, [13, kernel], [row[1].item()] * 2) if row[0] else image

    assert_matches(GaussianBlur(0.7), pictures(16, height), literal, 0.01)


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("shape", [(32, 32), (16, 16), (20, 24)])
def test_an_operation_matches_torchvision(name, shape):
    images, levels = pictures(19, *shape).permute(0, 3, 1, 2), range(-9, 10)
    ours = OPERATIONS[name](images.float(), torch.tensor(levels).float().view(-1, 1, 1, 1))
    theirs = [their_operation(x, name, level) for x, level in zip(images, levels, strict=True)]
    errors = (ours - torch.stack(theirs)).abs()
    if name in ("Rotate", "ShearY"):  # a position halfway between pixels may go either way
        assert (errors > 0).float().mean() < 0.005
    elif name in ("AutoContrast", "Brightness", "Color", "Contrast", "Sharpness"):
        assert errors.max() <= 1 and errors.mean() < 0.15  # close values, rounded down
    else:
        assert errors.max() == 0


@pytest.mark.parametrize("name", ["Rotate", "ShearY", "TranslateX", "TranslateY", "Invert"])
def test_autoaugment_fills_what_a_move_uncovers_as_torchvision_does(name):
    images = pictures(3)[2:]
    choices = torch.tensor([[list(OPERATIONS).index(name), SKIPPED, 7.0, 0]])
    theirs = their_operation(images[0].permute(2, 0, 1), name, 7, fill=128).permute(1, 2, 0)
    assert (AutoAugment(fill=128)(images, choices)[0] != theirs).float().mean() < 0.01


def test_autoaugment_applies_both_steps_in_order():
    images, choices = pictures(100), AutoAugment().choose(100, seeded())
    results = AutoAugment()(images, choices)
    for image, row, result in zip(images, choices, results, strict=True):
        expected = image.permute(2, 0, 1)[None].float()
        for code, level in row.view(2, 2).T:
            if code != SKIPPED:
                expected = list(OPERATIONS.values())[int(code)](expected, level.view(1, 1, 1, 1))
        assert torch.equal(result, expected[0].permute(1, 2, 0))


def test_autoaugment_draws_pairs_of_steps_as_the_policy_says():
    choices, names = AutoAugment().choose(100_000, seeded()), list(OPERATIONS)
    expected = Counter()
    for row in sub_policies():
        first, second = (((names.index(name), p), (SKIPPED, 1 - p)) for name, p, _ in row)
        for one, p in first:
            expected.update({(one, other): p * q / len(sub_policies()) for other, q in second})
    drawn = Counter(map(tuple, choices[:, :2].tolist()))
    assert drawn.keys() <= expected.keys()
    for pair, share in expected.items():
        assert abs(drawn[pair] / len(choices) - share) <= 4 * math.sqrt(share / len(choices))
    assert choices[:, 2:].sign().mean(dim=0).abs().max() < 0.01


def test_a_chain_equals_its_views_in_turn():
    views = (
        RandomBrightness(0.3),
        RandomCropFlip(2, True),
        ColorJitter(),
        AutoAugment(),
        CenterCrop(9),
    )
    expected, generator = pictures(16), seeded()
    for view in views:
        expected = view(expected, view.choose(16, generator))
    assert torch.equal(Compose(views)(pictures(16), Compose(views).choose(16, seeded())), expected)


def test_the_strong_view_blurs_only_when_asked():
    views = (
        RandomResizedCrop(32, 0.2, True),
        ColorJitter(0.8, 0.4, 0.4, 0.4, 0.1),
        RandomGrayscale(0.2),
    )
    assert strong_transform(32, 0.2, True) == Compose(views)
    assert strong_transform(32, 0.2, True, blur=True) == Compose((*views, GaussianBlur(0.5)))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: RandomResizedCrop(32, 20, True), "min_area is 20"),
        (lambda: ColorJitter(hue=0.6), "hue is 0.6"),
        (lambda: RandomBrightness(63), "strength is 63"),
        (lambda: RandomGrayscale(-1), "p is -1"),
        (lambda: CenterCrop(21)(pictures(2), torch.zeros(2, 0)), "cannot crop 21"),
    ],
)
def test_an_impossible_setting_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
