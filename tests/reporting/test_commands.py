"""A command that is copied from the page makes the run with the same key."""

import html
import re
import shlex
from contextlib import chdir

import pytest
from support.dumps import contents_of, declarations, declare, dump
from support.projects import ROOT, keep_only, paint

from cilrepro.cli.options import parse_settings
from cilrepro.config.layers import resolve_settings
from cilrepro.config.project import Project
from cilrepro.evaluation.results import Results
from cilrepro.files import read_json
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.reporting.analysis.commands import run_command
from cilrepro.reporting.render.page import render_page

pytestmark = pytest.mark.tools

TEN = {str(number): (20 * number, 0, 0) for number in range(10)}
SMALL = {"classes": 4, "tasks": 2, "epochs": 1, "backbone": "convnet", "eval_every": 0}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    keep_only(tmp_path, ["mitm"])
    return tmp_path


def reported(profile):
    """Plans the experiment `mine`, and gives it a dump. Returns its key."""
    project = Project.open(profile)
    (job,) = planned_jobs(project, ["mine"])
    dump(project, "mine", job.spec.seed, 50, fields=dict(job.spec))
    return job.spec.key


def copied(profile):
    """The words of the command that the first cell of `mine` leads to, and that cell's text."""
    page = render_page(contents_of(Project.open(profile)), [])
    cell = re.search('<td><a href="#run-mine".*?>(.*?)</a>', page)[1]
    command = re.search('id="run-mine".*?<pre>(.*?)</pre>', page, re.S)[1]
    program, *words = shlex.split(html.unescape(command))
    assert program == "cilrepro"
    return words, cell


def sample(folder, seed=0):
    paint(folder / "train", 3, TEN, seed)
    paint(folder / "test", 1, TEN, seed + 1)


def test_a_run_with_settings_of_every_kind(folder, cli):
    order = Project.open().catalogue.prepare("digits").classes[7:3:-1]
    settings = {"classes": 4, "class_order": order, "task_sizes": [2, 2], "lr": 1e-5, "epochs": 1}
    settings["threads"] = None  # the profile says 1
    mine = {"method": "finetune", "benchmark": "few", "seeds": [5]}
    declare(folder, {"few": {"data": "cifar10", "settings": settings}}, mine=mine)
    key = reported("quick")
    assert cli(*copied("quick")[0])[0] == 0
    assert read_json(folder / "runs/mine-seed-5/run.json")["key"] == key


@pytest.mark.parametrize(
    ("data", "mine"),
    [
        ("cifar10", {"method": "finetune"}),
        ("digits", {"method": "dmc", "settings": {"auxiliary": "cifar10"}}),
    ],
)
def test_a_run_on_a_sample_with_and_without_its_source_in_the_project(folder, cli, data, mine):
    sample(folder / "some images")
    (folder / "params.yaml").write_text("sources: {cifar10: some images}")
    declare(folder, {"few": {"data": data, "settings": SMALL}}, mine=mine | {"benchmark": "few"})
    key, (words, cell) = reported("laptop"), copied("laptop")
    assert cell.endswith("§") and cli(*words)[0] == 0
    assert read_json(folder / "runs/mine-seed-0/run.json")["key"] == key

    (folder / "params.yaml").write_text("sources: {cifar10: absent}")
    status, output = cli(*words)
    assert status == 2 and "a sample of CIFAR-10 (30 training and 10 test images" in output
    *words, source = copied("laptop")[0]
    assert source == "cifar10=PATH/TO/cifar10-sample"
    status, output = cli(*words, source)
    assert status == 2 and "does not exist" in output
    sample(folder / "others", seed=7)
    status, output = cli(*words, "cifar10=others")
    assert status == 2 and "These are other images" in output
    status, output = cli(*words, "cifar10=some images")
    assert status == 0 and f"Run {key} is in" in output


def test_a_key_that_no_dump_has_is_refused(folder, cli):
    status, output = cli("remake", "0123", "--out", "runs/again")
    assert status == 2 and "has the key 0123" in output and not (folder / "runs").exists()


def test_the_command_of_each_recorded_run_gives_its_settings():
    with chdir(ROOT):
        project = Project.open("laptop")
        results = Results.gather(project.recorded, project.experiments)
    for name in results.runs["experiment"].unique():
        spec = results.specs(name)[0]
        words = shlex.split(run_command(project, name, spec))
        chosen = parse_settings([words[at + 1] for at, w in enumerate(words) if w == "--set"])
        data = spec.data
        settings = resolve_settings(spec.method, project.profile, chosen, data.size, data.source)
        assert {key: settings[key] for key in spec.settings} == spec.settings, name
