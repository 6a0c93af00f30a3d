"""The buffer, the samplers that read it, and each class's share of it."""

from itertools import product

import pytest
import torch

from cilrepro.core import BufferSettings, Setup
from cilrepro.data.batches import Batches, Draw, Sample
from cilrepro.data.images import ImageFormat
from cilrepro.data.replay_buffer import ReplayBuffer
from cilrepro.data.samplers import BalancedSampler, BufferSampler, ShuffledSampler

PIXEL = ImageFormat((1, 1, 3), size=1, shift=0)


def items(numbers):
    """Images, labels and logits that all show the item's number."""
    labels = torch.tensor(numbers)
    return labels.byte().view(-1, 1, 1, 1).expand(-1, 1, 1, 3), labels, labels.float()[:, None]


def offer(memory, numbers, lots=None, capacity=None):
    """`lots` are the reservoir's draws, each from 0 to the number of items before it."""
    raw, labels, logits = items(numbers)
    lots = torch.tensor(lots or [0] * len(numbers), dtype=torch.float64)
    noise = (lots + 0.5) / (memory.offered + 1 + torch.arange(len(numbers)))
    memory.offer(Sample(None, labels, raw, None), noise, capacity or memory.slots, logits)


def content(memory):
    assert memory.images[:, 0, 0, 0].tolist() == memory.labels.tolist()
    assert memory.logits[:, 0].tolist() == memory.labels.tolist()
    return memory.labels[: memory.filled].tolist()


def holding(numbers, slots=None):
    memory = ReplayBuffer(slots or len(numbers), PIXEL, 1)
    memory.append(*items(numbers))
    return memory


def seeded():
    return torch.Generator().manual_seed(0)


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_the_reservoir_ignores_how_its_items_are_batched(size):
    memory, numbers, lots = ReplayBuffer(2, PIXEL, 1), [1, 2, 3, 4, 5], [0, 0, 1, 3, 1]
    for start in range(0, 5, size):
        offer(memory, numbers[start : start + size], lots[start : start + size])
    assert (content(memory), memory.offered) == ([1, 5], 5)


def test_each_item_survives_two_in_five_of_all_possible_draws():
    survivors = []
    for lots in product(range(3), range(4), range(5)):
        memory = ReplayBuffer(2, PIXEL, 1)
        offer(memory, [1, 2, 3, 4, 5], [0, 0, *lots])
        survivors += content(memory)
    assert [survivors.count(number) for number in range(1, 6)] == [24] * 5


def test_a_reservoir_that_grows_fills_its_new_slots_first():
    memory = ReplayBuffer(4, PIXEL, 1)
    offer(memory, [1, 2, 3], [0, 0, 2], capacity=2)
    assert content(memory) == [1, 2]
    offer(memory, [4, 5, 6], [0, 0, 1], capacity=4)
    assert content(memory) == [1, 6, 4, 5]


def test_a_reservoir_larger_than_the_data_keeps_it_all():
    memory = ReplayBuffer(9, PIXEL, 1)
    offer(memory, [1, 2])
    offer(memory, [3])
    assert content(memory) == [1, 2, 3]


def test_the_last_writer_wins_in_whatever_order_the_device_writes(monkeypatch):
    write = torch.Tensor.index_copy_

    def backwards(held, dim, index, rows):
        return write(held, dim, index.flip(0), rows.flip(0))

    for copy, slots in product((write, backwards), product((-1, 0, 1), repeat=3)):
        monkeypatch.setattr(torch.Tensor, "index_copy_", copy)
        memory, (images, labels, logits) = holding([8, 9]), items([1, 2, 3])
        memory.write(torch.tensor(slots), images=images, labels=labels, logits=logits)
        last = {0: 8, 1: 9} | dict(zip(slots, [1, 2, 3], strict=True))
        assert content(memory) == [last[0], last[1]]


def test_thinning_keeps_the_first_of_each_class_and_frees_the_rest():
    memory = holding([2, 1, 2, 0, 1, 2], slots=7)
    memory.logits[:, 0] = torch.arange(7)
    memory.thin([0, 5, 2])
    assert memory.logits[:4, 0].tolist() == [1, 4, 0, 2]
    memory.logits[:, 0] = memory.labels
    memory.append(*items([3, 3]))
    assert content(memory) == [1, 1, 2, 2, 3, 3]
    memory.thin([])
    assert content(memory) == []


def drawn(sampler, available, steps, size):
    choices = sampler.choose(available, steps, size, seeded())
    return torch.stack([sampler(line, size) for line in choices])


def test_filled_draws_uniformly_without_replacement():
    rows = drawn(BufferSampler(torch.tensor(5)), available=9, steps=1000, size=3)
    assert all(len(set(step)) == 3 for step in rows.tolist())
    assert (rows.flatten().bincount() / 1000).tolist() == pytest.approx([0.6] * 5, abs=0.05)


@pytest.mark.parametrize(("filled", "expected"), [(0, {0}), (1, {0}), (3, {0, 1, 2})])
def test_filled_repeats_rows_only_after_it_has_taken_them_all(filled, expected):
    rows = drawn(BufferSampler(torch.tensor(filled)), available=9, steps=20, size=4)
    assert all(set(step) == expected for step in rows.tolist())


def test_a_draw_sees_what_was_stored_since_the_epoch_was_planned():
    memory, stream = holding([7], slots=3), Draw(holding([1] * 8).first(8))
    batches = Batches({"stream": stream, "stored": memory.draw(32)}, 4, (0,))
    batches.seek(0, 0, epochs=1)
    assert batches.take(4)["stored"].labels.tolist() == [7, 7, 7]
    memory.append(*items([8, 9]))
    assert sorted(batches.take(4)["stored"].labels.tolist()) == [7, 8, 9]


def test_balanced_draws_classes_equally_and_evenly_within_them():
    rows = drawn(BalancedSampler((1, 4, 2)), available=7, steps=100, size=120)
    expected = [1 / 3, *[1 / 12] * 4, *[1 / 6] * 2]
    assert (rows.flatten().bincount() / 12_000).tolist() == pytest.approx(expected, abs=0.015)


def test_balanced_passes_over_a_class_without_rows():
    rows = drawn(BalancedSampler((0, 1, 0, 3)), available=4, steps=50, size=80)
    assert (rows == 0).float().mean() == pytest.approx(0.5, abs=0.03)


def test_shuffled_takes_every_row_before_any_again():
    rows = drawn(ShuffledSampler(), available=5, steps=3, size=4).flatten().tolist()
    assert sorted(rows[:5]) == sorted(rows[5:10]) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("chosen", "seen", "quotas", "capacity"),
    [
        ({"buffer": 11}, 2, [6, 5], 11),
        ({"buffer": 11}, 4, [3, 3, 3, 2], 11),
        ({"buffer": 2}, 4, [1, 1, 0, 0], 2),
        ({"buffer": 20}, 4, [5, 5, 3, 5], 20),
        ({"buffer": 1000}, 4, [10, 10, 3, 10], 33),
        ({"buffer": None, "buffer_per_class": 4}, 0, [], 0),
        ({"buffer": None, "buffer_per_class": 4}, 2, [4, 4], 8),
        ({"buffer": None, "buffer_per_class": 4}, 4, [4, 4, 3, 4], 15),
    ],
)
def test_quotas(chosen, seen, quotas, capacity):
    settings, setup = BufferSettings(**chosen), Setup([2, 2], "", 0, class_counts=[10, 10, 3, 10])
    assert (settings.quotas(setup, seen), settings.capacity(setup, seen)) == (quotas, capacity)


def test_a_buffer_has_one_size():
    with pytest.raises(ValueError, match="both set"):
        BufferSettings(buffer=20, buffer_per_class=2)
