"""`cilrepro launch` on one machine: its order, its estimate and its failures."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
from support import tiny
from support.jobs import jobs_of
from support.projects import edit_yaml, keep_only

from cilrepro.files import write_atomic
from cilrepro.launch import cost
from cilrepro.launch.local import longest_first
from cilrepro.launch.progress import show_progress
from cilrepro.launch.worker import Event
from cilrepro.training.runner import Progress
from cilrepro.training.stepper import Stepper


@pytest.fixture
def paces(monkeypatch):
    """A step takes 36 seconds, and scoring 32 images 0.32. Each is still done once."""

    def seconds(call, _):
        return 36 if call() is None else 0.32

    monkeypatch.setattr(cost, "_seconds", seconds)


# A task has 640 training and 200 test images, and an epoch 20 steps. Task ends score 11,000.
@pytest.mark.parametrize(("eval_every", "scored"), [(0, 11_000), (1, 21 * 11_000)])
def test_the_cost_of_a_run_is_its_steps_and_its_scored_images(project, paces, eval_every, scored):
    jobs = jobs_of(project, ["finetune"], epochs=1, eval_every=eval_every)
    work = cost.total(cost.costs(jobs, tiny.CPU))
    assert (work.steps, work.seconds) == pytest.approx((200, 200 * 36 + scored / 100))


def test_a_shared_first_task_counts_once_for_each_seed(project):
    jobs = jobs_of(project, ["mitm", "mitm-norm-old", "lwf-ss"], epochs=1, seeds=[0, 1])
    assert cost.total(cost.costs(jobs)).steps == 2 * (200 + 180 + 200)


def test_a_set_too_large_for_memory_is_tried_all_the_same(project, paces):
    (job,) = jobs_of(project, ["finetune"], epochs=1, eval_every=0)
    data = job.spec.data.model_copy(update={"mapped": True, "size": 256, "train_images": 320_000})
    large = replace(job, spec=job.spec.model_copy(update={"data": data}))  # 63 GB
    assert cost.total(cost.costs([large], tiny.CPU)).steps == 10_000


def test_a_time_is_that_of_a_call_after_the_first(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(cost, "perf_counter", lambda: clock[-1])

    def call():
        clock.append(clock[-1] + (1 if len(clock) == 1 else 0.03))

    assert cost._seconds(call, tiny.CPU) == pytest.approx(0.03)


def test_the_longest_runs_go_first(project):
    jobs = jobs_of(project, ["dpcr", "x-der-buffer500", "mitm"])
    assert [job.spec.settings["epochs"] for job in longest_first(jobs)] == [6, 3, 2]


def test_a_dry_run_lists_the_missing_runs_and_an_ordinary_launch_times_none(project, cli, paces):
    joint, *_ = jobs_of(project, ["joint", "mitm", "mitm-lambda-0.5"], epochs=1, eval_every=0)
    steps, step = [], Stepper.step
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Stepper, "step", lambda self: steps.append(step(self)))
        cli("launch", "--only", "joint")
    assert len(steps) == 200
    status, output = cli("launch", "--dry-run", "--jobs", "1", "--device", "cpu")
    listed = re.findall(r"(\S+) hours .* MB  (.*), seed 0", output)
    assert status == 0 and listed == [("2.0", "mitm"), ("2.0", "mitm-lambda-0.5")]
    assert re.search(r"2 missing runs on 1 × .*: 4.1 hours", output)
    assert len(list(project.glob("data/runs/*/run.json"))) == 1
    size = (joint.folder.path / "model.safetensors").stat().st_size
    assert cost.total(cost.costs([joint])).disk == pytest.approx(size, rel=0.03)


def events_of(runs):
    for run in range(runs):
        for task in range(1, 11):
            yield Event(f"run {run}", Progress(task, 10, 5 * task, 50, {}))
        yield Event(f"run {run}", ended=True)


@pytest.mark.parametrize(("runs", "lines"), [(1, 2), (10, 20), (92, 10)])
def test_a_log_gets_few_lines_however_many_runs_there_are(capsys, runs, lines):
    show_progress(events_of(runs), runs)
    log = capsys.readouterr().err.splitlines()
    assert len(log) == lines and log[-1].startswith(f"[{runs}/{runs}]")


def test_the_runs_take_turns_to_break_a_log_s_silence(capsys, monkeypatch):
    clock = [0]
    monkeypatch.setattr("cilrepro.launch.progress.monotonic", lambda: clock[0])

    def events():
        for step in range(1, 8):
            clock[0] += 121 * (step > 2)  # so it is always `first` that ends a silence
            yield Event("first", Progress(1, 1, step, 50, {}))
            if step < 6:
                yield Event("second", Progress(1, 1, step, 50, {}), ended=step == 5)

    show_progress(events(), 2)
    log = re.findall(r"(\w+): step (\d)", capsys.readouterr().err)
    assert log[2:] == [("first", "3"), ("second", "3"), *(("first", step) for step in "567")]


def test_a_terminal_gets_one_bar_and_no_lines(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    show_progress(events_of(3), 3)
    screen = capsys.readouterr().err
    assert screen.count("\n") == 1 and "2/3 runs" in screen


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
