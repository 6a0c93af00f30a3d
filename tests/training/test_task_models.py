"""`keep_tasks`, and `load_model(task=N)`."""

from pathlib import Path

import pytest
from support.extending import BRIEF
from support.jobs import spec_for
from support.tiny import CPU

from cilrepro import api
from cilrepro.launch.execute import execute
from cilrepro.store.job import Job


def test_each_task_s_model_gives_that_task_s_counts(cli, photos):
    kept = api.run("finetune", photos, "a", settings=BRIEF | {"keep_tasks": True, "tasks": 3})
    plain = api.run("finetune", photos, "b", settings=BRIEF | {"keep_tasks": False, "tasks": 3})
    assert kept.curve.equals(plain.curve)
    for task, classes in ((1, 2), (2, 3), (3, 4)):
        model = kept.load_model(task=task)
        assert model.classes == kept.record["class_order"][:classes]
        files = [file for name in model.classes for file in (photos / "test" / name).iterdir()]
        right = sum(model.predict(files)["class"] == [file.parent.name for file in files])
        assert right == kept.accuracy.query(f"after_task == {task}")["correct"].sum()
    assert len(plain.load_model(task=3).classes) == 4

    Path("a/task_models/task-2.safetensors").replace("a/task_models/task-1.safetensors")
    for run, task, message in (
        *((plain, 1, "keep_tasks=true"), (kept, 0, "tasks 1 to 3"), (kept, 4, "tasks 1 to 3")),
        *((kept, 1, "damaged or edited"), (kept, 2, "is missing")),
    ):
        with pytest.raises(api.UserError, match=message):
            api.load_run(run.path).load_model(task=task)


def test_runs_that_share_their_training_each_keep_their_models(catalogue, photos, tmp_path):
    data, kept = catalogue.prepare(str(photos)), {"keep_tasks": True}
    classifiers = [kept | {"classifier": name} for name in ("ridge", "gaussian")]
    for chosen in ({}, kept, *classifiers):
        spec = spec_for("lwf-ss", data, "quick", BRIEF | chosen)
        job = Job.stored("one", spec, tmp_path / "runs", tmp_path / "events")
        list(execute(job, catalogue.images, CPU))
        if chosen:
            assert len(api.load_run(job.folder.path).load_model(task=1).classes) == 2
    assert len(list(tmp_path.glob("runs/first-tasks/*.safetensors"))) == 1  # of the first two
