"""What `launch` and `report` say of runs that are left out, or not yet in the report."""

import pytest
from support.projects import edit_yaml, keep_only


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


def test_launch_and_report_name_the_step_that_brings_runs_into_the_report(small, cli):
    status, output = cli("report")
    assert status == 2 and "To make some, run `dvc repro`" in output
    edit_yaml(small / "params.yaml", lambda p: p.update(profile="laptop", settings={"classes": 20}))
    assert "set 'profile: quick' in" in cli("launch", "--profile", "quick", "--only", "finetune")[1]
    assert "set 'profile: quick' in" in cli("report", "--profile", "quick")[1]
