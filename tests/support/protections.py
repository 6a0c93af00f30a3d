"""Drops each method's protection against forgetting in turn, and runs `quick`'s tolerance check.

Run it in a project's top folder. It prints a table, in which "no" marks what the check misses.
"""

import argparse
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pandas as pd

from cilrepro.config.project import Project
from cilrepro.core import Batch, Fit, Loss, Method, Phase, Task, Update, copy_state
from cilrepro.core.loading import load_method
from cilrepro.evaluation.glossary import LABELS
from cilrepro.evaluation.results import Results
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.reporting.analysis.check import check_results
from cilrepro.reporting.render.report_data import ReportData
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Job

Plan = Callable[[Method, Task], list[Phase]]

# For each experiment, the loss terms that guard the old classes, or a key of NOT_A_TERM.
PROTECTIONS = {
    "mitm": ["trailing"],
    "lwf-ss": ["trailing"],
    "logit-distillation": ["trailing"],
    "ewc": ["penalty"],
    "ewc-tinyimagenet": ["penalty"],
    "lwf": ["distillation"],
    "lwf-tinyimagenet": ["distillation"],
    "dmc": ["old teacher"],
    "fetril": ["translation"],
    "efc": ["consolidation", "rehearsal"],
    "lwf-ldc": ["distillation"],
    "fecam": ["old statistics"],
    "dpcr": ["distillation", "projection"],
    "apr": ["distillation", "drift"],
    "mitm-plus": ["trailing"],
    "der-buffer500": ["logits"],
    "der++-buffer500": ["labels", "logits"],
    "er-ace-buffer500": ["replay"],
    "x-der-buffer500": ["labels", "logits"],
    "mitm-replay-buffer500": ["replay", "trailing"],
    "er-online": ["replay"],
    "ss-il-online": ["replay"],
    "icarl-buffer500": ["distillation"],
    "il-baseline-50+5": ["exemplars", "distillation"],
    "bsce-50+5": ["exemplars", "distillation"],
    "ucir-50+10": ["exemplars", "distillation"],
    "podnet-50+5": ["exemplars", "distillation"],
    "bsce-framework-50+5": ["sources"],
    "co2l": ["distillation"],
}


def without_old_teacher(plan: Plan, method: Method, task: Task) -> list[Phase]:
    """DMC's student copies an untrained network in place of the old model."""
    forget = Update("forget", lambda: copy_state(method.setup.network(), into=method.network))
    return [forget, *plan(method, task)]


def without_translation(plan: Plan, method: Method, task: Task) -> list[Phase]:
    """FeTrIL's old classes borrow new features, but do not move them to their own means."""
    method.pseudo_features = lambda task, real: [real[k % len(real)] for k in range(task.old.stop)]
    return plan(method, task)


def without_exemplars(plan: Plan, method: Method, task: Task) -> list[Phase]:
    """The main phase trains on the new classes' images alone."""
    return [
        replace(phase, data={"stream": replace(phase.data["stream"], source=task.train)})
        if isinstance(phase, Fit) and phase.name == "main"
        else phase
        for phase in plan(method, task)
    ]


def without_old_statistics(plan: Plan, method: Method, task: Task) -> list[Phase]:
    """FeCAM's old classes lose their means."""
    return [Update("forget", method.classifier.centres[task.old].zero_), *plan(method, task)]


def without_phase(name: str, plan: Plan, method: Method, task: Task) -> list[Phase]:
    """The old classes' statistics stay where they were as the features move."""
    return [phase for phase in plan(method, task) if not phase.name.startswith(name)]


NOT_A_TERM = {
    "old teacher": without_old_teacher,
    "translation": without_translation,
    "exemplars": without_exemplars,
    "old statistics": without_old_statistics,
    "projection": partial(without_phase, "projection"),
    "drift": partial(without_phase, "drift"),
}


def train_without(protection: str, job: Job, project: Project) -> None:
    """Trains in this process, in which the method's class is patched."""
    kind, dropped = load_method(job.spec.method), False

    def loss_without_term(loss: Callable[[Batch], Loss], batch: Batch) -> Loss:
        nonlocal dropped
        whole = loss(batch)
        if protection not in whole.terms:
            return whole
        dropped = True
        return replace(whole, terms={**whole.terms, protection: 0 * whole.terms[protection]})

    def without_term(plan: Plan, method: Method, task: Task) -> list[Phase]:
        return [
            replace(phase, loss=partial(loss_without_term, phase.loss))
            if isinstance(phase, Fit)
            else phase
            for phase in plan(method, task)
        ]

    change = partial(NOT_A_TERM.get(protection, without_term), kind.plan)
    with patch.object(kind, "plan", lambda method, task: change(method, task)):
        launch([job], project.catalogue.images, LaunchOptions(1, "cpu"))
    if not dropped and protection not in NOT_A_TERM:
        shutil.rmtree(job.folder.path)
        raise ValueError(f"{job.name} has no loss term called {protection}.")


@dataclass(frozen=True)
class Outcome:
    failures: list[str]  # as `cilrepro check` prints them
    cells: pd.DataFrame  # the experiment's


def check(job: Job, project: Project) -> Outcome:
    """Reports on this one run and checks it, in a copy of the project's declarations."""
    with TemporaryDirectory() as folder:
        shutil.copytree("stages", Path(folder, "stages"))
        for name in ("data/published.csv", "reports/tolerances.yaml"):
            Path(folder, name).parent.mkdir()
            shutil.copy(name, Path(folder, name))
        params = project.params.model_copy(update={"only": [job.name]})
        copy = replace(project, root=Path(folder), params=params)
        job.copy_dump(copy.output("train"))
        results = Results.gather(copy.output("train"), [job.name])
        return Outcome(check_results(copy, results)[0], ReportData.of(copy, results).cells)


def check_without(protection: str, job: Job, project: Project, out: Path) -> Outcome:
    """The run has a folder of its own, and shares its first task with no sound run."""
    damaged = Job(job.name, job.spec, RunFolder(out / f"{job.spec.key} without {protection}"))
    if not damaged.folder.finished:
        train_without(protection, damaged, project)
    return check(damaged, project)


def describe(outcome: Outcome) -> str:
    """The verdict, and the cell that moved most for its tolerance."""
    cells = outcome.cells
    cell = cells.loc[((cells["mean"] - cells["reference"]).abs() / cells["tolerance"]).idxmax()]
    return (
        f"{'yes' if outcome.failures else '**no**'} | {LABELS[cell['metric']]} "
        f"| {cell['mean']:.1f} | {cell['reference']:.1f} ± {cell['tolerance']:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the same folder resumes the runs")
    parser.add_argument("--only", nargs="+", choices=PROTECTIONS, metavar="EXPERIMENT")
    options, project = parser.parse_args(), Project.open("quick")
    rows = ["| Experiment | Dropped | Noticed | Farthest cell | Value | Allowed |"]
    rows.append("|---|---|---|---|--:|--:|")
    for job in planned_jobs(project, options.only or list(PROTECTIONS)):
        launch([job], project.catalogue.images, LaunchOptions(1, "cpu"))
        if failures := check(job, project).failures:
            raise SystemExit("\n".join(["The sound method fails the check already:", *failures]))
        for protection in PROTECTIONS[job.name]:
            outcome = check_without(protection, job, project, options.out)
            rows.append(f"| `{job.name}` | {protection} | {describe(outcome)} |")
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()
