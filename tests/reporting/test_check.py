"""The tolerance check, and that it can fail."""

import shutil
from contextlib import chdir
from math import nan
from types import SimpleNamespace

import pandas as pd
import pytest
from support.dumps import contents_of, cut_down, declarations, declare, dump, images
from support.projects import ROOT, edit_yaml, keep_only, shell

from cilrepro.config.project import Project
from cilrepro.files import read_yaml
from cilrepro.reporting.analysis.cells import write_cells
from cilrepro.reporting.analysis.tolerances import Tolerances, Verdict

TOLERANCES = Tolerances(
    published={"deviations": 3, "floor": 1.5},
    smaller={"deviations": 4, "floor": 2},
    assumed_deviation=1,
    recorded={"quick": {"mitm": {"seeds": 10, "metrics": {"faa": (30, 1)}}}},
)
CELL = {"experiment": "mitm", "metric": "faa", "published": 50, "published_std": 1, "origin": "run"}
CELL |= {"seeds": 3, "upper_bound": False, "thinned": True, "as_published": True}
CELL |= {"printed": True, "own": False, "committed": "", "which_seeds": "0 1 2"}
FEW = ["mitm", "ewc", "efc", "finetune", "fetril", "dmc", "co2l", "joint", "ucir-imagenet100-50+5"]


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
        ("paper", {"mean": 10, "printed": False}, Verdict.NO_REFERENCE),
        ("paper", {"mean": nan, "seeds": 0}, Verdict.NOT_RUN),
        ("quick", {"mean": 33.9}, Verdict.AS_RECORDED),
        ("quick", {"mean": 25.9}, Verdict.NOT_AS_RECORDED),
        ("quick", {"mean": 50}, Verdict.NOT_AS_RECORDED),
        ("quick", {"mean": 50, "own": True}, Verdict.NOT_AS_RECORDED),
        ("quick", {"mean": nan, "published": nan}, Verdict.NOT_RUN),
        ("laptop", {"mean": 50}, Verdict.NOT_RECORDED),
    ],
)
def test_verdicts(profile, cell, verdict):
    assert TOLERANCES.judge(SimpleNamespace(**CELL | cell), profile).verdict == verdict


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = declarations(tmp_path_factory.mktemp("few"))
    keep_only(folder, FEW)
    return folder


@pytest.fixture
def few(template, tmp_path):
    """A project whose declarations are quick to read."""
    with chdir(shutil.copytree(template, tmp_path, dirs_exist_ok=True)):
        yield tmp_path


def check_cells(cli, profile, runs):
    """Checks a report in which `runs` have new values."""
    project = Project.open(profile)
    for name in runs:
        dump(project, name, 0, 8)
    project.reports.mkdir(exist_ok=True)
    write_cells(contents_of(project).cells, project.reports)
    return cli("check", "--profile", profile)


@pytest.mark.parametrize(
    ("missing", "params", "status", "text"),
    [
        ("efc", "{}", 1, "mitm-1, cifar100-10, EFC, faa: not run"),
        ("efc", "only: [mitm, ewc]", 0, "left out by `only` in params.yaml: 5"),
        ("finetune", "{}", 1, "further, cifar100-10, Fine-tuning, faa: not run"),
        ("fetril", "{}", 1, "FeTrIL, faa: not run"),
        ("dmc", "sources: {tinyimagenet: absent}", 0, "not run for want of data: 5"),
        ("co2l", "sources: {cifar10: absent}", 0, "not run for want of data: 2"),
        ("ucir-imagenet100-50+5", "{}", 0, "not run for want of data: 1"),
        ("dmc", "{}", 1, "DMC, faa: not run"),
    ],
)
def test_which_missing_cells_fail_against_the_paper(few, cli, missing, params, status, text):
    cut_down(few, ["mitm", "ewc", missing])
    (few / "params.yaml").write_text(params)
    edit_yaml(few / "reports/tolerances.yaml", lambda it: it["published"].update(floor=100))
    found, output = check_cells(cli, "paper", ["mitm", "ewc"])
    assert found == status and text in output


def test_a_published_cell_without_an_experiment_fails(few, cli):
    status, output = check_cells(cli, "paper", ["mitm"])
    assert status == 1 and "mitm-1, cifar100-10, LwF, faa: no experiment" in output


def test_a_check_that_compares_nothing_fails(few, cli):
    cut_down(few, ["mitm"])
    status, output = check_cells(cli, "paper", [])
    assert status == 1 and "No cell was compared" in output and "want of data: 5" in output


def test_a_smaller_profile_checks_the_cells_that_the_paper_leaves_empty(few, cli):
    record = {"quick": {"fetril": {"seeds": 3, "metrics": {"forgetting": [50, 1]}}}}
    edit_yaml(few / "reports/tolerances.yaml", lambda it: it.update(recorded=record))
    status, output = check_cells(cli, "quick", ["fetril"])
    assert status == 1 and "FeTrIL, forgetting: not as recorded (82.00 against 50.00" in output


def test_a_report_passes_as_recorded_with_own_experiments_but_not_with_a_cell_missing(few, cli):
    cut_down(few, ["mitm"])
    own = {"method": "lwf", "benchmark": "cifar100-10"}
    declare(few, NA=own, later=own)
    means = {"faa": 8, "aia": 49, "forgetting": 82, "min_acc": 8, "fa_sigma": 0}
    record = {"mitm": {"seeds": 3, "metrics": {name: [mean, 0] for name, mean in means.items()}}}
    edit_yaml(few / "reports/tolerances.yaml", lambda it: it.update(recorded={"quick": record}))
    status, output = check_cells(cli, "quick", ["mitm", "NA"])
    assert status == 0
    assert "as recorded: 5, yours, not run: 5, nothing to compare with: 5" in output
    cells = pd.read_csv("reports/quick/cells.csv")
    target = cells.query("metric == 'aia'").index
    for damaged in (cells.drop(target), cells.assign(mean=cells["mean"].drop(target))):
        damaged.to_csv("reports/quick/cells.csv", index=False)
        status, output = cli("check")
        assert status == 1 and "mitm-1, cifar100-10, MITM, aia: not run" in output


@pytest.mark.parametrize(
    ("committed", "rerun", "status", "text"),
    [
        ([40], {"final": 43}, 0, "0 cells fail (as recorded: 5)."),
        ([40], {"final": 45}, 1, "faa: not as recorded (45.00 against 40.00 ± 4.00)"),
        ([38, 40, 42], {"final": 49}, 1, "faa: not as recorded (49.00 against 40.00 ± 8.00)"),
        ([38, 40, 42], {"final": 38}, 0, "themselves.\nNo other run was compared"),
        (
            [40],
            {"final": 70, "fields": {"data": images("cifar100", train_images=9)}},
            1,
            "(committed on other data: 5)",
        ),
    ],
)
def test_without_a_record_the_committed_dumps_are_the_reference(
    few, cli, committed, rerun, status, text
):
    cut_down(few, ["mitm"])
    project = Project.open("laptop")
    for seed, final in enumerate(committed):
        dump(project, "mitm", seed, final, into=project.recorded)
    dump(project, "mitm", 0, **rerun)
    found, output = check_cells(cli, "laptop", [])
    assert found == status and text in output
    assert ("themselves" in output) == ("themselves" in text)


def test_dumps_that_were_recorded_after_the_report_are_known_for_its_own(few, cli):
    cut_down(few, ["mitm"])
    assert "no recorded value: 5" in check_cells(cli, "laptop", ["mitm"])[1]
    shutil.copytree("data/laptop/train", "reports/recorded/laptop")
    assert "compared with themselves" in cli("check", "--profile", "laptop")[1]


@pytest.mark.tools
def test_mitm_without_its_trailing_loss_fails(few, cli):
    cut_down(few, ["mitm"])
    shutil.copytree(ROOT / "src", few / "src")
    file, guard = few / "src/cilrepro/methods/mitm.py", "if task.index > 0:"
    out = "data/quick/train/mitm/seed-0"
    assert guard in file.read_text()
    file.write_text(file.read_text().replace(guard, "if False:"))
    words = ["run", "mitm", "--data=digits", "--set=trailing_norm=task", "--out", out]
    shell(few, "python3", "-m", "cilrepro", *words)
    status, output = check_cells(cli, "quick", [])
    assert status == 1
    assert "mitm-1, cifar100-10, MITM, aia: not as recorded" in output


def test_there_is_nothing_to_pass_before_a_report_exists(few, cli):
    status, output = cli("check")
    assert status == 2 and "dvc repro" in output


def test_calibrate_records_the_spread_and_record_keeps_the_dumps(few, cli):
    keep_only(few, ["mitm", "joint"])
    (few / "params.yaml").write_text("epochs: 1\neval_every: 0\nseeds: [0, 1]\n")
    assert cli("calibrate", "--seeds", "2", "--only", "joint", "--jobs", "1")[0] == 0
    assert cli("record")[0] == 0
    a, b = (read_yaml(f)["faa"] for f in few.glob("reports/recorded/quick/joint/*/metrics.json"))
    recorded = Tolerances.of(Project.open()).over_seeds("quick", "joint", "faa")
    assert recorded == pytest.approx(((a + b) / 2, abs(a - b) / 2**0.5), abs=0.006)
