"""First tasks that several experiments have in common."""

from pathlib import Path

import pytest
from filelock import Timeout
from safetensors.torch import load_file
from support import tiny

from cilrepro.contracts.checks import a_shared_first_task_equals_an_unshared_one, verdict
from cilrepro.launch import worker as jobs
from cilrepro.launch.worker import JobQueue, work
from cilrepro.training.first_tasks import FirstTaskCache

SUBCLASS = """
from cilrepro.methods.mitm import MITM
from cilrepro.core import Loss

class Mine(MITM):
    class Settings(MITM.Settings):
        beta: float = 0.0

    def loss(self, task, batch):
        size = self.middle(batch["stream"].images).logits.square().mean()
        return Loss({**super().loss(task, batch).terms, "size": self.settings.beta * size})
"""


def first_task_steps(method, first_tasks, **chosen):
    """The steps that a run takes itself in its first fit, and its outcome."""
    run = tiny.runner(method, first_tasks=first_tasks, **chosen)
    steps = sum(run.at.task == run.at.phase == 0 for _ in run.run())
    return steps, tiny.Outcome.of(run)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("mitm", "mitm trailing_norm=old min_acc_scan=true"),
        ("bsce", "bsce tasks=2 first_task=2"),
        ("bsce framework=true", "bsce framework=true source_loss=none lambda_new=1"),
        ("ucir", "ucir less_forget=1"),
    ],
)
def test_a_common_first_task_is_trained_once_with_the_same_result(first, second, tmp_path):
    first_tasks = FirstTaskCache(tmp_path, None)
    assert first_task_steps(first, first_tasks)[0] > 0
    steps, outcome = first_task_steps(second, first_tasks)
    assert steps == 0 and len(list(tmp_path.glob("*.safetensors"))) == 1
    outcome.assert_same(tiny.finish(second))


@pytest.mark.parametrize(
    "change",
    [
        *({"lambda": 0.5}, {"lr": 0.02}, {"seed": 1}, {"class_order": 1}),
        *({"shared_init": False}, {"eval_every": 3}),
    ],
    ids=str,
)
def test_a_first_task_that_differs_is_trained_anew(change, tmp_path):
    first_task_steps("mitm", FirstTaskCache(tmp_path, None))
    assert first_task_steps("mitm", FirstTaskCache(tmp_path, None), **change)[0] == 12


def test_a_subclass_with_a_setting_of_its_own_gets_its_own_weights_in_a_search(cli):
    Path("mine.py").write_text(SUBCLASS)
    small = ["--data", "digits", "--set", "classes=4", "--set", "epochs=1", "--jobs", "1"]
    status, output = cli("tune", "mine.py", *small, "--grid", "beta=0,5", "--out", "search")
    assert status == 0, output
    first, second = map(load_file, Path("search").rglob("model.safetensors"))
    assert "trailing.head.weight" in tiny.changed(first, second)
    assert not list(Path("search").rglob("first-tasks/*"))


def test_a_subclass_inherits_no_later_settings(tmp_path):
    (file := tmp_path / "mine.py").write_text(SUBCLASS)
    assert tiny.runner(str(file), first_tasks=FirstTaskCache(tmp_path, None)).start is None


@pytest.mark.parametrize(("name", "kept"), [("trailing_norm", True), ("beta", False)])
def test_the_contract_finds_a_later_setting_that_the_first_task_reads(name, kept, tmp_path):
    (file := tmp_path / "mine.py").write_text(f"{SUBCLASS}\n    later_settings = ({name!r},)\n")
    problem = verdict(a_shared_first_task_equals_an_unshared_one, tiny.subject(str(file)))
    assert problem is None if kept else "take that out of later_settings" in problem


def test_a_damaged_first_task_is_trained_again(tmp_path, capsys):
    _, outcome = first_task_steps("mitm", FirstTaskCache(tmp_path, None))
    (file,) = tmp_path.glob("*.safetensors")
    whole = file.read_bytes()
    file.write_bytes(whole[:-30_000] + bytes(4096) + whole[-30_000 + 4096 :])
    steps, again = first_task_steps("mitm", FirstTaskCache(tmp_path, None))
    assert steps == 12 and file.read_bytes() == whole and "damaged" in capsys.readouterr().err
    again.assert_same(outcome)


def test_other_data_or_code_has_its_own_first_task(tmp_path):
    assert [first_task_steps("mitm", FirstTaskCache(tmp_path, c))[0] for c in "aba"] == [12, 12, 0]


def test_a_first_task_under_way_is_not_started_twice(tmp_path):
    under_way = tiny.runner("bsce temperature=3", first_tasks=FirstTaskCache(tmp_path, None)).run()
    next(under_way)
    with pytest.raises(Timeout):
        tiny.finish("bsce", first_tasks=FirstTaskCache(tmp_path, None))
    under_way.close()
    assert first_task_steps("bsce", FirstTaskCache(tmp_path, None))[0] > 0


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
    events = list(work(JobQueue([Job("waits"), Job("free")]), tmp_path, tiny.CPU))
    assert [(e.label, e.error) for e in events if e.ended] == [("free", None), ("waits", None)]
