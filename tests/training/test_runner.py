"""The runner against literal versions of what it does, and the pace of its checkpoints."""

from copy import deepcopy
from functools import partial

import pytest
import torch
from support import tiny
from torch.nn.functional import cross_entropy
from torch.optim import SGD, Adam

from cilrepro.core import Setup
from cilrepro.data.batches import Batches, Draw
from cilrepro.errors import Failed
from cilrepro.files import write_atomic
from cilrepro.training import checkpoint
from cilrepro.training.checkpoint import Checkpoint, Position
from cilrepro.training.hardware import NumericSettings


@pytest.mark.parametrize(
    ("name", "textbook", "lr"), [("sgd", partial(SGD, momentum=0.9), 0.01), ("adam", Adam, 0.001)]
)
def test_training_equals_a_textbook_loop(name, textbook, lr):
    run = tiny.runner("finetune", optimiser=name, weight_decay=0.01, lr=lr, epochs=4)
    network = deepcopy(run.method.network).train().to(memory_format=torch.contiguous_format)
    for task in run.tasks:
        optimiser = textbook(network.parameters(), lr, weight_decay=0.01)
        schedule = torch.optim.lr_scheduler.MultiStepLR(optimiser, [2, 3], 0.1)
        batches = Batches({"stream": Draw(task.train)}, 8, (0, task.index, "main"))
        for epoch in range(4):
            batches.seek(epoch, 0, 2)
            for size in (8, 8, 8, 8, 8, 4):
                sample = batches.take(size)["stream"]
                logits = network(sample.images).logits[:, : task.new.stop]
                optimiser.zero_grad()
                cross_entropy(logits, sample.labels).backward()
                optimiser.step()
            schedule.step()
    list(run.run())
    torch.testing.assert_close(
        run.method.network.state_dict(), network.state_dict(), rtol=0, atol=2e-3
    )


def test_the_exact_curve_equals_scoring_by_hand_after_every_step():
    run, test, expected = tiny.runner("mitm", eval_every=1, epochs=2), tiny.images().test, {}
    images, labels = torch.from_numpy(test.images), torch.from_numpy(test.labels)
    for progress in run.run():
        seen = 20 * progress.task
        logits = deepcopy(run.method.middle).eval()(images[:seen]).logits[:, : 2 * progress.task]
        hits = (logits.argmax(1) == labels[:seen]).view(-1, 20).sum(1).tolist()
        for task, correct in enumerate(hits, start=1):
            expected[progress.step, task] = [progress.step, progress.task, task, correct, 20]
    assert len(expected) == 12 * (1 + 2 + 3)
    assert run.curve.rows().tolist() == list(expected.values())


def test_without_probes_the_curve_holds_the_task_ends():
    outcome = tiny.finish("finetune", eval_every=0)
    assert outcome.curve == outcome.accuracy
    assert [row[0] for row in outcome.curve] == [12, 24, 24, 36, 36, 36]


def test_a_loss_that_is_not_finite_stops_the_run_at_its_place_and_is_never_saved(tmp_path):
    saved = tiny.ConstantCheckpoint(tmp_path / "checkpoint")
    run = tiny.runner("mitm", checkpoint=saved)
    with pytest.raises(
        Failed, match="'trailing' became nan in task 2, phase 'main', epoch 2, step 3"
    ):
        for progress in run.run():
            if progress.step == 12 + 8:
                run.method.trailing.head.bias.fill_(torch.nan)
    position, groups = saved.read()
    assert position.step == 20
    assert all(tensor.isfinite().all() for tensor in groups["method"].values())


@pytest.mark.parametrize(("cost", "sharing", "pause"), [(0.1, 1, 10), (1.0, 1, 50), (0.25, 4, 50)])
def test_checkpoints_come_every_ten_seconds_unless_that_costs_over_two_percent(
    cost, sharing, pause, monkeypatch, tmp_path
):
    clock = [0.0]
    monkeypatch.setattr(checkpoint, "monotonic", lambda: clock[0])
    monkeypatch.setattr(checkpoint, "write_atomic", lambda *_: clock.insert(0, cost))
    pacer = Checkpoint(tmp_path / "checkpoint", sharing)
    pacer.write(Position(), {})
    clock[0] = cost + pause - 0.01
    assert not pacer.due()
    clock[0] += 0.02
    assert pacer.due()


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomic(tmp_path / "file", b"old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomic(tmp_path / "file", b"new")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"file": b"old"}


def test_of_two_writers_of_one_file_neither_fails_and_the_last_wins(tmp_path, monkeypatch):
    def another_writer(descriptor):
        monkeypatch.undo()
        write_atomic(tmp_path / "file", b"in between")

    monkeypatch.setattr("os.fsync", another_writer)
    write_atomic(tmp_path / "file", b"last")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"file": b"last"}


@pytest.mark.parametrize(
    ("features", "bf16"),
    [({"avx512_f": True, "avx512_bf16": False}, False), ({"avx512_bf16": True}, True)],
)
def test_auto_precision_asks_the_hardware(features, bf16, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert tiny.CPU.bf16(NumericSettings()) == bf16
    assert not tiny.CPU.bf16(NumericSettings(precision="fp32"))


@pytest.mark.parametrize(("name", "size"), [("resnet18", 11_220_132), ("resnet18-slim", 1_109_240)])
def test_the_networks_have_the_literature_s_size(name, size):
    assert sum(p.numel() for p in Setup([100], name, seed=0).network().parameters()) == size
