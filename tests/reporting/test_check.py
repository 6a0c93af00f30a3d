"""The tolerance check: that it judges the dumps themselves, and that it can fail."""

import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from support.dumps import contents_of, cut_down, declarations, declare, dump, images
from support.projects import ROOT, edit_yaml, keep_only, shell

from cilrepro.config.project import Project
from cilrepro.files import read_yaml
from cilrepro.reporting.analysis.cells import write_cells
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.analysis.tolerances import FILE, Tolerances

FEW = ["mitm", "ewc", "efc", "finetune", "fetril", "dmc", "co2l", "joint", "ucir-imagenet100-50+5"]
FEW += ["der++-buffer500", "der++-buffer200"]
AT_8 = {"faa": 8, "aia": 49, "forgetting": 82, "min_acc": 8, "fa_sigma": 0}  # what `dump` gives


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    """Projects whose declarations are quick to read: one of a few experiments, one of MITM."""
    few, one = (tmp_path_factory.mktemp(name) for name in ("few", "one"))
    with chdir(declarations(few)):
        cut_down(few, FEW)
    with chdir(shutil.copytree(few, one, dirs_exist_ok=True)):
        cut_down(one, ["mitm"])
    return few, one


@pytest.fixture
def few(templates, tmp_path):
    with chdir(shutil.copytree(templates[0], tmp_path, dirs_exist_ok=True)):
        yield tmp_path


@pytest.fixture
def one(templates, tmp_path):
    with chdir(shutil.copytree(templates[1], tmp_path, dirs_exist_ok=True)):
        yield tmp_path


def record(**means):
    metrics = {name: [mean, 1] for name, mean in means.items()}
    records = {"quick": {"mitm": {"seeds": 3, "metrics": metrics}}}
    edit_yaml(FILE, lambda rules: rules.update(recorded=records))


def publish(line):
    header = "paper,table,benchmark,row,metric,mean,std,origin"
    Path("data/published.csv").write_text(f"{header}\nmitm,1,cifar100-10,MITM,{line}\n")
    layout = "tables: {mitm-1: {title: T, rows: {cifar100-10: {MITM: mitm}}}}"
    Path("stages/report.yaml").write_text(layout)


@pytest.mark.parametrize(
    ("published", "run", "verdict", "passes"),
    [
        ("faa,52.9,1,run", {}, "within tolerance", True),
        ("faa,53.1,1,run", {}, "outside tolerance", False),
        ("faa,46.9,1,run", {}, "outside tolerance", False),
        ("faa,51.4,,run", {}, "within tolerance", True),
        ("faa,51.6,0,run", {}, "outside tolerance", False),
        ("min_acc,20,1,run", {"exact": False}, "cannot be checked", False),
        ("min_acc,20,1,run", {"exact": False, "thinned": False}, "within tolerance", True),
        ("min_acc,30,1,run", {"exact": False}, "outside tolerance", False),
        ("faa,50,1,run", {"epochs": 3}, "cannot be checked", False),
        ("faa_ridge,50,1,run", {}, "cannot be checked", False),
        ("faa,10,,quoted", {}, "nothing to compare with", True),
        ("faa,10,,estimated", {}, "nothing to compare with", True),
    ],
)
def test_the_verdict_against_a_published_value(one, published, run, verdict, passes):
    publish(published)
    dump(project := Project.open("paper"), "mitm", 0, 50, **run)
    (cell,) = contents_of(project).cells.itertuples()
    assert (cell.verdict, cell.passes) == (verdict, passes)


@pytest.mark.parametrize(
    ("mean", "verdict"),
    [(11.9, "as recorded"), (12.1, "not as recorded"), (3.9, "not as recorded")],
)
def test_a_smaller_profile_allows_four_recorded_deviations(one, cli, mean, verdict):
    record(**AT_8 | {"faa": mean})
    dump(project := Project.open(), "mitm", 0, 8)
    assert set(contents_of(project).cells.query("metric == 'faa'")["verdict"]) == {verdict}
    assert cli("check")[0] == (verdict != "as recorded")


def test_a_run_with_another_buffer_is_not_certified_and_its_table_says_so(few, cli):
    edit_yaml(FILE, lambda rules: rules["published"].update(floor=100))
    Path("params.yaml").write_text("only: [der++-buffer500]")
    dump(project := Project.open("paper"), "der++-buffer500", 0, 30)
    assert set(contents_of(project).cells.query("printed")["verdict"]) == {"within tolerance"}
    Path("params.yaml").write_text(
        "only: [der++-buffer500, der++-buffer200]\nsettings: {buffer: 5000}"
    )
    dump(project := Project.open("paper"), "der++-buffer500", 0, 30, buffer=5000)
    report = contents_of(project)
    cells = report.cells.query("printed and seeds > 0")[["verdict", "as_published", "changed"]]
    assert cells.drop_duplicates().values.tolist() == [
        ["cannot be checked", False, "buffer = 5000"]
    ]
    table = report.tables["mitm-6"]
    assert ["5000" in block.heading for block in table.blocks] == [True, False]
    for text in (table.markdown(), table.latex(), table.csv()):
        assert "5000 exemplars" in text and "buffer = 5000" in text
    status, output = cli("check", "--profile", "paper")
    assert status == 1 and "buffer = 5000" in output


@pytest.mark.parametrize("name", ["mitm", "mine"])
def test_a_stale_experiment_fails_with_its_cause_whatever_its_values(one, cli, monkeypatch, name):
    """The user's own experiment has no reference, and so no value that could fail."""
    record(**AT_8)
    declare(one, mine={"method": "lwf", "benchmark": "cifar100-10"})
    project = Project.open()
    for each in ("mitm", "mine"):
        dump(project, each, 0, 8)
    assert cli("check")[0] == 0
    monkeypatch.setattr(Provenance, "stale", lambda _, each: ["a cause"] * (each == name))
    project.reports.mkdir()
    write_cells((report := contents_of(project)).cells, project.reports)
    status, output = cli("check")
    assert status == 1 and f"{name} is stale: a cause" in output
    entries = [e for table in report.tables.values() for e in table.blocks[0].entries()]
    assert {entry.experiment for entry in entries if "¶" in entry.marks} == {name}


def test_a_written_report_must_hold_the_values_of_the_dumps(one, cli):
    record(**AT_8)
    dump(project := Project.open(), "mitm", 0, 8)
    project.reports.mkdir()
    write_cells(contents_of(project).cells, project.reports)
    assert cli("check")[0] == 0
    file = project.reports / "cells.csv"
    sound, cells = file.read_bytes(), pd.read_csv(file)
    for damaged in (cells[1:], cells.assign(mean=cells["mean"] + 0.1), cells[["mean"]]):
        damaged.to_csv(file, index=False)
        status, output = cli("check")
        assert status == 1 and str(file) in output
    file.write_bytes(sound)
    dump(project, "mitm", 0, 9)  # which is within the tolerance
    assert cli("check")[0] == 1
    file.unlink(), file.with_name("further-cells.csv").unlink()
    assert cli("check")[0] == 0


@pytest.mark.parametrize(
    ("missing", "sources", "passes"),
    [
        ("efc", "{}", False),
        ("finetune", "{}", False),  # it has no published value
        ("dmc", "{}", False),
        ("dmc", "{tinyimagenet: absent}", True),
        ("co2l", "{cifar10: absent}", True),
        ("ucir-imagenet100-50+5", "{}", True),
    ],
)
def test_an_experiment_without_runs_passes_only_for_want_of_data(
    few, cli, missing, sources, passes
):
    Path("params.yaml").write_text(f"seeds: [0]\nonly: [mitm, {missing}]\nsources: {sources}")
    edit_yaml(FILE, lambda rules: rules["published"].update(floor=100))
    dump(Project.open("paper"), "mitm", 0, 8)
    status, output = cli("check", "--profile", "paper")
    assert status == (not passes) and "not run" in output


def test_an_experiment_of_the_user_s_needs_neither_runs_nor_a_record(one, cli):
    own = {"method": "lwf", "benchmark": "cifar100-10"}
    declare(one, NA=own, later=own)
    record(**AT_8)
    project = Project.open()
    for name in ("mitm", "NA"):
        dump(project, name, 0, 8)
    project.reports.mkdir()
    write_cells(cells := contents_of(project).cells, project.reports)
    verdicts = cells.groupby("experiment")["verdict"].agg(set).tolist()
    assert verdicts == [{"nothing to compare with"}, {"not run"}, {"as recorded"}]
    assert cli("check")[0] == 0


def test_an_experiment_that_lacks_one_of_its_seeds_fails(one, cli):
    record(**AT_8)
    Path("params.yaml").write_text("seeds: [0, 1]")
    dump(project := Project.open(), "mitm", 0, 8)
    status, output = cli("check")
    assert status == 1 and "seed 1" in output
    dump(project, "mitm", 1, 8)
    assert cli("check")[0] == 0


def test_a_published_cell_without_an_experiment_fails(one, cli):
    publish("faa,8,1,run\nmitm,1,cifar100-10,LwF,faa,8,1,run")
    dump(Project.open("paper"), "mitm", 0, 8)
    status, output = cli("check", "--profile", "paper")
    assert status == 1 and "LwF, faa" in output and "1 cells fail" in output


def test_a_check_that_compares_nothing_fails(one, cli):
    assert cli("check")[0] == 2
    Project.open("paper").output("train").mkdir(parents=True)
    status, output = cli("check", "--profile", "paper")
    assert status == 1 and "0 cells fail" in output


def test_a_smaller_profile_checks_the_cells_that_the_paper_leaves_empty(few):
    record = {"quick": {"fetril": {"seeds": 3, "metrics": {"forgetting": [50, 1]}}}}
    edit_yaml(FILE, lambda it: it.update(recorded=record))
    dump(project := Project.open(), "fetril", 0, 8)
    cell = contents_of(project).cells.query("experiment == 'fetril' and metric == 'forgetting'")
    assert cell[["printed", "mean", "reference", "passes"]].values.tolist() == [[0, 82, 50, 0]]


@pytest.mark.parametrize(
    ("committed", "final", "expected"),
    [
        ([40], 43, ["as recorded", 40, 4, False]),
        ([40], 45, ["not as recorded", 40, 4, False]),
        ([38, 40, 42], 49, ["not as recorded", 40, 8, False]),
        ([38, 40, 42], 38, ["as recorded", 40, 8, True]),
    ],
)
def test_without_a_record_the_committed_dumps_are_the_reference(one, committed, final, expected):
    project = Project.open("laptop")
    for seed, value in enumerate(committed):
        dump(project, "mitm", seed, value, into=project.recorded)
    dump(project, "mitm", 0, final)
    cell = contents_of(project).cells.query("metric == 'faa'").iloc[0]
    assert cell[["verdict", "reference", "tolerance", "committed"]].tolist() == expected


def test_a_fresh_clone_passes_with_no_report_and_says_that_it_reran_nothing(one, cli):
    project = Project.open("laptop")
    dump(project, "mitm", 0, 40, into=project.recorded)
    status, output = cli("check", "--profile", "laptop")
    assert status == 0 and "no evidence of a rerun" in output and not project.reports.exists()
    dump(project, "mitm", 0, 41)
    status, output = cli("check", "--profile", "laptop")
    assert status == 0 and "no evidence of a rerun" not in output
    dump(project, "mitm", 0, 41, fields={"data": images("cifar100", train_images=9)})
    assert contents_of(project).cells["reference"].isna().all()


@pytest.mark.tools
def test_mitm_without_its_trailing_loss_fails(one):
    shutil.copytree(ROOT / "src", one / "src", ignore=shutil.ignore_patterns("__pycache__"))
    file, guard = one / "src/cilrepro/methods/mitm.py", "if task.index > 0:"
    assert guard in file.read_text()
    file.write_text(file.read_text().replace(guard, "if False:"))
    program = ["python3", "-m", "cilrepro"]
    shell(one, *program, "launch")
    (run,) = one.glob("data/runs/*/metrics.json")
    shutil.copytree(run.parent, "data/quick/train/mitm/seed-0")
    assert "MITM, aia: not as recorded" in shell(one, *program, "check", status=1)


def test_calibrate_records_the_spread_and_record_keeps_the_dumps(few, cli):
    keep_only(few, ["mitm", "joint"])
    (few / "params.yaml").write_text("epochs: 1\nseeds: [0, 1]\nsettings: {classes: 4, tasks: 2}\n")
    assert cli("calibrate", "--seeds", "2", "--only", "joint", "--jobs", "1")[0] == 0
    assert cli("record")[0] == 0
    a, b = (read_yaml(f)["faa"] for f in few.glob("reports/recorded/quick/joint/*/metrics.json"))
    recorded = Tolerances.of(Project.open()).over_seeds("quick", "joint", "faa")
    assert recorded == pytest.approx(((a + b) / 2, abs(a - b) / 2**0.5), abs=0.006)
