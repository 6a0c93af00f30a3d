"""What every method promises. A new file in `methods/` inherits all of these."""

import shutil
from dataclasses import replace
from functools import cache, partial

import pytest
import tiny
import torch
from torch import nn

from cilrepro.sources.images import Split
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.starts import Starts
from cilrepro.training.stepper import Stepper

pytestmark = pytest.mark.parametrize("method", tiny.METHODS, ids=tiny.short_name)
unbroken = cache(tiny.finish)


def tensors_of(modules, kind):
    return {id(tensor) for module in modules for tensor in getattr(module, kind)()}


def test_the_same_seed_gives_the_same_bits_and_another_does_not(method):
    tiny.finish(method).assert_same(unbroken(method))
    assert tiny.changed(tiny.finish(method, seed=1).state, unbroken(method).state)


def test_the_first_task_is_learned(method):
    run = tiny.runner(method, epochs=8)
    for _ in run.run():
        if run.at.task > 0:
            break
    *_, correct, total = run.accuracy.rows()[0].tolist()
    assert correct / total >= 0.8  # chance is 0.5


def test_resuming_ends_with_the_bits_of_an_unbroken_run(method, tmp_path):
    """From inside each fit, and from each phase's end, of the first two tasks."""
    file, stops = tmp_path / "checkpoint", []

    class Chosen(Checkpoint):
        def due(self):
            return run.at.task < 2 and run.at.phase_step in (0, 7)

        def write(self, position, groups):
            super().write(position, groups)
            stops.append(shutil.copy(file, tmp_path / f"stop-{len(stops)}"))

    run = tiny.runner(method, checkpoint=Chosen(file))
    list(run.run())
    assert len(stops) >= 3
    for stop in stops:
        tiny.finish(method, checkpoint=Checkpoint(stop)).assert_same(unbroken(method))


def test_no_test_image_and_no_other_task_reaches_the_weights(method):
    data, other = tiny.images(), tiny.images(noise_seed=1)
    wrong_test = Split(255 - other.test.images, other.test.labels)
    run = tiny.runner(method, data=replace(data, test=wrong_test))
    real = [task.train.images.clone() for task in run.tasks]

    def show_only(current):
        for task in run.tasks:
            task.train.images.copy_(
                real[task.index] if task.index == current else 0 * real[task.index]
            )

    class Swap(tiny.NoCheckpoint):
        def write(self, position, groups):  # called at each task's end
            show_only(position.task)

    run._checkpoint = Swap()
    show_only(0)
    for _ in run.run():
        pass
    assert tiny.changed(tiny.snapshot(run.method), unbroken(method).state) == []


def test_stored_images_stay_within_the_declared_number(method):
    stored = [
        t for t in unbroken(method).state.values() if t.shape[-3:] in ((16, 16, 3), (3, 16, 16))
    ]
    assert sum(t.numel() for t in stored) <= tiny.runner(method).method.exemplars * 16 * 16 * 3


def test_planning_changes_nothing(method):
    run = tiny.runner(method)
    state, random = tiny.snapshot(run.method), torch.get_rng_state()
    for task in run.tasks:
        first, second = ([(type(p), p.name) for p in run.method.plan(task)] for _ in range(2))
        assert first == second
        assert len(set(first)) == len(first), "phases with one name would share their randomness"
    assert tiny.changed(state, tiny.snapshot(run.method)) == []
    assert torch.equal(random, torch.get_rng_state())


def test_all_state_is_allocated_once_and_is_in_the_state_dict(method):
    def holds_tensor(value):
        if isinstance(value, dict):
            value = list(value.values())
        if isinstance(value, list | tuple):
            return any(map(holds_tensor, value))
        return isinstance(value, torch.Tensor | nn.Module)

    def layout():
        return {name: (t.shape, t.data_ptr()) for name, t in run.method.state_dict().items()}

    run = tiny.runner(method)
    before = layout()
    for _ in run.run():
        assert layout() == before
    assert {name for name, _ in run.method.named_buffers()} <= before.keys()
    for module in run.method.modules():
        loose = {k: v for k, v in vars(module).items() if k not in vars(nn.Module())}
        assert [name for name, value in loose.items() if holds_tensor(value)] == []


def test_a_fit_moves_only_what_it_declares(method):
    run = tiny.runner(method)
    named = run.method.state_dict(keep_vars=True)
    norms = [m for m in run.method.modules() if isinstance(m, nn.modules.batchnorm._BatchNorm)]
    guarded = tensors_of([run.method], "parameters") | tensors_of(norms, "buffers")
    before, moved_any = tiny.snapshot(run.method), False
    for _ in run.run():
        after = tiny.snapshot(run.method)
        if run.at.phase_step:
            fit = run.method.plan(run.tasks[run.at.task])[run.at.phase]
            allowed = tensors_of(fit.optimise, "parameters") | tensors_of(fit.train_mode, "buffers")
            moved = tiny.changed(before, after)
            assert [name for name in moved if id(named[name]) in guarded - allowed] == []
            moved_any |= bool(moved)
        before = after
    assert moved_any


def test_a_step_needs_no_value_from_the_device(method, monkeypatch):
    """The meta device has shapes but no values, so `.item()` and boolean selection raise."""
    for optimiser in (torch.optim.SGD, torch.optim.Adam):  # meta has no fused kernel
        monkeypatch.setattr(optimiser, "step", lambda self: None)
    meta = replace(tiny.CPU, device=torch.device("meta"))
    run = tiny.runner(method, hardware=meta)
    for fit in tiny.fits(run):
        stepper = Stepper(run.method, fit, (0,), meta)
        stepper.step()
        assert stepper.done == 1


def test_evaluation_never_changes_training(method):
    for eval_every in (0, 1):
        outcome = tiny.finish(method, eval_every=eval_every)
        assert tiny.changed(outcome.state, unbroken(method).state) == []
        assert outcome.accuracy == unbroken(method).accuracy


def test_a_prediction_ignores_the_rest_of_its_batch(method):
    model = tiny.runner(method).method.eval()
    model.load_state_dict(unbroken(method).state)
    images = torch.from_numpy(tiny.images().test.images)
    scores = model.predict(images)
    assert scores.shape == (60, 6)
    torch.testing.assert_close(model.predict(images[:1]), scores[:1], rtol=1e-4, atol=1e-4)


def test_losses_are_fp32_under_bf16(method):
    run = tiny.runner(method, precision="bf16")
    seen = []

    def spy(fit, batch):
        loss = fit.loss(batch)
        seen.extend(term.dtype for term in loss.terms.values())
        return loss

    for fit in tiny.fits(run):
        Stepper(run.method, replace(fit, loss=partial(spy, fit)), (0,), tiny.CPU).step()
    assert set(seen) == {torch.float32}


def test_a_stored_first_task_gives_the_bits_of_a_trained_one(method, tmp_path):
    for _ in ("trains it", "finds it"):
        tiny.finish(method, starts=Starts(tmp_path, None)).assert_same(unbroken(method))


def test_tasks_may_differ_in_size(method):
    accuracy = tiny.finish(method, tasks=2, first_task=4, epochs=1).accuracy
    assert [(task, total) for _, _, task, _, total in accuracy[-2:]] == [(1, 40), (2, 20)]
