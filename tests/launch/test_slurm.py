"""`cilrepro launch --slurm` against a real Slurm of two CPUs. `make test-slurm` starts it."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from support.projects import edit_yaml, keep_only, shell

from cilrepro.config.project import Project
from cilrepro.pipeline.plan import planned_jobs

pytestmark = [
    pytest.mark.slurm,
    pytest.mark.skipif(
        "CILREPRO_TEST_CLUSTER" not in os.environ, reason="`make test-slurm` runs these"
    ),
]
IMPATIENT = "from cilrepro import cli; from cilrepro.launch import slurm; slurm.POLL=1; cli.main()"
LAUNCH = [sys.executable, "-c", IMPATIENT, "launch", "--slurm"]


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_run_outlives_its_time_limit_a_pre_emption_and_a_cancellation(project, cli):
    keep_only(project, ["mitm", "joint"])
    (project / "params.yaml").write_text("epochs: 40\neval_every: 0\n")
    edit_yaml(
        project / "stages/experiments.yaml",
        lambda declared: declared["experiments"]["joint"].update(settings={"epochs": 1}),
    )
    mitm, joint = planned_jobs(Project.open())
    checkpoint = mitm.folder.path / "checkpoint.safetensors"

    def until_it_saves_anew():
        def saved():
            with suppress(FileNotFoundError):  # also between two checkpoints, for an instant
                return checkpoint.stat().st_mtime_ns

        before = saved()
        until(lambda: saved() not in (None, before))

    def until_it_is_requeued():
        until(lambda: shell(project, "squeue", "-hj", element, "-o", "%T").strip() == "PENDING")

    launcher = subprocess.Popen(LAUNCH, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    element = re.search(r"2 runs as job (\d+)", launcher.stdout.readline())[1] + "_0"
    until_it_saves_anew()
    shell(project, "scancel", "--signal=USR2", element)  # what Slurm sends before a time limit
    until_it_is_requeued()
    until_it_saves_anew()
    shell(project, "sbatch", "--partition=urgent", "--cpus-per-task=2", "--wrap=sleep 1")
    until_it_is_requeued()
    until_it_saves_anew()
    shell(project, "scancel", element)
    output = launcher.communicate()[0]
    assert launcher.returncode == 1 and joint.folder.finished and not mitm.folder.finished
    log = (project / re.search(r"mitm, seed 0: .* cancelled.*\nLog: (.*)", output)[1]).read_text()
    assert "Requeued job" in log and "DUE TO PREEMPTION" in log
    assert log.count("Starting with") == 3 and log.count("step 1/") == 1

    again = subprocess.Popen(LAUNCH, stdout=subprocess.PIPE, text=True)
    settings = [f"--set={pair}" for pair in ("epochs=40", "eval_every=0", "trailing_norm=task")]
    cli("run", "mitm", "--data=digits", *settings, "--out=alone")
    assert "Submitted 1 run " in again.communicate()[0] and again.returncode == 0
    for name in ("model.safetensors", "accuracy.csv"):
        assert (mitm.folder.path / name).read_bytes() == (project / "alone" / name).read_bytes()


def test_slurm_s_refusal_is_passed_on(project):
    keep_only(project, ["joint"])
    output = shell(project, *LAUNCH, "--sbatch", "partition=nowhere", status=2)
    assert "invalid partition" in output and "Traceback" not in output
