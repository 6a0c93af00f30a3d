"""The report and the check of a few experiments, which `only` selects."""

import json
from contextlib import chdir

import pytest
from support.dumps import contents_of, declarations, dump, gathered

from cilrepro.config.project import Project
from cilrepro.errors import UserError
from cilrepro.reporting.analysis.check import check_results
from cilrepro.reporting.render.page import render_page

FINALS = {"mitm": 45, "lwf-ss": 35, "lwf-ss-norm-old": 41, "mitm-norm-old": 40, "joint": 65}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with chdir(folder := declarations(tmp_path_factory.mktemp("selection"))):
        (folder / "params.yaml").write_text(f"only: [{', '.join(FINALS)}]")
        project = Project.open("laptop")
        for name, final in FINALS.items():
            for into in (None, project.recorded):
                dump(project, name, 0, final, into=into, backbone="resnet18-slim")
        report = contents_of(project)
        return report, render_page(report, []), check_results(project, gathered(project))


def test_only_what_has_the_selected_experiments_is_shown_and_checked(built):
    report, page, (failures, _) = built
    assert list(report.tables) == ["mitm-1", "mitm-lead"] and not failures
    assert set(report.cells["experiment"]) == set(FINALS)
    assert report.layout.figures == {
        "stability-gap": ["mitm", "lwf-ss"],
        "task-heatmaps": ["lwf-ss", "mitm"],
    }
    assert {finding.verdict for finding in report.findings} <= {"holds", "within noise"}
    assert "<h2>Murata" not in page and page.count('<details class="run"') == len(FINALS)
    assert report.main_tables() == report.tables["mitm-lead"].markdown()


def test_a_full_schedule_on_another_network_is_called_that(built):
    headnote = built[0].tables["mitm-lead"].notes[0]
    assert "full schedule" in headnote and "resnet18-slim" in headnote


def test_a_table_without_runs_is_given_no_scale(tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    project = Project.open("slim")
    dump(project, "joint", 0, 65, backbone="resnet18-slim")
    tables = contents_of(project).tables
    assert "full schedule" in tables["mitm-1"].notes[0]
    assert not any("scale" in note or "schedule" in note for note in tables["mitm-4"].notes)


def test_mitm_s_lead_is_also_given_over_the_stronger_reading_of_lwf_ss(built):
    report = built[0]
    (note,) = [note for note in report.tables["mitm-lead"].notes if "lead" in note]
    assert "+10.0 ± 2.8" in note and "+4.0 ± 2.8" in note
    (stronger,) = [each for each in report.findings if "best reading" in each.claim]
    assert "+4.0 ± 2.8" in stronger.evidence


def test_a_side_study_that_would_only_repeat_a_paper_s_rows_is_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    project = Project.open("slim")
    for name in project.wanted:
        dump(project, name, 0, 40)
    report = contents_of(project)
    assert list(report.tables) == ["mitm-1", "mitm-4", "mitm-lead"]
    assert list(report.layout.figures) == ["stability-gap", "task-heatmaps"]
    assert [section.title for section in report.layout.sections] == ["Side studies"]
    failures, _ = check_results(project, gathered(project))  # no cell has a recorded value
    checked = {line.partition(",")[0] for line in failures if "cifar100-10" in line}
    assert checked == set(report.cells["sheet"]) == set(report.tables)


def test_a_selection_does_not_change_whose_an_experiment_is(tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    claim = {"text": "It leads.", "source": "MITM, Table 1", "metric": "faa"}
    layout = {"claims": [claim | {"higher": ["mitm"], "lower": ["ewc"]}]}
    (tmp_path / "stages/report.yaml").write_text(json.dumps(layout))
    (tmp_path / "params.yaml").write_text("only: [mitm, joint]")
    project = Project.open("laptop")
    for name in project.wanted:
        dump(project, name, 0, 40)
    report = contents_of(project)
    assert not report.findings and set(report.cells["experiment"]) == {"joint"}


def test_a_misspelt_row_is_refused_in_a_table_that_is_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    layout = {"tables": {"mitm-1": {"title": "One", "rows": {"cifar100-10": {"ECW": "ewc"}}}}}
    (tmp_path / "stages/report.yaml").write_text(json.dumps(layout))
    project = Project.open("slim")
    dump(project, "mitm", 0, 40)
    with pytest.raises(UserError, match="ECW"):
        check_results(project, gathered(project))
