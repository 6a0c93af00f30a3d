"""`cilrepro launch` on one machine: its order, its estimate and its failures."""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.jobs import jobs_of
from support.projects import edit_yaml, keep_only

from cilrepro.config.project import Project
from cilrepro.files import write_atomic
from cilrepro.launch import cost
from cilrepro.launch.local import longest_first
from cilrepro.launch.workload import Workload, workloads
from cilrepro.pipeline import launched


# A task has 640 training and 200 test images, and an epoch 20 steps. Task ends score 11,000.
@pytest.mark.parametrize(
    ("name", "eval_every", "trained", "inferred"),
    [
        ("finetune", 0, 6400, 11_000),
        ("finetune", 1, 6400, 21 * 11_000),
        ("mitm", 0, 2 * 6400, 9 * 640 + 11_000),
        ("der++-buffer500", 0, 3 * 6400, 11_000),
        ("fetril", 1, 4 * 640, 11_000),
    ],
)
def test_the_work_of_a_run(project, name, eval_every, trained, inferred):
    (job,) = jobs_of(project, [name], epochs=1, eval_every=eval_every)
    load = Workload(job.spec)
    work = load.first + load.rest
    assert (work.trained, work.inferred) == pytest.approx((trained, inferred))


def test_a_shared_first_task_is_seen_whatever_seeds_the_experiments_have(project):
    jobs = jobs_of(project, ["mitm", "mitm-norm-old", "lwf-ss"], epochs=1, seeds=[0, 1])
    loads = workloads([job for job in jobs if job.name == "mitm" or job.spec.seed == 0])
    assert (
        loads["mitm"].first_task_key
        == loads["mitm-norm-old"].first_task_key
        != loads["lwf-ss"].first_task_key
    )
    assert (loads["mitm"].first.steps, loads["mitm"].rest.steps) == pytest.approx((20, 180))


def test_the_longest_runs_go_first(project):
    jobs = jobs_of(project, ["fetril", "lwf-ss", "mitm", "finetune"], eval_every=0)
    assert [job.name for job in longest_first(jobs)] == ["mitm", "lwf-ss", "finetune", "fetril"]


def test_a_dry_run_prices_what_is_missing_and_a_shared_first_task_once(project, cli, monkeypatch):
    monkeypatch.setattr(cost, "_pace", lambda *_: (3.6, 0.36))  # a thousandth of an hour
    jobs_of(project, ["joint", "mitm", "mitm-norm-old"], epochs=1, eval_every=0)
    cli("launch", "--only", "joint")
    status, output = cli("launch", "--dry-run", "--jobs", "1", "--device", "cpu")
    listed = re.findall(r"(\S+) hours .* MB  (.*), seed 0", output)
    assert status == 0 and listed == [("14.5", "mitm"), ("13.2", "mitm-norm-old")]
    assert re.search(r"2 missing runs on 1 × .*: 27.7 hours", output)
    assert len(list(project.glob("data/runs/*/run.json"))) == 1


def test_the_estimated_disk_is_that_of_the_model(project, cli):
    (job,) = jobs_of(project, ["der-buffer500"], epochs=1, eval_every=0, backbone="resnet10-small")
    cli("launch")
    size = (job.folder.path / "model.safetensors").stat().st_size
    assert Workload(job.spec).model_bytes == pytest.approx(size, rel=0.01)


def test_the_paper_profile_on_a_cpu_says_what_it_will_cost(cli, monkeypatch):
    monkeypatch.setattr(cost, "_TIMING", 0.01)
    small = [f"--set={pair}" for pair in ("classes=4", "epochs=1", "backbone=convnet", "tasks=2")]
    words = ["run", "finetune", "--data=digits", "--profile=paper", "--device=cpu", "--out=out"]
    assert re.search(r"1 missing run on .* hours and .* GB", cli(*words, *small)[1])
    assert "hours" not in cli(*words, *small)[1]


@pytest.mark.tools
def test_a_pool_gives_the_bits_of_a_lone_run_and_a_failure_stops_no_other(project, cli):
    edit_yaml(
        project / "stages/experiments.yaml",
        lambda declared: declared["experiments"]["joint"].update(settings={"lr": 1e30}),
    )
    joint, _, mitm = jobs_of(project, ["joint", "finetune", "mitm"], epochs=1)
    status, output = cli("launch", "--jobs", "2", "--device", "cpu")
    log = joint.folder.path / "failure.log"
    assert status == 1 and "joint, seed 0: The loss term" in output and f"Log: {log}" in output
    assert "Traceback" in log.read_text()
    assert len(list(project.glob("data/runs/*/metrics.json"))) == 2
    settings = ["--set=epochs=1", "--set=trailing_norm=task"]
    cli("run", "mitm", "--data=digits", *settings, "--device=cpu", "--out=alone")
    pooled = mitm.folder.path / "model.safetensors"
    assert pooled.read_bytes() == (project / "alone/model.safetensors").read_bytes()


@pytest.mark.tools
def test_two_launchers_at_once_do_each_run_once(project):
    jobs = jobs_of(project, ["finetune"], epochs=2, eval_every=0, seeds=[0, 1, 2])
    command = [sys.executable, "-m", "cilrepro", "launch", "--jobs", "1", "--device", "cpu"]
    launchers = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    output = "".join(launcher.communicate()[1] for launcher in launchers)
    assert [launcher.returncode for launcher in launchers] == [0, 0], output
    assert sorted(re.findall(r"seed (\d): step 1/", output)) == ["0", "1", "2"]
    assert all(job.folder.finished for job in jobs)


def test_two_launchers_at_once_are_both_noted(project, monkeypatch):
    jobs, read = jobs_of(project, ["finetune", "joint"]), launched._noted

    def slow_read(opened):
        noted = read(opened)
        time.sleep(0.1)
        return noted

    monkeypatch.setattr(launched, "_noted", slow_read)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(launched.note_launch, [Project.open()] * 2, [[job] for job in jobs]))
    assert read(Project.open()) == {job.name: [job.spec.key] for job in jobs}


def test_a_run_deletes_what_a_kill_in_the_middle_of_a_write_left(project, cli, monkeypatch):
    [job] = jobs_of(project, ["finetune"], epochs=1, eval_every=0)
    job.folder.path.mkdir(parents=True)
    with monkeypatch.context() as killed:
        killed.setattr("pathlib.Path.replace", lambda *_: None)
        killed.setattr("pathlib.Path.unlink", lambda *_, **__: None)
        write_atomic(job.folder.path / "checkpoint.safetensors", b"half")
    (job.folder.path / ".mine.partial").touch()
    assert len(list(job.folder.path.glob(".*.partial"))) == 2
    assert cli("launch", "--jobs", "1", "--device", "cpu")[0] == 0
    assert [file.name for file in job.folder.path.glob(".*.partial")] == [".mine.partial"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--sbatch", "time=5"], "Add --slurm"),
        (["--slurm", "--sbatch", "time"], "--sbatch takes KEY=VALUE"),
        (["--slurm", "--sbatch", "comment=a\nb"], "a long option and one line"),
        (["--slurm"], "needs sbatch"),
    ],
)
def test_mistakes_with_slurm_are_named(project, cli, monkeypatch, words, message):
    keep_only(project, ["joint"])
    monkeypatch.setenv("PATH", "")
    status, output = cli("launch", *words)
    assert status == 2 and message in output
