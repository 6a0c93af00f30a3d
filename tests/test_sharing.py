"""First tasks that several experiments have in common."""

import pytest
import tiny
from filelock import Timeout

from cilrepro.runs import jobs
from cilrepro.runs.jobs import Board, work
from cilrepro.training.starts import Starts


def first_task_steps(method, starts, **chosen):
    """The steps that a run takes itself in its first fit, and its outcome."""
    run = tiny.runner(method, starts=starts, **chosen)
    steps = sum(run.at.task == run.at.phase == 0 for _ in run.run())
    return steps, tiny.Outcome.of(run)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("efc", "fetril"),
        ("efc", "ewc variant=facil"),
        ("efc", "lwf variant=facil"),
        ("finetune", "lwf"),
        ("finetune", "dmc"),
        ("mitm", "mitm trailing_norm=task"),
        ("il-baseline", "bsce"),
        ("ucir", "ucir less_forget=1"),
    ],
)
def test_a_common_first_task_is_trained_once_with_the_same_result(first, second, tmp_path):
    starts = Starts(tmp_path, None)
    assert first_task_steps(first, starts)[0] > 0
    steps, outcome = first_task_steps(second, starts)
    assert steps == 0
    outcome.assert_same(tiny.finish(second))


@pytest.mark.parametrize(
    "change",
    [{"lambda": 0.5}, {"lr": 0.02}, {"seed": 1}, {"class_order": 1}, {"shared_init": False}],
    ids=str,
)
def test_a_first_task_that_differs_is_trained_anew(change, tmp_path):
    first_task_steps("mitm", Starts(tmp_path, None))
    assert first_task_steps("mitm", Starts(tmp_path, None), **change)[0] == 12


def test_other_data_or_code_has_its_own_first_task(tmp_path):
    assert [first_task_steps("mitm", Starts(tmp_path, c))[0] for c in "aba"] == [12, 12, 0]


def test_a_first_task_under_way_is_not_started_twice(tmp_path):
    under_way = tiny.runner("il-baseline", starts=Starts(tmp_path, None)).run()
    next(under_way)
    with pytest.raises(Timeout):
        tiny.finish("bsce", starts=Starts(tmp_path, None))
    under_way.close()
    assert first_task_steps("bsce", Starts(tmp_path, None))[0] > 0


def test_a_job_that_must_wait_lets_the_next_one_go_first(tmp_path, monkeypatch):
    class Job(str):
        label = property(str)

    done = []

    def execute(job, *_):
        if job == "waits" and not done:
            raise Timeout(str(tmp_path / "lock"))
        done.append(job)
        yield from ()

    monkeypatch.setattr(jobs, "execute", execute)
    events = list(work(Board([Job("waits"), Job("free")]), tmp_path, tiny.CPU))
    assert [(e.label, e.error) for e in events if e.ended] == [("free", None), ("waits", None)]
