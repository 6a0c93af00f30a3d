"""The tolerance check, and that it can fail."""

from math import nan
from types import SimpleNamespace

import pandas as pd
import pytest
from conftest import edit_yaml, keep_only, shell
from test_report import dump, gathered

from cilrepro.files import read_yaml
from cilrepro.pipeline.project import Project
from cilrepro.reporting.cells import fill_cells, write_cells
from cilrepro.reporting.layout import Layout
from cilrepro.reporting.tolerances import Tolerances, Verdict

TOLERANCES = Tolerances(
    published={"deviations": 3, "floor": 1.5},
    smaller={"deviations": 4, "floor": 2},
    assumed_deviation=1,
    recorded={"quick": {"mitm": {"seeds": 10, "metrics": {"faa": (30, 1)}}}},
)
CELL = {"experiment": "mitm", "metric": "faa", "published": 50, "published_std": 1, "origin": "run"}
CELL |= {"seeds": 3, "upper_bound": False, "thinned": True, "as_published": True}


@pytest.mark.parametrize(
    ("profile", "cell", "verdict"),
    [
        ("paper", {"mean": 47.1}, Verdict.WITHIN),
        ("paper", {"mean": 46.9}, Verdict.OUTSIDE),
        ("paper", {"mean": 53.1}, Verdict.OUTSIDE),
        ("paper", {"mean": 51.4, "published_std": 0}, Verdict.WITHIN),
        ("paper", {"mean": 51.6, "published_std": 0}, Verdict.OUTSIDE),
        ("paper", {"mean": 50, "upper_bound": True}, Verdict.UPPER_BOUND),
        ("paper", {"mean": 50, "upper_bound": True, "thinned": False}, Verdict.WITHIN),
        ("paper", {"mean": 40, "upper_bound": True}, Verdict.OUTSIDE),
        ("paper", {"mean": 50, "as_published": False}, Verdict.OTHER_SETTINGS),
        ("paper", {"mean": 10, "origin": "quoted"}, Verdict.NO_REFERENCE),
        ("paper", {"mean": 10, "origin": "estimated"}, Verdict.NO_REFERENCE),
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


def cut_down(folder, experiments):
    """Drops the other experiments, and their published values."""
    keep_only(folder, experiments)
    project = Project.open()
    cells = Layout.of(project).cells(project).dropna(subset="published")
    published = pd.read_csv("data/published.csv")
    published[cells["experiment"] != ""].to_csv("data/published.csv", index=False)


def check_cells(cli, profile, runs):
    """Checks a report in which only `runs` have new values."""
    project = Project.open(profile)
    for name in runs:
        dump(project, name, 0, 8)
    project.reports.mkdir(exist_ok=True)
    cells = fill_cells(project, Layout.of(project), Tolerances.of(project), gathered(project))
    write_cells(cells, project.reports)
    return cli("check", "--profile", profile)


@pytest.mark.parametrize(
    ("missing", "sources", "status", "text"),
    [
        ("efc", "{}", 1, "mitm-1, cifar100-10, EFC, faa: not run"),
        ("finetune", "{}", 1, "further, cifar100-10, Fine-tuning, faa: not run"),
        ("fetril", "{}", 1, "FeTrIL, faa: not run"),
        ("dmc", "{tinyimagenet: absent}", 0, "not run for want of data: 5"),
        ("co2l", "{cifar10: absent}", 0, "not run for want of data: 2"),
        ("ucir-framework-imagenet100-50+5", "{}", 0, "not run for want of data: 1"),
        ("dmc", "{tinyimagenet: download}", 1, "DMC, faa: not run"),
    ],
)
def test_which_missing_cells_fail_against_the_paper(project, cli, missing, sources, status, text):
    cut_down(project, ["mitm", "ewc", missing])
    (project / "params.yaml").write_text(f"sources: {sources}")
    edit_yaml(project / "reports/tolerances.yaml", lambda it: it["published"].update(floor=100))
    found, output = check_cells(cli, "paper", ["mitm", "ewc"])
    assert found == status and text in output


def test_a_published_cell_without_an_experiment_fails(project, cli):
    keep_only(project, ["mitm"])
    status, output = check_cells(cli, "paper", ["mitm"])
    assert status == 1 and "mitm-1, cifar100-10, EFC, faa: no experiment" in output


def test_a_check_that_compares_nothing_fails(project, cli):
    cut_down(project, ["mitm"])
    status, output = check_cells(cli, "paper", [])
    assert status == 1 and "No cell was compared" in output and "want of data: 10" in output


def test_a_smaller_profile_checks_the_cells_that_the_paper_leaves_empty(project, cli):
    cut_down(project, ["mitm", "fetril"])
    record = {"quick": {"fetril": {"seeds": 3, "metrics": {"forgetting": [50, 1]}}}}
    edit_yaml(project / "reports/tolerances.yaml", lambda it: it.update(recorded=record))
    status, output = check_cells(cli, "quick", ["fetril"])
    assert status == 1 and "FeTrIL, forgetting: not as recorded (82.00 against 50.00" in output


def test_a_report_passes_as_recorded_but_not_with_a_cell_missing(project, cli):
    cut_down(project, ["mitm"])
    means = {"faa": 8, "aia": 49, "forgetting": 82, "min_acc": 8, "fa_sigma": 0}
    record = {"mitm": {"seeds": 3, "metrics": {name: [mean, 0] for name, mean in means.items()}}}
    edit_yaml(project / "reports/tolerances.yaml", lambda it: it.update(recorded={"quick": record}))
    status, output = check_cells(cli, "quick", ["mitm"])
    assert status == 0 and "as recorded: 10" in output
    cells = pd.read_csv("reports/quick/cells.csv")
    target = cells.query("table == 4 and row == 'MITM' and metric == 'aia'").index
    for damaged in (cells.drop(target), cells.assign(mean=cells["mean"].drop(target))):
        damaged.to_csv("reports/quick/cells.csv", index=False)
        status, output = cli("check")
        assert status == 1 and "mitm-4, cifar100-10, MITM, aia: not run" in output


def test_mitm_without_its_trailing_loss_fails(project, cli):
    cut_down(project, ["mitm"])
    file, guard = project / "src/cilrepro/methods/mitm.py", "if task.index > 0:"
    out = "reports/recorded/quick/mitm/seed-0"
    assert guard in file.read_text()
    file.write_text(file.read_text().replace(guard, "if False:"))
    shell(project, "python3", "-m", "cilrepro", "run", "mitm", "--data", "digits", "--out", out)
    status, output = check_cells(cli, "quick", [])
    assert status == 1
    assert "mitm-4, cifar100-10, MITM, aia: not as recorded" in output


def test_there_is_nothing_to_pass_before_a_report_exists(project, cli):
    status, output = cli("check")
    assert status == 2 and "dvc repro" in output


def test_calibrate_records_the_spread_and_record_keeps_the_dumps(project, cli):
    keep_only(project, ["mitm", "joint"])
    (project / "params.yaml").write_text("epochs: 1\neval_every: 0\nseeds: [0, 1]\n")
    assert cli("calibrate", "--seeds", "2", "--only", "joint", "--jobs", "1")[0] == 0
    assert cli("record")[0] == 0
    a, b = (
        read_yaml(f)["faa"] for f in project.glob("reports/recorded/quick/joint/*/metrics.json")
    )
    recorded = Tolerances.of(Project.open()).record("quick", "joint", "faa")
    assert recorded == pytest.approx(((a + b) / 2, abs(a - b) / 2**0.5), abs=0.006)
