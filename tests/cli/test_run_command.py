"""`cilrepro run`: its files, its resume and its refusals."""

import json
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from safetensors.torch import load_file

from cilrepro.api import load_run
from cilrepro.method_files import method_file

SMALL = ["--data", "digits", "--tasks", "3", "--set", "classes=12", "--device", "cpu"]
RUN = ["run", "mitm", *SMALL, "--out", "out"]
RESULTS = ["accuracy.csv", "curve.parquet", "images.parquet", "metrics.json", "model.safetensors"]


def contents(folder):
    return {f: (f.read_bytes(), f.stat().st_mtime_ns) for f in Path(folder).rglob("*.*")}


def test_a_min_acc_of_zero_is_not_called_a_bound(cli):
    _, output = cli("run", "finetune", *SMALL, "--set", "epochs=12", "--out", "out")
    assert not json.loads(Path("out/run.json").read_text())["min_acc_exact"]
    assert "min_acc             0.00\n" in output


def test_a_run_leaves_the_documented_files(cli):
    status, output = cli(*RUN, "--seed", "3", "--set", "lr=1e-2", "--set", "lambda=0.8")
    assert status == 0
    assert "upper bound" in output
    assert sorted(f.name for f in Path("out").glob("[!.]*")) == [
        *RESULTS,
        "run.json",
        "score.safetensors",
        "tensorboard",
    ]
    record = json.loads(Path("out/run.json").read_text())
    assert (record["seed"], record["settings"]["lr"], record["settings"]["lambda"]) == (
        3,
        0.01,
        0.8,
    )
    assert (
        record["class_order"][3:7] == ["03", "04", "10", "11"] and len(record["class_order"]) == 12
    )
    assert (record["data"]["train_images"], record["data"]["test_images"]) == (6400, 2000)
    assert {"format", "code", "versions", "device", "seconds"} <= record.keys()
    accuracy, curve = pd.read_csv("out/accuracy.csv"), pd.read_parquet("out/curve.parquet")
    assert list(accuracy) == ["after_task", "task", "correct", "total"]
    assert list(curve) == ["step", "during_task", "task", "correct", "total"]
    metrics = json.loads(Path("out/metrics.json").read_text())
    assert list(metrics)[:5] == ["faa", "aia", "forgetting", "min_acc", "fa_sigma"]
    assert list(metrics)[5:] == ["first_task_acc", "new_task_acc", "last_acc"]
    assert metrics["faa"] == pytest.approx(accuracy["correct"][-3:].sum() / 240 * 100)
    assert load_file("out/model.safetensors")["middle.head.weight"].shape == (12, 64)


def test_a_finished_run_is_not_trained_again(cli):
    cli(*RUN)
    before = contents("out")
    assert cli(*RUN)[0] == 0
    assert contents("out") == before


@pytest.mark.parametrize(
    ("change", "message"),
    [(["--seed", "1"], "seed is 0 there and 1 here"), (["--set", "epochs=2"], "epochs is 6 there")],
)
def test_a_folder_with_another_run_is_refused_and_left_alone(cli, change, message):
    cli(*RUN)
    before = contents("out")
    status, output = cli(*RUN, *change)
    assert (status, contents("out")) == (2, before)
    assert message in output


def test_a_run_made_by_other_code_is_not_reused(cli):
    source = method_file("finetune").read_text()
    Path("mine.py").write_text(source)
    assert cli("run", "mine.py", *SMALL, "--out", "out")[0] == 0
    Path("mine.py").write_text(source.replace("task.seen", "task.new"))
    status, output = cli("run", "mine.py", *SMALL, "--out", "out")
    assert status == 2 and "code has changed" in output


def test_a_user_s_own_files_are_not_overwritten(cli):
    Path("out").mkdir()
    Path("out/metrics.json").write_text("mine")
    assert cli(*RUN)[0] == 2
    assert Path("out/metrics.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("mtim", "Did you mean 'mitm'?"),
        ("DER++", "Did you mean 'der++'?"),
        ("mitm --set image_size=16", "Use --image-size"),
        ("mitm --set milestones=30,60", "Shares of the epochs"),
        ("mitm --data .", "would be read as a class"),
        ("absent.py", "absent.py does not exist"),
        ("mitm --data digit", "Did you mean 'digits'?"),
        ("mitm --profile lapto", "Did you mean 'laptop'?"),
        ("mitm --set lamda=1", "Did you mean 'lambda'?"),
        ("joint --set lambda=1", "Unknown setting of joint 'lambda'"),
        ("mitm --set backbone=resnet-18", "Did you mean 'resnet18'?"),
        ("mitm --set lr=-1", "lr is -1. Input should be greater than 0"),
        ("mitm --set lambda=0,8", "lambda is '0,8'"),
        ("mitm --set epochs", "--set takes KEY=VALUE"),
        ("mitm --tasks 5 --set tasks=4", "tasks is given twice"),
        ("mitm --tasks 101", "100 classes cannot be cut into 101 tasks"),
        ("lwf-ss --tasks 51", "learns nothing from a task of one class"),
        ("ewc --tasks 51 --set variant=facil", "learns nothing from a task of one class"),
        ("der --set buffer=0", "it needs a buffer"),
        ("ucir --set buffer=9 --set buffer_per_class=2", "both set"),
        ("dmc --set auxiliary=digits", "not the benchmark's own"),
        ("bsce --set alpha=0.123", "Set framework=true as well"),
        ("mitm --device tpu", "no device 'tpu'"),
    ],
)
def test_a_mistake_exits_2_with_its_cause_before_any_file_is_written(cli, words, message):
    status, output = cli("run", "--data", "digits", "--out", "out", *words.split())
    assert status == 2
    assert message in output
    assert not Path("out").exists()


def test_divergence_exits_1_and_says_where(cli):
    status, output = cli(*RUN, "--set", "lr=1e9")
    assert status == 1
    assert "in task 1, phase 'main', epoch 1" in output and "Traceback" not in output
    assert not Path("out/metrics.json").exists()


@pytest.mark.tools
def test_after_kill_9_the_same_command_ends_with_the_bits_of_an_unbroken_run(cli):
    """The child saves so often that most of its time, and so the kill, falls inside a save."""
    words = ["run", "mitm", *SMALL, "--set", "epochs=12", "--out"]
    program = (
        "from cilrepro.training import checkpoint; checkpoint.INTERVAL = 0; "
        "checkpoint.MAX_SHARE = 9; from cilrepro.cli import main; main()"
    )
    saved = Path("broken/checkpoint.safetensors")
    for saves in (20, 110):
        child, seen = subprocess.Popen([sys.executable, "-c", program, *words, "broken"]), set()
        while len(seen) < saves and child.poll() is None:
            time.sleep(0.001)
            with suppress(FileNotFoundError):  # it is absent while the next one is written
                seen.add(saved.stat().st_mtime_ns)
        child.kill()
        assert child.wait() == -9
    assert not Path("broken/metrics.json").exists()
    status, output = cli(*words, "broken")
    assert status == 0 and "task 1/3" not in output
    cli(*words, "whole")
    for name in RESULTS:
        assert Path("broken", name).read_bytes() == Path("whole", name).read_bytes(), name


@pytest.mark.tools
def test_ctrl_c_and_a_full_disk_leave_a_checkpoint_that_resumes_exactly(cli):
    words = ["run", "mitm", *SMALL, "--set", "epochs=30", "--out"]
    saved, command = Path("broken/checkpoint.safetensors"), [sys.executable, "-m", "cilrepro"]

    def listen():  # a shell's background job ignores the signal
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    child = subprocess.Popen(
        [*command, *words, "broken"], stderr=subprocess.PIPE, preexec_fn=listen
    )
    while not saved.exists() and child.poll() is None:
        time.sleep(0.001)
    child.send_signal(signal.SIGINT)
    assert b"Traceback" not in child.communicate()[1] and child.returncode == 130

    before, limits = saved.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        status, output = cli(*words, "broken")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    kept = Path("broken/checkpoint.previous.safetensors")  # a save first moves the last one here
    assert (status, kept.read_bytes()) == (1, before) and "same command resumes" in output

    assert cli(*words, "broken")[0] == cli(*words, "whole")[0] == 0
    for name in RESULTS:
        assert Path("broken", name).read_bytes() == Path("whole", name).read_bytes(), name


def test_without_the_flip_a_shape_and_its_mirror_image_are_told_apart(cli):
    for name, side in (("left", slice(0, 8)), ("right", slice(8, 16))):
        Path("signs", name).mkdir(parents=True)
        for index in range(30):
            pixels = np.full((16, 16), index, np.uint8)
            pixels[:, side] = 255
            Image.fromarray(pixels).save(f"signs/{name}/{index}.png")
    words = ["run", "joint", "--data", "signs", "--set", "batch_size=8", "--out", "out"]
    words += ["--set", "epochs=6", "--allow-near-copies"]
    assert cli(*words, "--no-flip")[0] == 0
    scores = load_run("out").load_model().predict(Path("signs/left").iterdir())
    assert set(scores["class"]) == {"left"}
    status, output = cli(*words)
    assert status == 2 and "never flipped there" in output


def test_list_shows_methods_data_and_backbones_on_two_screens(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    status, output = cli("list")
    assert status == 0 and len(output.splitlines()) < 90
    for word in ("logit-distillation", "cifar100", "11,168,832"):
        assert word in output


def test_list_shows_one_method_with_its_published_settings(cli, monkeypatch):
    def defaults(method):
        status, output = cli("list", method)
        assert status == 0
        return dict(line.split()[:2] for line in output.splitlines() if line.startswith(" "))

    monkeypatch.setenv("COLUMNS", "400")
    shown = defaults("mitm-plus")
    assert (shown["lr"], shown["classifier"], shown["tasks"]) == ("0.03", "gaussian", "10")
    assert "shrinkage" in " ".join(defaults("slda")) and "lr" not in defaults("slda")
    assert defaults(Path(__file__).parents[2] / "examples/averaged_replay.py")["pace"] == "0.1"
    status, output = cli("list", "sdla")
    assert status == 2 and "'slda'" in output
