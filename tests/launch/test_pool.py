"""Workers that share a GPU, and what becomes of their runs when one breaks it."""

import multiprocessing
import os
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file
from support import fake_gpu, tiny
from support.faulty_worker import device_error, serve_with_a_fault
from support.jobs import jobs_of

from cilrepro.launch import pool, worker
from cilrepro.launch.worker import JobQueue
from cilrepro.training.hardware import Hardware

GPUS = [Hardware(torch.device("cuda", index)) for index in range(2)]


@pytest.fixture
def run_pool(monkeypatch, tmp_path):
    """Does stand-in runs of five steps in forked workers, which start at once.

    Returns each run's error, and for each attempt its run, process, width and visible GPUs.
    """
    fake_gpu.install(monkeypatch, [90, 90])
    monkeypatch.setattr(pool, "PROCESSES", multiprocessing.get_context("fork"))
    log = tmp_path / "attempts"
    log.touch()

    def call(names, step=lambda name, width: None, workers=GPUS[:1], width=3):
        def execute(job, images, hardware, sharing):
            with log.open("a") as file:
                place = f"{os.environ['CUDA_VISIBLE_DEVICES']}/{hardware.device}"
                print(job.label, os.getpid(), sharing, place, file=file)
            for _ in range(5):
                yield None
                step(job.label, sharing)

        monkeypatch.setattr(worker, "execute", execute)
        folder, spec = SimpleNamespace(path=tmp_path), SimpleNamespace(method="mitm")
        queue = JobQueue([SimpleNamespace(label=name, folder=folder, spec=spec) for name in names])
        ends = [
            event for event in pool.work_in_pool(queue, tmp_path, workers, width) if event.ended
        ]
        assert sorted(event.label for event in ends) == sorted(names)
        attempts = [line.split() for line in log.read_text().splitlines()]
        return {event.label: event.error for event in ends if event.error}, attempts

    return call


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
    errors, attempts = run_pool("abcde", lambda name, _: fault() if name == "b" else None)
    assert list(errors) == ["b"] and message in errors["b"]
    widths = " ".join(name + width for name, _, width, _ in attempts)
    assert widths == "a3 b3 c3 a1 b1 c1 d3 e3"
    assert len({pid for _, pid, _, _ in attempts}) == 4


def test_runs_that_fit_only_alone_all_finish(run_pool):
    def step(_, width):
        if width > 1:
            raise torch.OutOfMemoryError("CUDA out of memory")

    errors, attempts = run_pool("abc", step)
    assert errors == {} and [width for _, _, width, _ in attempts] == list("333111")


def test_an_ordinary_error_leaves_the_others_in_their_process(run_pool):
    errors, attempts = run_pool("abc", lambda name, _: 1 / (name != "b"))
    assert list(errors) == ["b"] and len({pid for _, pid, _, _ in attempts}) == 1


def test_a_cpu_worker_that_dies_is_replaced(run_pool):
    errors, attempts = run_pool("ab", lambda name, _: name == "a" and killed(), [tiny.CPU], 1)
    assert list(errors) == ["a"] and [place for *_, place in attempts] == ["/cpu", "/cpu"]


def test_a_gpu_that_cannot_be_opened_is_not_tried_forever(run_pool, monkeypatch):
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: device_error())
    errors, attempts = run_pool("ab")
    assert not attempts and ["CUDA error" in errors[name] for name in "ab"] == [True, True]


@pytest.mark.parametrize(("visible", "own"), [(None, "1"), ("5,GPU-8e", "GPU-8e")])
def test_a_worker_sees_its_own_gpu_alone(run_pool, monkeypatch, visible, own):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    _, [(*_, place)] = run_pool("a", workers=GPUS[1:])
    assert place == f"{own}/cuda:0" and os.environ.get("CUDA_VISIBLE_DEVICES") == visible


@pytest.mark.tools
def test_the_others_go_on_from_their_checkpoints_to_the_same_bits(project, cli, monkeypatch):
    mitm, finetune = jobs_of(project, ["mitm", "finetune"], epochs=1, eval_every=0)
    with monkeypatch.context() as patch:
        fake_gpu.install(patch)
        patch.setattr(pool, "_serve", serve_with_a_fault)
        status, output = cli("launch")
    assert status == 1 and "finetune, seed 0: AcceleratorError" in output
    assert f"Log: {finetune.folder.path / 'failure.log'}" in output
    assert "mitm, seed 0: goes on alone" in output
    assert Path("starts").read_text() == "mitm 1\nfinetune 1\nmitm 21\nfinetune 21\n"
    settings = ["--set=epochs=1", "--set=trailing_norm=task"]
    cli("run", "mitm", "--data=digits", *settings, "--device=cpu", "--out=alone")
    resumed = load_file(mitm.folder.path / "model.safetensors")
    alone = load_file(project / "alone/model.safetensors")
    assert all(torch.equal(resumed[name], alone[name]) for name in alone)
