"""The cores and memory that runs take, under a container's limits."""

from types import SimpleNamespace

import pytest
import torch
from support import tiny
from support.jobs import jobs_of

from cilrepro import host
from cilrepro.launch import local

GIB = 2**30


@pytest.mark.parametrize(
    ("asked", "threads"), [("3", 3), ("2,1", 2), ("99", 8), ("", 8), ("0", 8), ("all", 8)]
)
def test_the_default_threads_follow_omp_num_threads(monkeypatch, asked, threads):
    monkeypatch.setattr(host, "cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    assert host.default_threads() == threads


def test_a_run_uses_and_records_the_default_threads(monkeypatch):
    monkeypatch.setattr(host, "cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    (machine,) = tiny.runner("finetune", threads=None).at.machines
    assert torch.get_num_threads() == 1 and machine.endswith("threads=1")


@pytest.mark.parametrize(
    ("own", "files", "free"),
    [
        ("0::/", {}, 50),
        ("0::/", {"memory.max": 4 * GIB}, 3),
        ("0::/job/step", {"job/memory.max": 6 * GIB, "job/step/memory.max": "max"}, 5),
        ("1:cpu:/\n4:memory:/docker/hidden", {"memory/memory.limit_in_bytes": 9 * GIB}, 8),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 50),
    ],
)
def test_free_memory_is_within_the_container_s_limit(monkeypatch, tmp_path, own, files, free):
    for name, content in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(host, "_CGROUPS", tmp_path)
    monkeypatch.setattr(host, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=50 * GIB))
    monkeypatch.setattr("psutil.Process.memory_info", lambda _: SimpleNamespace(rss=GIB))
    assert host.free_memory() == free * GIB


def test_workers_are_bounded_by_cores_memory_and_runs_unless_the_user_says(project, monkeypatch):
    jobs = jobs_of(project, ["finetune"], seeds=list(range(6)))

    def workers(cores, memory, at_once=None):
        monkeypatch.setattr(local, "cores", lambda: cores)
        monkeypatch.setattr(local, "free_memory", lambda: memory * GIB)
        return len(local.LaunchOptions(at_once, "cpu").workers(jobs)[0])

    assert [workers(2, 99), workers(64, 4), workers(64, 0), workers(64, 99)] == [2, 3, 1, 6]
    assert workers(1, 0, at_once=5) == 5
