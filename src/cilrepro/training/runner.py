"""Takes a method through its tasks: phases, evaluation and checkpoints."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Any

import torch
from torch import Tensor

from cilrepro.core import Fit, Method
from cilrepro.data.seeding import keyed_generator
from cilrepro.data.tasks import Task, image_format, unlabelled
from cilrepro.datasets.images import ImageSet
from cilrepro.evaluation.min_acc_scan import GAP_STEPS
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.pretrained.source import BackboneSource
from cilrepro.training.building import build_method
from cilrepro.training.checkpoint import Checkpoint, Position
from cilrepro.training.classifiers import PREFIX, ClassifierSettings
from cilrepro.training.first_tasks import FirstTaskCache, SharedFirstTask, later_settings
from cilrepro.training.growth import grown
from cilrepro.training.hardware import Hardware, NumericSettings
from cilrepro.training.least_steps import lengthened
from cilrepro.training.scoring import Scorer, split_state
from cilrepro.training.stepper import Stepper, set_modes
from cilrepro.training.task_sequence import Continuation, TaskSequence

_CHECK_INTERVAL = 2.0  # seconds between checks of the loss, each of which waits for the device


@dataclass(frozen=True)
class Progress:
    task: int  # from 1
    tasks: int
    step: int
    steps: int
    losses: dict[str, float]  # by "phase/term": the means between the last two checks


class Runner:
    """The training loop of one run. It resumes from the checkpoint, if there is one."""

    def __init__(
        self,
        kind: type[Method],
        settings: dict[str, Any],
        seed: int,
        data: ImageSet,
        hardware: Hardware,
        checkpoint: Checkpoint,
        auxiliary: ImageSet | None = None,
        *,
        first_tasks: FirstTaskCache | None = None,
        earlier: Continuation | None = None,
        external: BackboneSource | None = None,
    ) -> None:
        """Given `earlier`, it trains one task of `data`, from where a finished run ended."""
        self._seed, self._hardware, self._checkpoint = seed, hardware, checkpoint
        self._eval_schedule, numerics = EvalSchedule.pick(settings), NumericSettings.pick(settings)
        hardware.tune(numerics)
        torch.manual_seed(
            keyed_generator(seed, "global").initial_seed()
        )  # for layers such as dropout

        pixels, device = image_format(data), hardware.device
        sequence = (
            TaskSequence.continued(data, earlier, device)
            if earlier
            else TaskSequence.whole(data, settings, kind.incremental, device)
        )
        loose = unlabelled(auxiliary, pixels, device) if auxiliary else None
        sizes, counts = sequence.sizes, sequence.class_counts
        self.method = build_method(
            kind, settings, seed, hardware, pixels, sizes, counts, external, loose
        )
        self.tasks = [task.augmented_by(self.method.setup.pixels.weak) for task in sequence.tasks]
        evaluator = sequence.evaluator
        variant = ClassifierSettings.of(kind, settings).variant
        example = torch.zeros((2, data.size, data.size, 3), dtype=torch.uint8, device=device)
        self.scorer = scorer = Scorer(self.method, evaluator, variant, example, hardware.compile)
        self.curve, self.accuracy, self.lowest = scorer.curve, scorer.accuracy, scorer.lowest
        self.on_task_end: Callable[[Task], None] | None = None  # called before the checkpoint
        self.at = self._carry_on(earlier) if earlier else Position()
        if not all(evaluator.totals):  # min-ACC is undefined without the old test images
            self._eval_schedule = self._eval_schedule.model_copy(update={"min_acc_scan": False})

        self.plan = partial(lengthened, self.method, settings=settings)
        plans = [self.plan(task) for task in self.tasks]
        self.fits = fits = [[each for each in plan if isinstance(each, Fit)] for plan in plans]
        self._steps = self.at.step + sum(fit.steps for task in fits for fit in task)
        later = fits if earlier else fits[1:]
        monitored = all(any(fit.monitor for fit in task) for task in later if task)
        self.exact_min_acc = monitored and (
            self._eval_schedule.eval_every == 1 or self._eval_schedule.min_acc_scan
        )
        machine, first = hardware.describe(numerics), plans[0][0]
        self.start = None
        if (
            first_tasks
            and isinstance(first, Fit)
            and later_settings(kind)
            and not scorer.classifiers
        ):
            self.start = SharedFirstTask(
                first_tasks, self.method, settings, [seed, sequence.sizes[0], machine]
            )
        self._losses: dict[str, float] = {}
        self._optimiser_state: dict[str, Tensor] = {}
        self._restore()
        if machine not in self.at.machines:
            self.at.machines.append(machine)
        self._started = monotonic() - self.at.seconds

    def run(self) -> Iterator[Progress]:
        """Yields after every step and every phase, so that runs can take turns."""
        at = self.at
        for task in self.tasks[at.task - self.tasks[0].index :]:
            if at.phase == at.phase_step == 0:
                self.scorer.start_task(task)
            for phase in self.plan(task)[at.phase :]:
                if isinstance(phase, Fit) and self.start and at.task == at.phase == 0:
                    yield from self._shared_fit(task, phase, self.start)
                elif isinstance(phase, Fit):
                    yield from self._fit(task, phase)
                else:
                    set_modes(self.method, optimise=[self.method], train=[])
                    with torch.no_grad():
                        phase.run()
                at.phase, at.phase_step = at.phase + 1, 0
                if self._checkpoint.due():
                    self._save()
                yield self._progress(task)
            self.scorer.end_task(task, at.step)
            if self.on_task_end:
                self.on_task_end(task)
            at.task, at.phase, at.task_step = at.task + 1, 0, 0
            self._save()

    def model_state(self) -> dict[str, Tensor]:
        """All that prediction needs: the method's state, and its classifiers' statistics."""
        statistics = self.scorer.classifiers.state_dict() if self.scorer.classifiers else {}
        return self.method.state_dict() | {PREFIX + name: t for name, t in statistics.items()}

    def _carry_on(self, earlier: Continuation) -> Position:
        own, statistics = split_state(earlier.state)
        self.method.load_state_dict(grown(own, self.method.state_dict()))
        self.scorer.carry_on(statistics)
        return replace(earlier.position, machines=list(earlier.position.machines))

    def _shared_fit(self, task: Task, fit: Fit, shared: SharedFirstTask) -> Iterator[Progress]:
        with shared.claimed():
            if (curve := shared.load()) is None:
                yield from self._fit(task, fit)
                if len(self.at.machines) == 1:
                    shared.save(self.curve.rows())
            else:
                self.curve.restore(curve)
                self.at.step, self.at.task_step = fit.steps, fit.steps if fit.monitor else 0
                self._optimiser_state = {}

    def _fit(self, task: Task, fit: Fit) -> Iterator[Progress]:
        key = (self._seed, task.index, fit.name)
        with closing(Stepper(self.method, fit, key, self._hardware, self.at.phase_step)) as stepper:
            yield from self._take_steps(task, fit, stepper)
            # A run whose capture failed once stays eager.
            self._hardware = replace(self._hardware, capture=stepper.capturing)

    def _take_steps(self, task: Task, fit: Fit, stepper: Stepper) -> Iterator[Progress]:
        at = self.at
        stepper.restore(self._optimiser_state)
        self._optimiser_state = {}
        steps, checked = fit.steps, monotonic()
        while at.phase_step < steps:
            stepper.step()
            at.phase_step, at.step = stepper.done, at.step + 1
            if fit.monitor:
                at.task_step += 1
                self._evaluate_step(task, fit)
            save = self._checkpoint.due()
            if save or at.phase_step == steps or monotonic() - checked > _CHECK_INTERVAL:
                self._losses = stepper.check(where=f"task {task.index + 1}")
                self.curve.fetch()
                checked = monotonic()
            if save:  # after the check, so that no checkpoint follows a loss that is not finite
                self._save(stepper)
            yield self._progress(task)

    def _evaluate_step(self, task: Task, fit: Fit) -> None:
        whole = self._eval_schedule.due(self.at.task_step, after_boundary=task.index > 0)
        scan = self._eval_schedule.min_acc_scan and task.index > 0
        if whole:
            self.scorer.score_step(task, self.at.step)
        if scan:
            self.scorer.scan_step(task, self.at.step, self.at.task_step <= GAP_STEPS)
        if whole or scan:
            set_modes(self.method, fit.optimise, fit.train_mode)

    def _progress(self, task: Task) -> Progress:
        tasks = self.tasks[-1].index + 1
        return Progress(task.index + 1, tasks, self.at.step, self._steps, self._losses)

    def _save(self, stepper: Stepper | None = None) -> None:
        self.at.seconds = monotonic() - self._started
        groups = {
            "method": self.method.state_dict(),
            "optimiser": stepper.state() if stepper else {},
            "random": {"global": torch.get_rng_state()},
        }
        self._checkpoint.write(self.at, groups | self.scorer.state())

    def _restore(self) -> None:
        if saved := self._checkpoint.read():
            self.at, groups = saved
            self.method.load_state_dict(groups["method"])
            self._optimiser_state = groups.get("optimiser", {})
            self.scorer.restore(groups)
            torch.set_rng_state(groups["random"]["global"])
