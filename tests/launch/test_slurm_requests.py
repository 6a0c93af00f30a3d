"""What `cilrepro launch --slurm` asks of Slurm, read from a stand-in for sbatch."""

import os
import re
from itertools import combinations
from types import SimpleNamespace

import pytest
from support import backbones
from support.jobs import jobs_of

from cilrepro.launch.cost import costs
from cilrepro.launch.slurm import _independent_groups
from cilrepro.pretrained.source import BackboneSource


@pytest.fixture
def request_for(project, cli, monkeypatch):
    """Launches with these words, and returns the script's #SBATCH options."""
    (project / "bin").mkdir()
    for name in ("sbatch", "srun"):
        (project / "bin" / name).write_text('#!/bin/sh\ncp "$1" submitted\nexit 1\n')
        (project / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(project / "bin"), prepend=os.pathsep)
    jobs_of(project, ["joint"], epochs=1)

    def call(*words):
        assert "Slurm refused" in cli("launch", "--slurm", *words)[1]
        return dict(re.findall(r"#SBATCH --([\w-]+)=(.*)", (project / "submitted").read_text()))

    return call


def test_the_gpu_request_stays_unless_the_user_makes_another(request_for):
    keep = ["gres-flags=enforce-binding", "gpu-bind=closest", "gpu-freq=high", "gres=gpumem:9G"]
    replace = ["gres=gpu", "gres=tmp:9G,gpu:a100:1", "gpus=1", "tres-per-task=gres/gpu=1"]
    asked = {
        option: request_for("--device=cuda", "--sbatch", option).get("gpus-per-node")
        for option in keep + replace
    }
    assert asked == dict.fromkeys(keep, "1") | dict.fromkeys(replace)
    assert "gpus-per-node" not in request_for("--device=cpu")


def test_srun_is_told_the_cores_that_sbatch_is(request_for, project):
    def told(*words):
        request_for("--device=cuda", *words)
        return re.findall(
            r"^srun .*--cpus-per-task=(\d+)", (project / "submitted").read_text(), re.M
        )

    assert [told(), told("--sbatch=cpus-per-task=9")] == [["4"], ["9"]]
    assert told("--sbatch=cpus-per-gpu=2") == []


def test_weights_are_fetched_before_anything_is_submitted(request_for, project, monkeypatch):
    backbones.write_folder(project / "vit")
    jobs_of(project, ["joint"], epochs=1, backbone="./vit")
    submitted, locate = [], BackboneSource.locate

    def noted(source):
        submitted.append((project / "submitted").exists())
        return locate(source)

    monkeypatch.setattr(BackboneSource, "locate", noted)
    request_for("--device=cuda")
    assert submitted and not any(submitted)


def test_memory_follows_the_measured_peak_unless_the_user_asks(request_for, monkeypatch):
    monkeypatch.setattr("resource.getrusage", lambda _: SimpleNamespace(ru_maxrss=1_400_000))
    assert request_for("--device=cpu")["mem"] == "3G"
    assert request_for("--device=cpu", "--jobs=2")["mem"] == "6G"
    assert request_for("--device=cuda", "--sbatch=mem-bind=local")["mem"] == "15G"
    assert request_for("--sbatch=mem=1G")["mem"] == "1G"
    own = request_for("--device=cuda", "--sbatch=mem-per-gpu=9G", "--sbatch=cpus-per-gpu=2")
    assert "mem" not in own and "cpus-per-task" not in own


def test_no_two_elements_meet_at_a_first_task(project):
    names = ["mitm", "joint", "mitm-norm-old", "lwf-ss"]
    jobs = jobs_of(project, names, epochs=1, seeds=[0, 1])
    shared = {job.label: cost.key for job, cost in costs(jobs)}

    def locks(group):
        found = {(shared[job.label], job.first_tasks) for job in group}
        return {lock for lock in found if lock[0]}

    for size in (1, 2, 3, 4):
        groups = _independent_groups(jobs, shared, size)
        assert max(map(len, groups)) == size and len(groups) == -(-len(jobs) // size)
        assert sorted(job.label for group in groups for job in group) == sorted(
            job.label for job in jobs
        )
        assert not any(locks(one) & locks(other) for one, other in combinations(groups, 2))
        trained = sum(len(locks([job for job in g if job.spec.method == "mitm"])) for g in groups)
        assert trained == (4 if size == 1 else 2)
