import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from ruamel.yaml import YAML

from cilrepro.cli import main
from cilrepro.sources.catalogue import Catalogue

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"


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


def edit_yaml(path, change):
    yaml = YAML()
    document = yaml.load(path)
    change(document)
    yaml.dump(document, path)


def copy_project(target):
    """The project's own files, with the default parameters and no data to download."""
    for name in ("src", "stages"):
        ignore = shutil.ignore_patterns("__pycache__", "*.egg-info")
        shutil.copytree(ROOT / name, target / name, ignore=ignore)
    files = ["dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"]
    for name in (*files, "data/published.csv", "reports/tolerances.yaml"):
        (target / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    (target / "params.yaml").write_text(
        "profile: quick\nseeds: null\nonly: null\nlambda: 1.0\nepochs: null\nlr: null\n"
        "backbone: null\neval_every: null\nmin_acc_scan: false\n"
        "sources: {cifar100: absent, cifar10: absent, tinyimagenet: absent}\n"
    )
    return target


def keep_only(project, experiments):
    """Cuts a project down to a few experiments, and its report to the rows that show them."""

    def in_experiments(document):
        document["experiments"] = {name: document["experiments"][name] for name in experiments}

    def in_report(document):
        for table in document["tables"].values():
            for benchmark, rows in table["rows"].items():
                table["rows"][benchmark] = {r: e for r, e in rows.items() if e in experiments}
        document["figures"] = {"task-heatmaps": ["mitm"]}
        document["headline"] = {"mitm": ["faa"]}
        document["claims"] = []

    edit_yaml(project / "stages/experiments.yaml", in_experiments)
    edit_yaml(project / "stages/report.yaml", in_report)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_project(tmp_path)


def shell(folder, *words, status=0):
    """Runs a program with the `src` of `folder`, and returns its output."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=folder,
        env=os.environ | {"PYTHONPATH": "src"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


COLOURS = {
    "007": (220, 30, 30),
    "<b>&x": (30, 220, 30),
    "café noir": (30, 30, 220),
    "=sum": (0, 0, 0),
}


def paint(folder, count, colours=COLOURS, seed=0):
    """A folder for each class, of noisy images in its colour."""
    random = np.random.default_rng(seed)
    for name, colour in colours.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for index in range(count):
            pixels = (colour + random.integers(0, 30, (16, 20, 3))).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{index}.png")
    return folder


@pytest.fixture
def photos(tmp_path):
    """Four classes, with 20 training and 5 test images each."""
    paint(tmp_path / "photos/train", 20)
    return paint(tmp_path / "photos/test", 5, seed=1).parent
