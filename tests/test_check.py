"""The tolerance check, and that it can fail."""

from math import nan
from types import SimpleNamespace

import pandas as pd
import pytest
from conftest import copy_project, keep_only, shell

from cilrepro.files import read_yaml
from cilrepro.pipeline.project import Project
from cilrepro.reporting.tolerances import Tolerances, Verdict

TOLERANCES = Tolerances(
    published={"deviations": 3, "floor": 1.5},
    smaller={"deviations": 4, "floor": 2},
    assumed_deviation=1,
    recorded={"quick": {"mitm": {"seeds": 10, "metrics": {"faa": (30, 1)}}}},
)
CELL = {"experiment": "mitm", "metric": "faa", "published": 50, "published_std": 1, "origin": "run"}
CELL |= {"seeds": 3, "upper_bound": False, "as_published": True}


@pytest.mark.parametrize(
    ("profile", "cell", "verdict"),
    [
        ("paper", {"mean": 47.1}, Verdict.WITHIN),
        ("paper", {"mean": 46.9}, Verdict.OUTSIDE),
        ("paper", {"mean": 53.1}, Verdict.OUTSIDE),
        ("paper", {"mean": 51.4, "published_std": 0}, Verdict.WITHIN),
        ("paper", {"mean": 51.6, "published_std": 0}, Verdict.OUTSIDE),
        ("paper", {"mean": 50, "upper_bound": True}, Verdict.UPPER_BOUND),
        ("paper", {"mean": 40, "upper_bound": True}, Verdict.OUTSIDE),
        ("paper", {"mean": 50, "as_published": False}, Verdict.OTHER_SETTINGS),
        ("paper", {"mean": 10, "origin": "quoted"}, Verdict.NO_REFERENCE),
        ("paper", {"mean": nan, "seeds": 0}, Verdict.NOT_RUN),
        ("quick", {"mean": 33.9}, Verdict.AS_RECORDED),
        ("quick", {"mean": 25.9}, Verdict.NOT_AS_RECORDED),
        ("quick", {"mean": 50}, Verdict.NOT_AS_RECORDED),
        ("quick", {"mean": nan, "published": nan}, Verdict.NOT_RUN),
        ("laptop", {"mean": 50}, Verdict.NOT_RECORDED),
    ],
)
def test_verdicts(profile, cell, verdict):
    assert TOLERANCES.judge(SimpleNamespace(**CELL | cell), profile).verdict == verdict


def train_and_report(folder):
    for stage in (["plan"], ["train", "mitm"]):
        shell(folder, "sh", "stages/run.sh", *stage)
    shell(folder, "python3", "-m", "cilrepro", "report")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("sound"))
    keep_only(folder, ["mitm"])
    train_and_report(folder)
    return folder


def test_mitm_passes_but_not_with_a_cell_missing(sound, cli, monkeypatch):
    monkeypatch.chdir(sound)
    status, output = cli("check")
    assert status == 0 and "as recorded: 10" in output
    cells = pd.read_csv("reports/quick/cells.csv")
    target = cells.query("table == 4 and row == 'MITM' and metric == 'aia'").index
    for damaged in (cells.drop(target), cells.assign(mean=cells["mean"].drop(target))):
        damaged.to_csv("reports/quick/cells.csv", index=False)
        status, output = cli("check")
        assert status == 1 and "mitm-4, cifar100-10, MITM, aia: not run" in output


def test_mitm_without_its_trailing_loss_fails(project, cli):
    keep_only(project, ["mitm"])
    file = project / "src/cilrepro/methods/mitm.py"
    file.write_text(file.read_text().replace("if task.index > 0:", "if False:"))
    train_and_report(project)
    status, output = cli("check")
    assert status == 1
    assert "mitm-4, cifar100-10, MITM, aia: not as recorded" in output


def test_there_is_nothing_to_pass_before_a_report_exists(project, cli):
    status, output = cli("check")
    assert status == 2 and "dvc repro" in output


def test_calibrate_records_the_spread_and_record_keeps_the_dumps(project, cli):
    (project / "params.yaml").write_text("epochs: 1\neval_every: 0\nseeds: [0, 1]\n")
    assert cli("calibrate", "--seeds", "2", "--only", "joint", "--jobs", "1")[0] == 0
    assert cli("record")[0] == 0
    a, b = (
        read_yaml(f)["faa"] for f in project.glob("reports/recorded/quick/joint/*/metrics.json")
    )
    recorded = Tolerances.of(Project.open()).record("quick", "joint", "faa")
    assert recorded == pytest.approx(((a + b) / 2, abs(a - b) / 2**0.5), abs=0.006)
