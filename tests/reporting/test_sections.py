"""Further sections, with values of other papers, some of them held to a stated tolerance."""

import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from support.dumps import contents_of, cut_down, declarations, declare, dump, images
from support.projects import edit_yaml

from cilrepro.config.project import Project
from cilrepro.errors import UserError
from cilrepro.reporting.analysis.cells import write_cells
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.published import read_published
from cilrepro.reporting.render.page import render_page
from cilrepro.reporting.render.recorded_tables import committed_tables

VALUES = """\
Frozen,2,cifar100-10,Ridge,faa,92.2,,run,"first-hand: Frozen, Table 2",0.5
Carried,1,cifar100-10,Theirs,faa,57.9,0.3,run,"second-hand: a survey, Table 3",
Carried,1,cifar100-10,Theirs,forgetting,9.0,,run,"second-hand: a survey, Table 3",
"""
TABLE = {
    "title": "Newer methods",
    "metrics": ["faa", "aia"],
    "rows": {"cifar100-10": {"Carried means": "carried", "Frozen ridge": "frozen"}},
    "beside": {"Carried means": ["Carried-1", "Theirs"], "Frozen ridge": ["Frozen-2", "Ridge"]},
}
SECTION = {"title": "Beyond <b>", "introduction": "Newer work, by FAA.", "tables": ["newer"]}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    with chdir(folder := declarations(tmp_path_factory.mktemp("sections"))):
        cut_down(folder, ["mitm"])
    (folder / "params.yaml").write_text("profile: laptop")
    method = {"method": "fetril", "benchmark": "cifar100-10"}
    declare(folder, carried=method, frozen=method)
    with (folder / "data/published.csv").open("a") as file:
        file.write(VALUES)

    def add(layout):
        layout["tables"]["newer"], layout["sections"] = TABLE, [SECTION]

    edit_yaml(folder / "stages/report.yaml", add)
    return folder


@pytest.fixture
def beyond(template, tmp_path):
    with chdir(shutil.copytree(template, tmp_path, dirs_exist_ok=True)):
        yield Project.open()


def reported(project, final, **changes):
    """The report of runs that are also the recorded ones. Only `frozen` can be at full scale."""
    for into in (project.output("train"), project.recorded):
        dump(project, "mitm", 0, 30, into=into, epochs=6)
        dump(project, "carried", 0, 35, into=into, epochs=6)
        dump(project, "frozen", 0, final, into=into, **changes)
    return contents_of(project)


@pytest.mark.parametrize(
    ("final", "changes", "verdict", "status"),
    [
        (92, {}, "within tolerance", 0),
        (93, {}, "outside tolerance", 1),
        (93, {"epochs": 6}, "as recorded", 0),
        (92, {"fields": {"data": images("cifar100", train_images=9)}}, "as recorded", 0),
    ],
)
def test_only_a_run_at_the_published_scale_is_held_to_the_stated_tolerance(
    beyond, cli, final, changes, verdict, status
):
    beyond.reports.mkdir()
    write_cells(reported(beyond, final, **changes).cells, beyond.reports)
    cells = pd.read_csv(beyond.reports / "cells.csv").tail(3)
    assert cells[["paper", "row", "experiment", "mean", "verdict"]].to_numpy().tolist() == [
        ["Frozen", "Ridge", "frozen", final, verdict],
        ["Carried", "Theirs", "carried", 35, "as recorded"],
        ["Carried", "Theirs", "carried", 55, "as recorded"],
    ]
    found, output = cli("check")
    assert found == status and f"{status} cells fail" in output
    assert ("faa: outside tolerance (93.00 against 92.20 ± 0.50)" in output) == bool(status)


@pytest.mark.parametrize(("committed", "rerun"), [(92, False), (93, True)])
def test_a_value_within_its_stated_tolerance_is_a_rerun_only_if_its_run_is_new(
    beyond, cli, committed, rerun
):
    edit_yaml(
        Path("stages/report.yaml"), lambda layout: layout["tables"]["newer"].update(metrics=["faa"])
    )
    reported(beyond, committed)
    dump(beyond, "frozen", 0, 92)
    status, output = cli("check")
    assert status == 0 and "within tolerance: 1" in output
    assert ("no evidence of a rerun" in output) != rerun


def test_a_section_shows_its_table_apart_with_sources_and_verdicts(beyond):
    report = reported(beyond, 93)
    table = report.tables["newer"]
    assert [line.texts() for line in table.blocks[0].lines()] == [
        ["Carried means", "ours", "35.00", "62.50"],
        ["", "published", "57.90 ± 0.3", ""],
        ["Frozen ridge", "ours", "93.00 †", "91.50"],
        ["", "published", "92.20", ""],
    ]
    assert table.notes[0].endswith("except for 1 value of other papers, run in full.")
    assert {
        "Frozen ridge, FAA: outside tolerance "
        "(+0.80 from the published value, with ± 0.5 allowed).",
        "Published for Carried means, second-hand: a survey, Table 3.",
        "Published for Frozen ridge, first-hand: Frozen, Table 2.",
    } < set(table.notes)
    assert table.csv().endswith(',"first-hand: Frozen, Table 2"\n')
    before, section = render_page(report, []).split('<details class="part" id="section-1">')
    assert 'id="table-newer"' in section.split("</details>")[0]
    assert 'id="table-newer"' not in before
    assert (
        '<a href="#table-newer">Frozen ridge</a> 93.0 (published 92.2, outside tolerance)' in before
    )
    assert "from other papers (1 seed):" in before
    assert "<h2>Beyond &lt;b&gt;</h2>" in section and ">Beyond &lt;b&gt;</a>" in before
    before, section = committed_tables(beyond).split("\n## Beyond \\<b\\>\n")
    assert (
        section.startswith("\nNewer work, by FAA.\n\n### Newer methods") and "Newer" not in before
    )


@pytest.mark.parametrize(
    ("runs", "start"),
    [
        ({"frozen": {}}, "At the published scale"),
        ({"frozen": {}, "carried": {}}, "At the published scale"),
        ({"carried": {}}, "Not scaled down"),  # it has no stated tolerance
        ({"carried": {"epochs": 6}}, "Profile laptop: a scaled-down run"),
    ],
)
def test_a_table_is_called_scaled_down_only_if_one_of_its_runs_is(beyond, runs, start):
    for name, changes in runs.items():
        dump(beyond, name, 0, 92, **changes)
    dump(beyond, "mitm", 0, 30, epochs=6)
    tables = contents_of(beyond).tables
    assert tables["newer"].notes[0].startswith(start)
    assert "scaled-down" in tables["mitm-1"].notes[0]


def first_task_alone(epochs):
    return [[{"name": "main", "epochs": epochs, "lr": 0.01}], []]


def test_a_frozen_run_is_given_no_schedule(beyond):
    dump(beyond, "frozen", 0, 92, fields={"frozen": True})
    dump(beyond, "carried", 0, 35, epochs=6, fits=first_task_alone(6))
    report = contents_of(beyond)
    (note,) = [note for note in report.tables["newer"].notes if note.startswith("Schedule")]
    assert "no network is trained" in note and "6 epochs" in note and "100" not in note
    assert "; no network is trained; " in report.provenance.scale(["frozen"])
    assert "; 6 epochs in the first task alone; " in report.provenance.scale(["frozen", "carried"])
    edit_yaml(
        Path("stages/report.yaml"), lambda layout: layout["tables"]["newer"].update(by_epochs=True)
    )
    page = render_page(contents_of(beyond), [])
    assert "fetril, frozen" in page and "fetril, 6 epochs" in page


def test_the_scale_in_one_line_tells_the_first_task_from_the_later_ones(beyond):
    dump(beyond, "mitm", 0, 30, epochs=8)
    dump(beyond, "carried", 0, 35, epochs=6, fits=first_task_alone(15))
    scale = contents_of(beyond).provenance.scale
    assert "; 8 epochs a task; " in scale(["mitm"])
    assert "; 15 epochs in the first task alone; " in scale(["carried"])
    assert "; 8 epochs a task, 8 to 15 epochs in the first; " in scale(["mitm", "carried"])


def test_an_experiment_that_shortens_its_own_schedule_is_called_scaled_down(beyond):
    short = {"method": "fetril", "benchmark": "cifar100-10", "settings": {"epochs": 6}}
    declare(beyond.root, carried=short)
    dump(project := Project.open(), "carried", 0, 92, epochs=6)
    assert "scaled-down" in contents_of(project).tables["newer"].notes[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("X,1,b,r,faa,5,,run,,", "line 2: source must read 'first-hand: WHERE'"),
        ("X,1,b,r,faa,5,,run,Table 1,", "source must read"),
        ("X,1,b,r,fa,5,,run,first-hand: X,", "Did you mean 'faa'"),
        ("X,1,b,r,faa,5%,,run,first-hand: X,", "mean is '5%'"),
        ("X,1,b,r,faa,5,,run,first-hand: X,0", "tolerance is '0'"),
        ("X,1,b,r,faa,5,,quoted,first-hand: X,1", "drop its tolerance"),
        ("X,1,b,r,faa,5,,run,first-hand: X, Table 1,", "comma in quotes"),
        ("mitm,1,b,r,faa,5,,run,,\nmitm,1,b,r,faa,6,,run,,", "line 3: this repeats a cell"),
    ],
)
def test_a_faulty_published_value_is_refused(tmp_path, line, message):
    (tmp_path / "data").mkdir()
    header = "paper,table,benchmark,row,metric,mean,std,origin,source,tolerance"
    (tmp_path / "data/published.csv").write_text(f"{header}\n{line}\n")
    with pytest.raises(UserError, match=message):
        read_published(tmp_path)


@pytest.mark.parametrize(
    ("tables", "message"), [("[newr]", "mean 'newer'"), ("[newer, newer]", "twice")]
)
def test_a_section_names_each_table_once(beyond, tables, message):
    Path("stages/report.yaml").write_text(
        "tables: {newer: {title: T, rows: {}}}\n"
        f"sections: [{{title: S, introduction: I, tables: {tables}}}]"
    )
    with pytest.raises(UserError, match=message):
        Layout.of(beyond)
