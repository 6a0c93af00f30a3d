import pytest
import torch
from torchvision.transforms import functional

from cilrepro.data.batches import Batches, Draw, epoch_sizes
from cilrepro.data.images import Images
from cilrepro.data.seeding import keyed_generator
from cilrepro.data.task_split import TaskSplit
from cilrepro.data.transforms.geometry import RandomCropFlip
from cilrepro.errors import UserError


def numbered(count):
    """Image i is filled with i, and has the label i."""
    labels = torch.arange(count)
    return Images(
        labels.byte().view(-1, 1, 1, 1).repeat(1, 4, 4, 3), labels, RandomCropFlip(0, True)
    )


@pytest.mark.parametrize("mirror", [True, False])
def test_crop_and_flip_equal_torchvision_s(mirror):
    view, random = RandomCropFlip(4, mirror), keyed_generator("test")
    images = torch.randint(256, (50, 10, 12, 3), generator=random, dtype=torch.uint8)
    choices = view.choose(50, random)
    for image, got, (top, left, flip) in zip(images, view(images, choices), choices, strict=True):
        crop = functional.crop(functional.pad(image.permute(2, 0, 1), 4), top, left, 10, 12)
        assert torch.equal(got.permute(2, 0, 1), functional.hflip(crop) if flip else crop)


@pytest.mark.parametrize(("mirror", "flipped"), [(True, 0.5), (False, 0.0)])
def test_every_shift_occurs_and_flips_are_fair(mirror, flipped):
    choices = RandomCropFlip(4, mirror).choose(5000, keyed_generator("test"))
    assert len(choices[:, :2].unique(dim=0)) == 81
    assert choices[:, 2].float().mean() == pytest.approx(flipped, abs=0.03)


def epoch(batches, number, start=0):
    batches.seek(number, start, number + 1)
    samples = [batches.take(size)["stream"] for size in batches.sizes[start:]]
    assert all(torch.equal(s.images[:, 0, 0, 0].long(), s.labels) for s in samples)
    return torch.cat([s.labels for s in samples]).tolist()


def test_an_epoch_shows_each_image_once_in_a_new_order():
    batches = Batches({"stream": Draw(numbered(21))}, 8, (0,))
    first, second = epoch(batches, 0), epoch(batches, 1)
    assert sorted(first) == sorted(second) == list(range(21))
    assert first != second
    assert epoch(batches, 0, start=1) == first[8:]


def test_a_further_draw_shifts_no_other():
    alone = Batches({"stream": Draw(numbered(21))}, 8, (0,))
    both = Batches({"stream": Draw(numbered(21)), "other": Draw(numbered(3), size=7)}, 8, (0,))
    assert epoch(both, 0) == epoch(alone, 0)
    both.seek(0, 2, 1)
    assert len(both.take(5)["other"].labels) == 7


@pytest.mark.parametrize(
    ("count", "sizes"), [(16, [8, 8]), (17, [8, 8]), (18, [8, 8, 2]), (3, [3])]
)
def test_only_a_lone_last_image_is_left_out(count, sizes):
    assert epoch_sizes({"stream": Draw(numbered(count))}, 8) == sizes


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [
        ({"tasks": 4}, [25] * 4),
        ({"tasks": 3}, [34, 33, 33]),
        ({"tasks": 6, "first_task": 50}, [50, 10, 10, 10, 10, 10]),
        ({"tasks": 4, "classes": 20}, [5] * 4),
        ({"tasks": 1, "first_task": 100}, [100]),
    ],
)
def test_task_sizes(settings, sizes):
    assert TaskSplit(**settings).sizes(100) == sizes


@pytest.mark.parametrize(
    "settings",
    [
        {"tasks": 101},
        {"classes": 101},
        {"first_task": 95},
        {"tasks": 1, "first_task": 50},
        {"tasks": 1, "first_task": 101},
    ],
)
def test_a_split_that_cannot_use_every_class_is_refused(settings):
    with pytest.raises(UserError):
        TaskSplit(**settings).sizes(100)
