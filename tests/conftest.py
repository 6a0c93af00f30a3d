import os
import sys
from pathlib import Path

import pytest
from support.projects import ROOT, copy_project, paint

from cilrepro.cli import main
from cilrepro.datasets.catalogue import Catalogue

SHARED = ROOT.parent / "shared" / "data"


def pytest_configure(config):
    """Only `-m gpu` sees a GPU. CUDA reads this once, so it is set before any test is imported."""
    if config.option.markexpr != "gpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Child processes use this interpreter, and no test touches the user's caches or settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        for name in ("XDG_CACHE_HOME", "DVC_SITE_CACHE_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("cache")))
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        patch.setenv("DVC_NO_ANALYTICS", "1")
        patch.setenv("no_proxy", "127.0.0.1")
        patch.delenv("DVC_ROOT", raising=False)
        yield


@pytest.fixture
def real_data():
    if not SHARED.exists():
        pytest.skip(f"the real images are not in {SHARED}")
    return SHARED


@pytest.fixture
def catalogue(tmp_path):
    return Catalogue(tmp_path / "cache", {})


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Calls the command line in this process, and returns its exit status and all its output."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["cilrepro", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    return call


@pytest.fixture
def photos(tmp_path):
    """Four classes, with 20 training and 5 test images each."""
    paint(tmp_path / "photos/train", 20)
    return paint(tmp_path / "photos/test", 5, seed=1).parent


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_project(tmp_path)
