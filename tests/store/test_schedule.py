"""The schedule that stands beside a number is the one that the method plans."""

import pytest
from support.dumps import images
from support.worked import paper

from cilrepro.config.resolve import trains_no_network
from cilrepro.contracts.tiny import MethodUnderTest
from cilrepro.core import Fit
from cilrepro.method_files import built_in
from cilrepro.store.spec import RunSpec


def spec_of(method, settings, tasks=3):
    return RunSpec(
        method=method,
        seed=0,
        settings=settings,
        departures=[],
        task_sizes=[2] * tasks,
        class_order=list("abcdef"),
        data=images("digits"),
        code="",
        frozen=method in built_in() and trains_no_network(method, settings),
    )


@pytest.mark.parametrize("method", sorted(built_in().keys() - {"joint"}))
def test_a_stated_schedule_is_the_planned_one(method):
    under_test = MethodUnderTest(method, {"epochs": 7, "lr": 0.007})
    run, spec = under_test.runner(), spec_of(method, under_test._settings({}))
    first, later = (
        [(p.schedule.epochs, p.schedule.lr) for p in run.method.plan(task) if isinstance(p, Fit)]
        for task in run.tasks[:2]
    )
    assert first[:1] == ([] if spec.frozen else [spec.first_schedule])
    assert ((7, 0.007) in later) == spec.trains_later_tasks
    assert spec.trains_later_tasks == spec.schedule().startswith("7 epochs a task at rate 0.007")


@pytest.mark.parametrize(
    ("method", "tasks", "words"),
    [
        ("mitm", 3, "100 epochs a task at rate 0.01"),
        ("mitm-plus", 3, "100 epochs a task at rate 0.03 (300 at 0.1 in the first)"),
        ("mitm-plus", 1, "300 epochs a task at rate 0.1"),
        ("bsce", 3, "200 epochs a task at rate 0.1 (400 at 0.2 in the first)"),
        ("efc", 3, "100 epochs a task at rate 0.0001 (100 at 0.001 in the first)"),
        ("fecam", 3, "200 epochs at rate 0.1 in the first task alone"),
    ],
)
def test_a_schedule_names_a_first_task_that_differs(method, tasks, words):
    spec = spec_of(method, paper(method), tasks)
    assert spec.schedule() == words and spec.describe().endswith(f", {words}")


def test_no_meaning_is_guessed_for_the_settings_of_a_users_method():
    spec = spec_of("mine.py", {"epochs": 1, "lr": 0.5, "first_epochs": 30})
    assert spec.schedule() == "1 epoch a task at rate 0.5"
