"""Input past a limit is refused before it costs time or memory."""

import resource
from pathlib import Path

import pytest

from cilrepro.errors import UserError
from cilrepro.files import read_yaml, write_atomic

BOMB = (
    "[&a0 [x, x], " + ", ".join(f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)) + "]"
)
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)
)


@pytest.mark.parametrize(
    ("method", "setting"),
    [
        ("der++", f"batch_size={10**12}"),
        ("dmc", f"student_batch_size={10**12}"),
        ("mitm", f"epochs={10**12}"),
        ("mitm", f"least_steps={10**12}"),
        ("mitm-plus", "first_epochs=99999"),
        ("mitm", f"threads={10**9}"),
        ("mitm", f"milestones={BOMB}"),
        ("mitm", "lr=" + "[" * 3000),
        ("mitm", "lr=" + "[" * 100 + "]" * 100),
    ],
    ids=lambda value: value[:20],
)
def test_a_huge_setting_is_refused(cli, method, setting):
    words = ["--data", "digits", "--profile", "paper", "--set", setting, "--out", "a"]
    status, output = cli("run", method, *words)
    assert status == 2 and len(output) < 400 and not Path("a").exists()


@pytest.mark.parametrize("text", [BOMB, MERGES, "&a [*a]"], ids=["aliases", "merges", "a cycle"])
def test_a_file_of_nested_aliases_is_refused(tmp_path, text):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(UserError, match=r"too large"):
        read_yaml(tmp_path / "params.yaml")


def test_calibration_takes_a_bounded_number_of_seeds(project, cli):
    assert cli("calibrate", "--seeds", 10**9)[0] == 2


@pytest.mark.parametrize(
    ("method", "setting"), [("ranpac", "width=30000"), ("fecam", "frozen=true")]
)
def test_state_that_the_memory_cannot_hold_is_refused(cli, monkeypatch, method, setting):
    monkeypatch.setattr("cilrepro.host.free_memory", lambda: 10**6)
    status, output = cli("run", method, "--data", "digits", "--set", setting, "--out", "a")
    assert status == 2 and "GB of memory" in output


def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path):
    write_atomic(file := tmp_path / "index.html", b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError) as error:
            write_atomic(file, bytes(100))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert str(file) in str(error.value) and file.read_bytes() == b"old"
