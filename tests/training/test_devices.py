"""Choosing a GPU and fitting runs onto it, as far as that shows without one."""

import importlib

import pytest
import torch
from support import fake_gpu, tiny
from support.jobs import jobs_of
from support.projects import ROOT

from cilrepro import api
from cilrepro.core import Schedule
from cilrepro.errors import UserError
from cilrepro.launch import local
from cilrepro.training import hardware, stepper
from cilrepro.training.cuda_streams import interleave
from cilrepro.training.hardware import Hardware, find_device, find_devices

SMALL = ["--data=digits", "--set=classes=4", "--set=epochs=1", "--out=out"]


@pytest.fixture(autouse=True)
def nothing_said_yet():
    hardware._warn_once.cache_clear()


@pytest.fixture
def old_driver(monkeypatch):
    def init():
        raise RuntimeError("The NVIDIA driver on your system is too old (found version 11040).")

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "init", init)


def test_auto_trains_on_the_cpu_and_says_once_why(old_driver, cli):
    status, output = cli("run", "finetune", *SMALL)
    assert status == 0 and output.count("Using the CPU, since torch cannot use cuda:0: The NV") == 1
    assert "(CPU)" in api.load_run("out").record["device"]


@pytest.mark.parametrize("device", ["cuda", "cuda:0"])
def test_a_gpu_that_torch_cannot_use_is_refused_with_the_cause(old_driver, cli, tmp_path, device):
    status, output = cli("run", "finetune", *SMALL, "--device", device)
    assert status == 2 and "driver on your system is too old" in output
    assert not (tmp_path / "out").exists()


def test_a_card_that_torch_has_no_kernels_for_is_left_out(monkeypatch, capsys):
    fake_gpu.install(monkeypatch, capabilities=[61, 70, 75, 89, 90, 110, 130])
    assert [device.index for device in find_devices()] == [2, 3, 4, 6]
    assert "cannot use cuda:0: Fake is sm_61, and torch" in capsys.readouterr().err
    with pytest.raises(UserError, match="sm_70"):
        find_device("cuda:1")


def test_a_gpu_is_made_current_before_any_stream_is_entered(monkeypatch):
    current, gpu = fake_gpu.install(monkeypatch, [90, 90]), torch.device("cuda:1")
    assert list(interleave([(list(current) for _ in "a")], gpu, 1)) == [[gpu]]


def test_a_mac_s_gpu_is_refused_as_unsupported():
    with pytest.raises(UserError, match="not support"):
        find_device("mps")


@pytest.mark.parametrize("capture", [False, True])
def test_adam_is_capturable_only_if_it_will_be_captured(capture):
    gpu = Hardware(torch.device("cuda:0"), capture)
    adam = stepper._optimiser([torch.zeros(2)], Schedule(optimiser="adam"), torch.ones(()), gpu)
    assert adam.defaults["capturable"] is capture


def test_a_loaded_model_moves_its_input_to_its_device(tmp_path):
    run = api.run("finetune", "digits", tmp_path, settings={"classes": 4, "epochs": 1})
    scores = run.load_model().to("meta")(torch.zeros(3, 16, 16, 3).numpy())
    assert scores.is_meta and scores.shape == (3, 4)


@pytest.mark.parametrize(
    ("flags", "capture"), [([], True), (["--capture"], True), (["--no-capture"], False)]
)
def test_runs_share_a_gpu_and_capture_unless_told_not_to(project, cli, monkeypatch, flags, capture):
    jobs_of(project, ["finetune"], epochs=1, seeds=[0, 1, 2])
    fake_gpu.install(monkeypatch)
    pools = []

    def work_in_pool(jobs, images, workers, width):
        yield from pools.append((workers, width)) or ()

    monkeypatch.setattr(local, "work_in_pool", work_in_pool)
    cli("launch", *flags)
    assert pools == [([Hardware(torch.device("cuda:0"), capture)], 3)]


def test_the_benchmark_scores_as_a_run_does(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    benchmark, layers = importlib.import_module("gpu"), set()
    monkeypatch.setattr(benchmark, "perf_counter", iter([0.0, 2.0]).__next__)
    with torch.nn.modules.module.register_module_forward_hook(lambda m, *_: layers.add(type(m))):
        rate = benchmark.evaluation(tiny.images(), tiny.CPU, "resnet10-small")
    assert rate == 10 * len(tiny.images().test.labels) / 2
    assert layers and torch.nn.BatchNorm2d not in layers
