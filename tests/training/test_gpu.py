"""What only a GPU can show. `benchmarks/gpu.py` runs these first."""

import subprocess
import sys

import pytest
import torch
from support import tiny

from cilrepro import api
from cilrepro.data.batches import Batches
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.cuda_streams import interleave
from cilrepro.training.hardware import Hardware
from cilrepro.training.stepper import Stepper

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="`make test-gpu` runs these on a GPU"),
]
every_method = pytest.mark.parametrize("method", tiny.METHODS, ids=tiny.short_name)
GPU = torch.device("cuda:0")
EAGER, CAPTURED = Hardware(GPU, capture=False), Hardware(GPU, capture=True)
RESNET = {"backbone": "resnet10-small", "precision": "bf16", "lr": 0.003}


@pytest.fixture(autouse=True)
def deterministic(monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", True)


@pytest.mark.parametrize("method", tiny.built_in())
def test_fp32_agrees_with_the_cpu(method):
    """By the scores: Adam turns a rounding error in a vanishing gradient into a full step."""
    model, scores = tiny.runner(method).method.eval(), []
    for hardware in (tiny.CPU, EAGER):
        model.load_state_dict(tiny.finish(method, hardware=hardware, epochs=1, lr=0.001).state)
        scores.append(model.predict(torch.from_numpy(tiny.images().test.images)))
    assert torch.dist(*scores) < 0.01 * scores[0].norm()


@every_method
def test_captured_steps_equal_eager_ones_across_rate_changes(method, capsys):
    eager = tiny.finish(method, hardware=EAGER, **RESNET)
    tiny.finish(method, hardware=CAPTURED, **RESNET).assert_same(eager)
    assert "without graph capture" not in capsys.readouterr().err


def test_a_step_that_reads_a_value_on_the_host_goes_on_eagerly(monkeypatch, capsys):
    take = Batches.take

    def waiting(batches, size):
        batches.cursor.item()
        return take(batches, size)

    monkeypatch.setattr(Batches, "take", waiting)
    tiny.finish("mitm", hardware=CAPTURED).assert_same(tiny.finish("mitm", hardware=EAGER))
    assert capsys.readouterr().err.count("without graph capture") == 1


@every_method
def test_a_resumed_run_equals_an_unbroken_one(method, tmp_path):
    file = tmp_path / "checkpoint"
    first = tiny.steps(method, [], hardware=CAPTURED, checkpoint=tiny.ConstantCheckpoint(file))
    for progress in interleave([first], GPU, 1):
        if progress.step == 21:
            break
    resumed = tiny.finish(method, hardware=CAPTURED, checkpoint=Checkpoint(file))
    resumed.assert_same(tiny.finish(method, hardware=CAPTURED))


def test_runs_side_by_side_equal_runs_alone():
    outcomes = {method: [] for method in ("mitm", "lwf-ss", "joint", "der", "efc")}
    runs = [
        tiny.steps(method, outcomes[method], hardware=CAPTURED, **RESNET) for method in outcomes
    ]
    for _ in interleave(runs, GPU, 4):
        pass
    for method, (outcome,) in outcomes.items():
        outcome.assert_same(tiny.finish(method, hardware=CAPTURED, **RESNET))


@every_method
def test_steps_never_wait_for_the_device(method):
    run = tiny.runner(method, hardware=EAGER)
    for fit in tiny.fits(run):
        stepper = Stepper(run.method, fit, (0,), EAGER)
        stepper.step()
        torch.cuda.set_sync_debug_mode("error")
        try:
            for _ in range(fit.steps - 1):
                stepper.step()
        finally:
            torch.cuda.set_sync_debug_mode("default")
        assert stepper.done == fit.steps


def test_a_model_on_the_gpu_takes_images_from_the_host(tmp_path):
    settings = {"classes": 4, "epochs": 1}
    run = api.run("finetune", "digits", tmp_path, settings=settings, device="cuda")
    images = torch.randint(256, (5, 16, 16, 3), dtype=torch.uint8)
    on_gpu, on_cpu = (run.load_model(device)(images) for device in ("cuda", "cpu"))
    assert on_gpu.is_cuda and torch.allclose(on_gpu.cpu(), on_cpu, atol=1e-2)


LAUNCHER = """
import sys, torch
from cilrepro.cli import main
try:
    main()
finally:
    print("contexts:", sum(map(torch._C._cuda_hasPrimaryContext, range(torch.cuda.device_count()))))
"""


def test_the_launcher_of_several_runs_opens_no_context(tmp_path):
    words = ["tune", "finetune", "--data=digits", "--grid=lr=0.01,0.02", f"--out={tmp_path}"]
    words += ["--set=classes=4", "--set=epochs=1", "--set=optimiser=adam"]
    done = subprocess.run([sys.executable, "-c", LAUNCHER, *words], capture_output=True, text=True)
    assert done.returncode == 0 and "contexts: 0" in done.stdout, done.stderr
