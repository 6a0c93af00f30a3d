"""What `launch` and `report` say of runs that are left out, or not yet in the report."""

import pytest
from support.projects import edit_yaml, keep_only

from cilrepro.config.project import Project
from cilrepro.pipeline.evaluate import evaluate
from cilrepro.pipeline.plan import write_plans
from cilrepro.pipeline.prepare import write_fingerprints
from cilrepro.pipeline.train import train_stage


@pytest.fixture
def small(project):
    keep_only(project, ["mitm", "finetune"])
    edit_yaml(project / "params.yaml", lambda params: params.update(epochs=1, eval_every=0))
    return project


@pytest.mark.parametrize("more", [[], ["--dry-run"]])
def test_an_experiment_that_cannot_run_is_not_called_done(small, cli, more):
    status, output = cli("launch", "--profile", "laptop", "--only", "mitm", *more)
    assert status == 2 and "mitm needs cifar100, which is absent" in output
    assert "CIFAR-100 is absent" in cli("launch", "--profile", "laptop", *more)[1]
    edit_yaml(small / "params.yaml", lambda params: params.update(only=["finetune"]))
    status, output = cli("launch", "--only", "mitm", *more)
    assert status == 2 and "'only: [finetune]', which leaves out mitm" in output


def test_launch_and_report_name_dvc_repro_until_it_has_run(small, cli, monkeypatch):
    monkeypatch.setattr("cilrepro.reporting.report.write_report", lambda *_: "The tables")
    step = "To bring them into the report, run `dvc repro`."
    assert step in cli("launch", "--only", "finetune")[1]
    reminder = f"finished runs of finetune that are not in these dumps. {step}\n"
    status, output = cli("report")
    assert status == 2 and output.endswith(reminder)
    Project.open().output("train").mkdir()
    status, output = cli("report")
    assert status == 0 and output.endswith(reminder)
    write_plans(Project.open())
    train_stage("quick", "finetune")
    evaluate(Project.open())
    assert cli("report")[1].endswith("The tables\n")
    edit_yaml(small / "params.yaml", lambda params: params.update(lr=0.02, profile="laptop"))
    assert "set 'profile: quick' in" in cli("launch", "--profile", "quick", "--only", "finetune")[1]
    assert "set 'profile: quick' in" in cli("report", "--profile", "quick")[1]
    write_fingerprints(Project.open("quick"))
    assert cli("report", "--profile", "quick")[1].endswith("The tables\n")
