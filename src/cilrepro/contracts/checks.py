"""The contracts. They show that a method keeps the rules, not that it follows its paper."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import nn

from cilrepro.contracts import tiny
from cilrepro.contracts.tiny import MethodUnderTest, changed, snapshot
from cilrepro.core import Batch, Fit, Loss, Phase
from cilrepro.data.batches import Batches
from cilrepro.datasets.images import Split
from cilrepro.errors import describe_exception, first_few
from cilrepro.method_files import method_file
from cilrepro.training.checkpoint import Checkpoint, Groups, Position
from cilrepro.training.first_tasks import FirstTaskCache, later_settings
from cilrepro.training.guards import unsaved
from cilrepro.training.runner import Runner
from cilrepro.training.stepper import Stepper, set_modes

Contract = Callable[[MethodUnderTest], None]
CONTRACTS: list[Contract] = []


class Broken(Exception):
    """Says what a method did, and what it should do."""


def verdict(contract: Contract, subject: MethodUnderTest) -> str | None:
    """None if the contract is kept."""
    try:
        contract(subject)
    except Broken as broken:
        return str(broken)
    except Exception as error:
        return describe_exception(error, str(method_file(subject.method)))
    return None


def _contract(check: Contract) -> Contract:
    CONTRACTS.append(check)
    return check


def _none(names: Sequence[str], message: str) -> None:
    """`message` has a {} for the names."""
    if names:
        raise Broken(message.format(first_few(names, 3)))


@_contract
def the_first_task_is_learned(subject: MethodUnderTest) -> None:
    run = subject.runner(epochs=8, eval_every=0)
    for _ in run.run():
        if run.at.task > 0:
            break
    *_, correct, total = run.accuracy.rows()[0].tolist()
    if correct / total < 0.8:
        raise Broken(f"{correct} of {total} images of two easy classes are right after 8 epochs.")


@_contract
def the_seed_decides_every_bit(subject: MethodUnderTest) -> None:
    _none(
        subject.finish().differences(subject.unbroken),
        "Two runs of one seed differ in {}.\nDraw from setup.generator or a Fit's noise.",
    )
    method, other = subject.runner().method, subject.runner(seed=1).method
    if changed(snapshot(method), snapshot(other)):
        return  # they differ from the start
    if method.setup.external and method.trains_no_network(method.settings):
        return  # it may have nothing to draw
    if not changed(subject.finish(seed=1).state, subject.unbroken.state):
        raise Broken("Two seeds give the same weights. Build networks with setup.network.")


@_contract
def a_resumed_run_ends_like_an_unbroken_one(subject: MethodUnderTest) -> None:
    """It is stopped and built anew inside each fit, and at each phase's and each task's end."""

    class Stop(Exception):
        pass

    class Stopping(Checkpoint):
        def due(self) -> bool:
            return run.at.phase_step in (0, 7)

        def write(self, position: Position, groups: Groups) -> None:
            super().write(position, groups)
            raise Stop

    with TemporaryDirectory() as folder:
        while True:
            run = subject.runner(checkpoint=Stopping(Path(folder, "checkpoint")))
            with suppress(Stop):
                list(run.run())
                break
    _none(
        tiny.Outcome.of(run).differences(subject.unbroken),
        "A resumed run differs in {}.\nKeep all state in parameters and registered buffers: "
        "a Python number or list is not saved.",
    )


@_contract
def no_test_image_and_no_other_task_reaches_the_weights(subject: MethodUnderTest) -> None:
    other = tiny.images(noise_seed=1).test

    class Swap(tiny.NoCheckpoint):
        def write(self, position: Position, groups: Groups) -> None:  # at each task's end
            show_only(position.task)

    def show_only(current: int) -> None:
        for index, (shown, pixels) in enumerate(zip(tasks, real, strict=True)):
            shown.copy_(pixels * (index == current))

    data = replace(tiny.images(), test=Split(255 - other.images[:], other.labels))
    run = subject.runner(data=data, checkpoint=Swap())
    tasks = [task.train.images[:] for task in run.tasks]
    real = [images.clone() for images in tasks]
    show_only(0)
    list(run.run())
    _none(
        changed(snapshot(run.method), subject.unbroken.state),
        "Images of the test set or of another task change {}.\n"
        "Read task.train only in its own task, and keep exemplars in a ReplayBuffer.",
    )


@_contract
def stored_images_stay_within_the_declared_number(subject: MethodUnderTest) -> None:
    side, declared = tiny.SIDE, subject.runner().method.exemplars
    shapes = ((side, side, 3), (3, side, side))
    stored = sum(t.numel() for t in subject.unbroken.state.values() if t.shape[-3:] in shapes)
    if (count := stored // (side * side * 3)) > declared:
        raise Broken(f"The state holds {count} images, but `exemplars` is {declared}. Set it.")


@_contract
def planning_changes_nothing(subject: MethodUnderTest) -> None:
    run = subject.runner()
    state, random = snapshot(run.method), torch.get_rng_state()
    for task in run.tasks:
        first, second = ([(type(p), p.name) for p in run.method.plan(task)] for _ in range(2))
        if first != second or len(set(first)) < len(first):
            raise Broken("plan must give the same phases each time, each with a name of its own.")
    drawn = [] if torch.equal(random, torch.get_rng_state()) else ["torch's generator"]
    _none(changed(state, snapshot(run.method)) + drawn, "plan changes {}. Do that in an Update.")


@_contract
def all_state_is_allocated_once_and_is_in_the_state_dict(subject: MethodUnderTest) -> None:
    def layout() -> set[tuple[str, torch.Size, int]]:
        return {(name, t.shape, t.data_ptr()) for name, t in run.method.state_dict().items()}

    run = subject.runner()
    before, _kept = layout(), run.method.state_dict()  # kept, so that no address is reused
    for _ in run.run():
        _none(
            sorted({name for name, *_ in layout() ^ before}),
            "{} came after __init__.\nAllocate there, and change in place, as copy_state does.",
        )
    _none(unsaved(run.method), "A checkpoint would miss {}. Use register_buffer or a submodule.")


@_contract
def a_fit_moves_only_what_it_declares(subject: MethodUnderTest) -> None:
    """`then` is left out: it is the declared place for other writes, such as a running average."""

    def ids(modules: Iterable[nn.Module], kind: str) -> set[int]:
        return {id(tensor) for module in modules for tensor in getattr(module, kind)()}

    def checked_loss(fit: Fit, batch: Batch) -> Loss:
        before, loss = snapshot(method), fit.loss(batch)
        banned = guarded - ids(fit.optimise, "parameters") - ids(fit.train_mode, "buffers")

        def then() -> object:
            moved = changed(before, snapshot(method))
            _none(
                [name for name in moved if id(named.get(name)) in banned],
                "A step moves {}.\nList it in optimise or train_mode, or move it in `then`.",
            )
            return loss.then and loss.then()

        return Loss(loss.terms, then)

    def checked(phase: Phase) -> Phase:
        if not isinstance(phase, Fit):
            return phase
        return replace(phase, loss=partial(checked_loss, phase))

    run = subject.runner(eval_every=0)
    method, named = run.method, run.method.state_dict(keep_vars=True)
    norms = [m for m in method.modules() if isinstance(m, nn.modules.batchnorm._BatchNorm)]
    guarded = ids([method], "parameters") | ids(norms, "buffers")
    tiny.change_phases(method, checked)
    list(run.run())


@_contract
def a_step_needs_no_value_from_the_device(subject: MethodUnderTest) -> None:
    """The meta device has shapes but no values, so `.item()` and boolean selection raise."""

    def step(fit: Fit) -> None:  # without the optimiser, whose fused kernel needs values
        set_modes(run.method, fit.optimise, fit.train_mode)
        batches = Batches(fit.data, fit.schedule.batch_size, (0,), fit.noise)
        batches.seek(epoch=0, step=0, epochs=1)
        loss = fit.loss(batches.take(batches.sizes[0]))
        torch.stack(list(loss.terms.values())).sum().backward()
        if loss.then:
            with torch.no_grad():
                loss.then()

    run = subject.runner(hardware=replace(tiny.CPU, device=torch.device("meta")))
    for fit in tiny.fits(run):
        try:
            step(fit)
        except (RuntimeError, NotImplementedError) as error:
            raise Broken(
                f"{describe_exception(error, str(method_file(subject.method)))}\n"
                "A GPU could not replay this step. Use no .item(), boolean selection, unique "
                "or `if` on a tensor, and make new tensors on the batch's device."
            ) from None


@_contract
def evaluation_never_changes_training(subject: MethodUnderTest) -> None:
    for eval_every in (0, 1):
        outcome = replace(subject.finish(eval_every=eval_every), curve=subject.unbroken.curve)
        _none(
            outcome.differences(subject.unbroken),
            "eval_every changes {}. predict must change no state and draw no random number.",
        )


@_contract
def a_prediction_covers_all_classes_and_ignores_its_batch(subject: MethodUnderTest) -> None:
    model, images = subject.runner().method.eval(), torch.from_numpy(tiny.images().test.images[:])
    model.load_state_dict(subject.unbroken.state)
    if (scores := model.predict(images)).shape != (len(images), tiny.CLASSES):
        raise Broken(f"predict gives {tuple(scores.shape)}, not ({len(images)}, {tiny.CLASSES}).")
    if not torch.allclose(model.predict(images[:1]), scores[:1], rtol=1e-4, atol=1e-4):
        raise Broken("An image's scores depend on the other images of its batch, or are NaN.")


@_contract
def losses_are_fp32_under_bf16(subject: MethodUnderTest) -> None:
    def spy(fit: Fit, batch: Batch) -> Loss:
        loss = fit.loss(batch)
        narrow = [name for name, term in loss.terms.items() if term.dtype != torch.float32]
        _none(narrow, "The term {} is not fp32. Call .float() on what a backbone returns.")
        return loss

    run = subject.runner(precision="bf16")
    for fit in tiny.fits(run):
        Stepper(run.method, replace(fit, loss=partial(spy, fit)), (0,), tiny.CPU).step()


@_contract
def a_shared_first_task_equals_an_unshared_one(subject: MethodUnderTest) -> None:
    """The run that trains it differs in one of the `later_settings` at a time."""

    def after_first_fit(run: Runner) -> tiny.Outcome:
        next(_ for _ in run.run() if run.at.phase > 0)
        return tiny.Outcome.of(run)

    unshared = after_first_fit(run := subject.runner())
    for name in later_settings(type(run.method)):
        with TemporaryDirectory() as folder:
            first_tasks = FirstTaskCache(Path(folder), None)
            if other := subject.runner_with_another(name, first_tasks):
                after_first_fit(other)
                _none(
                    after_first_fit(subject.runner(first_tasks=first_tasks)).differences(unshared),
                    f"A first task that was trained with another {name} changes {{}}.\n"
                    f"It depends on {name}, so take that out of later_settings.",
                )


@_contract
def tasks_may_differ_in_size(subject: MethodUnderTest) -> None:
    rows = subject.finish(tasks=2, first_task=4, epochs=1, eval_every=0).accuracy[-2:]
    if [(task, total) for _, _, task, _, total in rows] != [(1, 40), (2, 20)]:
        raise Broken("Tasks of 4 and 2 classes are not scored on their own test images.")
