"""`make install` with a Python that is too old."""

import shutil
import sys

import pytest
from support.projects import ROOT, shell

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
# It runs the Makefile's own check, but claims an earlier version.
OLD_PYTHON = f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; sys.version_info = (3, 10); $2"\n'


@pytest.fixture
def clone(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def program(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)


def test_an_old_python_makes_no_environment(clone):
    program(clone / "old", OLD_PYTHON)
    assert "make install PYTHON=" in shell(clone, "make", "install", "PYTHON=./old", status=2)
    assert not (clone / ".venv").exists()


def test_an_old_environment_is_neither_used_nor_deleted(clone):
    program(clone / ".venv/bin/python", OLD_PYTHON)
    program(clone / ".venv/bin/pip", "#!/bin/sh\ntouch used\n")
    words = ["make", "install", f"PYTHON={sys.executable}"]
    assert "rm -r .venv" in shell(clone, *words, status=2) and not (clone / "used").exists()
    program(clone / ".venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    shell(clone, *words)
    assert (clone / "used").exists()
