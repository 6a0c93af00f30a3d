"""`cilrepro init`: an empty project, and a project inside a git repository."""

import re
import shutil
from pathlib import Path

from support.dumps import dump
from support.projects import ROOT, shell

from cilrepro.config.project import Project
from cilrepro.pipeline.plan import planned_jobs


def test_an_empty_project_reports_and_checks_its_example_alone(cli, monkeypatch):
    assert cli("init", "study", "--empty")[0] == 0
    monkeypatch.chdir("study")
    project = Project.open()
    assert Path(".git").is_dir() and list(project.benchmarks) == ["example"]
    jobs = planned_jobs(project)
    assert [job.spec.task_sizes for job in jobs] == [[5, 5, 5, 5]] * 4
    for job in jobs:
        dump(project, job.name, job.spec.seed, 40)
    (reported, table), (checked, verdict) = cli("report"), cli("check")
    assert reported == 0 and "40.00 ± 0.0" in table
    assert checked == 1 and "cilrepro calibrate --profile quick" in verdict
    assert not re.search("paper|published|mitm|murata", table + verdict, re.I)


def test_a_repository_gets_no_nested_one_and_keeps_its_ignored_files(cli):
    shell(Path(), "git", "init")
    Path(".gitignore").write_text("*.csv\nscratch")
    status, output = cli("init", "deep/study", "--empty")
    assert status == 0 and not Path("deep/study/.git").exists()
    assert "git add --force data/published.csv\n" in output

    assert "ignores scratch" in cli("init", "scratch")[1] and Path("scratch/.git").is_dir()

    assert "Added the project's lines to .gitignore" in cli("init", ".", "--empty")[1]
    lines = Path(".gitignore").read_text().splitlines()
    assert lines[:2] == ["*.csv", "scratch"] and "/data/*/" in lines


def test_a_project_of_the_last_release_stops_with_the_step_that_upgrades_it(cli, tmp_path):
    shutil.unpack_archive(ROOT / "tests/formats/project-0.2.zip", tmp_path)
    before = Path("dvc.yaml").read_bytes()
    assert "cilrepro init --upgrade ." in shell(
        tmp_path, "sh", "stages/run.sh", "prepare", status=2
    )
    assert cli("init", "--upgrade", ".")[0] == 0 and Path("dvc.yaml.old").read_bytes() == before
    assert Path("dvc.yaml").read_bytes() == (ROOT / "dvc.yaml").read_bytes()
    shell(tmp_path, "sh", "stages/run.sh", "prepare")
    only = ["mitm", "mitm-norm-old", "lwf-ss-exact", "mitm-larger"]
    readings = [job.spec.settings["trailing_norm"] for job in planned_jobs(Project.open(), only)]
    assert readings == ["task", "old", "old", "task"]
    assert Project.open().stage_of("mitm-norm-old") == "mitm"
    assert "up to date" in cli("init", "--upgrade", ".")[1]
