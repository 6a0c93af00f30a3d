"""Real runs in real worker processes, and what becomes of them when a worker dies."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import torch
from safetensors.torch import load_file
from support import fake_gpu, tiny
from support.jobs import jobs_of

from cilrepro.config.project import Project
from cilrepro.launch import pool, worker
from cilrepro.launch.execute import execute
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.training import checkpoint
from cilrepro.training.hardware import Hardware

GPUS = [Hardware(torch.device("cuda", index)) for index in range(2)]


@pytest.fixture
def jobs(project):
    return jobs_of(
        project, ["finetune"], epochs=1, eval_every=0, seeds=[0, 1, 2], settings={"classes": 20}
    )


@pytest.fixture
def run_pool(jobs, monkeypatch):
    """Trains three seeds in forked workers. A worker that is given a fake GPU trains on the CPU.

    `fault(seed, width)` is called in the second task. It returns each seed's error, and for each
    attempt its seed, first step, width, process and visible GPUs.
    """
    fake_gpu.install(monkeypatch, [90, 90])
    monkeypatch.setattr(pool, "_can_fork", lambda _: True)
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "MAX_SHARE", 1e9)
    (log := Path("attempts")).touch()

    def call(fault=lambda seed, width: None, workers=GPUS[:1], width=2):
        def on_the_cpu(job, images, hardware, sharing):
            place = f"{os.environ['CUDA_VISIBLE_DEVICES']}/{hardware.device}"
            with closing(execute(job, images, tiny.CPU, sharing)) as steps:
                for count, now in enumerate(steps):
                    if count == 0:
                        with log.open("a") as file:
                            print(job.spec.seed, now.step, sharing, os.getpid(), place, file=file)
                    if now.task == 2:
                        fault(job.spec.seed, sharing)
                    yield now

        monkeypatch.setattr(worker, "execute", on_the_cpu)
        events = pool.work_in_pool(jobs, Project.open().catalogue.images, workers, width)
        ends = [event for event in events if event.ended]
        assert sorted(event.label for event in ends) == [job.label for job in jobs]
        errors = {int(event.label[-1]): event.error for event in ends if event.error}
        assert [job.folder.finished for job in jobs] == [seed not in errors for seed in range(3)]
        return errors, [line.split() for line in log.read_text().splitlines()]

    return call


def device_error():
    raise torch.AcceleratorError("CUDA error: device-side assert triggered")


def cudnn_error():
    torch.cuda.synchronize = device_error
    raise RuntimeError("CUDNN_STATUS_EXECUTION_FAILED")


def error_between_steps():
    fake_gpu.Stream.record_event = lambda _: device_error()


def killed():
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (device_error, "device-side assert"),
        (cudnn_error, "CUDNN_STATUS"),
        (error_between_steps, "device-side assert"),
        (killed, "worker died"),
    ],
)
def test_only_the_run_that_breaks_the_gpu_fails(run_pool, fault, message):
    errors, attempts = run_pool(lambda seed, _: seed == 1 and fault())
    assert list(errors) == [1] and message in errors[1]
    assert [seed + width for seed, _, width, *_ in attempts] == ["02", "12", "22", "01", "11"]


def test_runs_that_fit_only_alone_resume_to_the_bits_of_a_lone_run(run_pool, jobs):
    def fault(_, width):
        if width > 1:
            raise torch.OutOfMemoryError("CUDA out of memory")

    errors, attempts = run_pool(fault)
    assert not errors
    assert [(width, step == "1") for _, step, width, *_ in attempts] == [
        *[("2", True)] * 3,
        *[("1", False)] * 3,
    ]
    model = jobs[0].folder.path / "model.safetensors"
    resumed = load_file(model)
    jobs[0].folder.path.rename("resumed")
    list(execute(jobs[0], Project.open().catalogue.images, tiny.CPU))
    assert tiny.changed(resumed, load_file(model)) == []


def test_an_ordinary_error_leaves_the_others_in_their_process(run_pool, jobs):
    errors, attempts = run_pool(lambda seed, _: 1 / (seed != 1))
    assert list(errors) == [1] and len({pid for *_, pid, _ in attempts}) == 1
    assert "ZeroDivisionError" in (jobs[1].folder.path / "failure.log").read_text()


def test_a_cpu_worker_that_dies_is_replaced(run_pool):
    errors, attempts = run_pool(lambda seed, _: seed == 0 and killed(), [tiny.CPU], 1)
    assert list(errors) == [0] and [place for *_, place in attempts] == ["/cpu"] * 3


def test_a_gpu_that_cannot_be_opened_is_not_tried_forever(run_pool, monkeypatch):
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: device_error())
    errors, attempts = run_pool()
    assert not attempts and ["CUDA error" in errors[seed] for seed in range(3)] == [True] * 3


@pytest.mark.parametrize(("visible", "own"), [(None, "1"), ("5,GPU-8e", "GPU-8e")])
def test_a_worker_sees_its_own_gpu_alone(run_pool, monkeypatch, visible, own):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert {place for *_, place in run_pool(workers=GPUS[1:])[1]} == {f"{own}/cuda:0"}


def test_no_worker_starts_for_one_missing_run_or_for_none(jobs, monkeypatch):
    monkeypatch.setattr("multiprocessing.process.BaseProcess.start", lambda _: pytest.fail())
    for count in (1, 2, 2):
        launch(jobs[:count], Project.open().catalogue.images, LaunchOptions(4))
    assert [job.folder.finished for job in jobs] == [True, True, False]


@pytest.mark.tools
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill -9"])
def test_no_worker_outlives_its_launcher(project, stop):
    jobs = jobs_of(project, ["finetune"], epochs=500, eval_every=0, seeds=[0, 1])
    command = [sys.executable, "-m", "cilrepro", "launch", "--jobs=2", "--device=cpu"]
    launcher = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    assert all(": step 1/" in launcher.stderr.readline() for _ in jobs)
    workers = psutil.Process(launcher.pid).children()
    if stop == "Ctrl-C":
        os.killpg(launcher.pid, signal.SIGINT)
    else:
        launcher.kill()
    output = launcher.communicate(timeout=60)[1]  # it ends when every worker has closed the pipe
    assert len(workers) >= 2 and "Traceback" not in output
    assert launcher.returncode == (130 if stop == "Ctrl-C" else -signal.SIGKILL)
    assert not any(job.folder.finished for job in jobs)
