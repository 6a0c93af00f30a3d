"""The schedule that stands beside a number is the one that the run planned."""

from pathlib import Path

import pytest
from support.dumps import images
from support.worked import paper

from cilrepro.api import run
from cilrepro.method_files import method_file
from cilrepro.store.folder import RunFolder
from cilrepro.store.migrations.run_records import upgraded
from cilrepro.store.record import RunRecord

SMALL = {"classes": 4, "tasks": 2, "epochs": 1, "lr": 0.007, "eval_every": 0}


def planned(method, folder):
    record = RunFolder(run(method, "digits", folder / "out", settings=SMALL).path).spec()
    return [[(fit.epochs, fit.lr) for fit in task] for task in record.fits], record.schedule()


def test_a_run_records_what_its_method_planned_whatever_its_settings_say(tmp_path):
    source = method_file("finetune").read_text()
    assert source.count("self.settings") == 1
    longer = "self.settings.replace(epochs=3 - task.index, lr=0.02 / (1 + task.index))"
    (mine := tmp_path / "mine.py").write_text(source.replace("self.settings", longer))
    fits, words = planned(mine, tmp_path)
    assert fits == [[(3, 0.02)], [(2, 0.01)]]
    assert words == "2 epochs a task at rate 0.01 (3 at 0.02 in the first)"


def test_joint_training_plans_one_task(tmp_path):
    assert planned("joint", tmp_path) == ([[(1, 0.007)]], "1 epoch a task at rate 0.007")


def migrated(method, settings, tasks=3):
    record = {"format": 1, "method": method, "seed": 0, "settings": settings, "departures": []}
    record |= {"task_sizes": [2] * tasks, "class_order": [], "data": images("digits"), "code": ""}
    return RunRecord.pick(upgraded(record, Path()))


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
def test_a_run_of_an_earlier_format_gets_the_schedule_that_its_method_had(method, tasks, words):
    record = migrated(method, paper(method), tasks)
    assert record.schedule() == words and record.describe().endswith(f", {words}")


def test_no_meaning_is_guessed_for_the_settings_of_a_users_method():
    record = migrated("mine.py", {"epochs": 1, "lr": 0.5, "first_epochs": 30})
    assert record.schedule() == "1 epoch a task at rate 0.5"
