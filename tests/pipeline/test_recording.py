"""`cilrepro launch --record`, which carries a profile's work from clone to clone."""

import errno
import os
import re
import shutil
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from support.projects import edit_yaml, keep_only, shell
from support.studies import pretend, set_params, study

from cilrepro.api import load_run
from cilrepro.config.project import Project
from cilrepro.pipeline.recording import Recorder


@pytest.fixture
def record(project, cli):
    """Launches with these parameters as if in a fresh clone, and returns the runs that it did."""
    keep_only(project, ["mitm", "mitm-lambda-1.0"])

    def call(**params):
        edit_yaml(
            project / "params.yaml",
            lambda p: p.update(epochs=1, eval_every=0, settings={"classes": 20}, **params),
        )
        shutil.rmtree(project / "data/runs", ignore_errors=True)
        status, output = cli("launch", "--record", "--jobs", "1")
        assert status == 0, output
        return re.findall(r"\] (.*) finished", output)

    return call


def dumps(project):
    files = sorted(project.glob("reports/recorded/quick/*/*/run.json"))
    return {f"{f.parent.parent.name}/{f.parent.name}": load_run(f.parent) for f in files}


def test_only_runs_without_a_current_dump_are_done(project, record):
    assert record(seeds=[0]) == ["mitm, seed 0"]
    assert record(seeds=[0, 1]) == ["mitm, seed 1"]
    assert len(dumps(project)) == 4 and not list(project.glob("reports/**/*.safetensors"))
    assert (project / "reports/recorded/quick/README.md").exists()

    assert record(seeds=[1], **{"lambda": 0.5}) == ["mitm, seed 1"]
    weights = {name: run.record["settings"]["lambda"] for name, run in dumps(project).items()}
    assert weights == {"mitm/seed-1": 0.5, "mitm-lambda-1.0/seed-0": 1, "mitm-lambda-1.0/seed-1": 1}


def test_the_most_telling_runs_come_first(project):
    keep_only(project, ["joint", "mitm-whole", "mitm-table4"])
    edit_yaml(
        project / "stages/experiments.yaml",
        lambda declared: declared["benchmarks"]["cifar100-10"].update(data="digits"),
    )
    opened = Project.open("laptop")
    order = [(job.name, job.spec.seed) for job in Recorder(opened).wanted()]
    first = [("mitm-table4", 0), ("mitm-whole", 0), ("joint", 0)]
    assert order == [*first, ("mitm-table4", 1), ("mitm-table4", 2)]


def pretend_two_seeds(**params):
    set_params(seeds=[0, 1], **params)
    pretend(lambda job: 40, ["mine"])
    return Recorder(Project.open())


def recorded_paces():
    files = sorted(Path().glob("reports/recorded/quick/mine/*/run.json"))
    return [load_run(file.parent).record["settings"]["pace"] for file in files]


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_an_interrupted_recording_leaves_all_old_dumps_or_all_new(fault, tmp_path, monkeypatch):
    monkeypatch.chdir(study(tmp_path))
    monkeypatch.setattr("cilrepro.pipeline.recording.write_tables", lambda project: None)
    pretend_two_seeds().update()
    recorder, seen = pretend_two_seeds(settings={"pace": 0.5}), set()
    shutil.copytree("reports/recorded", "before")
    for allowed in count():  # the fault strikes at each write and each rename in turn
        shutil.rmtree("reports/recorded")
        shutil.copytree("before", "reports/recorded")
        calls = count()

        def failing(real, *arguments, calls=calls, allowed=allowed):
            if next(calls) == allowed:
                raise fault
            return real(*arguments)

        with pytest.MonkeyPatch.context() as patch, suppress(type(fault)):
            patch.setattr(os, "replace", partial(failing, os.replace))
            patch.setattr(os, "rename", partial(failing, os.rename))
            recorder.update()
            break
        seen.add(tuple(recorded_paces()))
        assert [each.name for each in Path("reports/recorded/quick").iterdir()] == ["mine"]
    assert allowed > 8 and seen == {(0.1, 0.1)} and recorded_paces() == [0.5, 0.5]


def test_a_recording_that_was_killed_in_its_swap_is_undone(tmp_path, monkeypatch):
    monkeypatch.chdir(study(tmp_path))
    (recorder := pretend_two_seeds()).update()
    Path("reports/recorded/quick/mine").rename("reports/recorded/quick/.mine.old")
    assert "mine" not in [job.name for job in recorder.wanted()] and recorded_paces() == [0.1, 0.1]


def test_a_recorded_dump_names_its_commit_and_outlives_a_refactor(tmp_path, monkeypatch):
    monkeypatch.chdir(study(tmp_path))
    shell(tmp_path, "git", "commit", "--allow-empty", "--message", "Start")
    pretend_two_seeds().update()
    commit = load_run("reports/recorded/quick/mine/seed-0").record["commit"]
    assert len(commit) == 12 and shell(tmp_path, "git", "rev-parse", "HEAD").startswith(commit)
    set_params(only=["mine"])
    monkeypatch.setattr("cilrepro.config.resolve.code_hash", lambda method: "refactored")
    assert Recorder(Project.open()).wanted() == []
    monkeypatch.setattr("cilrepro.config.resolve.revision", lambda method: 2)
    assert len(Recorder(Project.open()).wanted()) == 2
