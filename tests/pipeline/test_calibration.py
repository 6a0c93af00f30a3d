"""Calibration over seeds and over CPU kernels, and which of the two judges a cell."""

import shutil
from math import sqrt
from statistics import mean, stdev

import pytest
import torch
from support.dumps import contents_of, declarations, dump
from support.projects import ROOT, edit_yaml, keep_only

from cilrepro.config.project import Project
from cilrepro.files import read_json, read_yaml
from cilrepro.pipeline import kernels
from cilrepro.reporting.analysis.tolerances import FILE, Tolerances

RULES = {
    "published": {"deviations": 3, "floor": 1.5},
    "smaller": {"deviations": 4, "floor": 2},
    "same_seeds": {"deviations": 5, "floor": 1},
    "assumed_deviation": 1,
}


def record(over_seeds, over_kernels=None, method="mitm"):
    entry = {"seeds": 5, "metrics": {"faa": over_seeds}}
    if over_kernels:
        metrics = {"faa": over_kernels}
        entry["kernels"] = {"method": method, "count": 4, "seeds": [0], "metrics": metrics}
    return entry


@pytest.fixture
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    return tmp_path


def test_a_deviation_over_kernels_is_pooled_with_the_methods_and_the_profiles():
    calm, wild = record([30, 3], [31, 0]), record([60, 3], [58, 2])
    records = {"calm": calm, "wild": wild, "same run": wild, "seeds only": record([9, 1])}
    records["other"] = record([50, 3], [50, 1], method="lwf")
    tolerances = Tolerances(**RULES, recorded={"quick": records})
    found = {name: tolerances.allowed("quick", name, "faa", "0") for name in records}
    assert found["calm"] == pytest.approx((31, 5 * sqrt((0 + 4 / 2 + 5 / 3) / 3)))
    assert found["wild"] == pytest.approx((58, 5 * sqrt((4 + 4 / 2 + 5 / 3) / 3)))
    assert found["other"] == pytest.approx((50, 5 * sqrt((1 + 1 + 5 / 3) / 3)))
    assert found["seeds only"] == (9, 4)


@pytest.mark.parametrize(
    ("seeds", "final", "expected"),
    [
        ([0], 33, [31, 2.5, True]),
        ([0], 34, [31, 2.5, False]),
        ([1], 41, [30, 12, True]),
        ([0, 1, 2], 43, [30, 12, False]),
    ],
)
def test_only_the_recorded_seeds_are_judged_by_the_kernels(small, seeds, final, expected):
    keep_only(small, ["mitm"])
    records = {"quick": {"mitm": record([30, 3], [31, 0.5])}}
    edit_yaml(small / FILE, lambda it: it.update(RULES, recorded=records))
    project = Project.open()
    for seed in seeds:
        dump(project, "mitm", seed, final)
    cell = contents_of(project).cells.query("experiment == 'mitm' and metric == 'faa'").iloc[0]
    assert cell[["reference", "tolerance", "passes"]].tolist() == expected


def test_a_claim_takes_its_noise_from_the_seeds(small):
    keep_only(small, ["mitm", "lwf-ss"])
    claim = {"text": "Leads.", "source": "", "metric": "faa", "higher": ["mitm"]}
    claims = [claim | {"lower": ["lwf-ss"]}]
    edit_yaml(small / "stages/report.yaml", lambda it: it.update(claims=claims))
    records = {"mitm": record([35, 3], [35, 0.1]), "lwf-ss": record([30, 4], [30, 0.1])}
    edit_yaml(small / FILE, lambda it: it.update(recorded={"quick": records}))
    project = Project.open()
    dump(project, "mitm", 0, 35)
    dump(project, "lwf-ss", 0, 30)
    (finding,) = contents_of(project).findings
    assert finding.verdict == "within noise" and finding.evidence.endswith("+5.0 ± 10.0")


def test_every_experiment_of_quick_has_both_records():
    records = Tolerances(**read_yaml(ROOT / FILE)).recorded["quick"]
    declared = read_yaml(ROOT / "stages/experiments.yaml")["experiments"]
    assert {name for name, each in records.items() if each.kernels} == set(declared)


@pytest.fixture
def brief(small):
    """A project that runs one experiment, for a few steps."""
    keep_only(small, ["mitm", "joint"])
    (small / "params.yaml").write_text("only: [joint]")
    settings = {"tasks": 2, "classes": 20, "epochs": 1, "eval_every": 0}
    edit_yaml(
        small / "stages/experiments.yaml",
        lambda it: it["benchmarks"]["cifar100-10"].update(settings=settings),
    )
    return small


@pytest.mark.tools
@pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="needs x86 kernels"
)
def test_calibrate_repeats_a_run_with_each_choice_of_kernels_once(brief, cli):
    command = ["calibrate", "--seeds", 2, "--jobs", 1]
    assert cli(*command, "--kernels", 4)[0] == 0
    runs = [
        read_json(file)["faa"]
        for file in brief.glob("data/runs/**/metrics.json")
        if read_json(file.with_name("run.json"))["seed"] == 0
    ]
    found = Tolerances.of(Project.open()).recorded["quick"]["joint"].kernels
    assert (len(runs), found.count, found.seeds) == (4, 4, [0])
    assert found.metrics["faa"] == pytest.approx((mean(runs), stdev(runs)), abs=0.006)

    stored = {file: file.stat().st_mtime_ns for file in brief.glob("data/runs/**/metrics.json")}
    assert "kernels of joint is dropped" in cli(*command)[1]
    assert Tolerances.of(Project.open()).recorded["quick"]["joint"].kernels is None
    assert cli("calibrate", "--kernels", 4)[0] == 0
    assert Tolerances.of(Project.open()).recorded["quick"]["joint"].kernels == found
    assert all(file.stat().st_mtime_ns == time for file, time in stored.items())


def test_kernels_that_change_no_weight_are_no_sample(brief, cli, monkeypatch):
    monkeypatch.setattr(kernels, "OTHER_KERNELS", [kernels.Kernels(name) for name in "ab"])
    assert cli("calibrate", "--seeds", 2, "--jobs", 1)[0] == 0
    shutil.copytree("data/runs", "finished")
    for name in "ab":
        shutil.copytree("finished", f"data/runs/kernels/{name}")
    status, output = cli("calibrate", "--kernels", 3)
    assert status == 2 and "Only 1 of 3 choices of kernels gave different weights" in output


def test_the_kernels_are_no_substitute_for_the_seeds(brief, cli):
    status, output = cli("calibrate", "--kernels", 3)
    assert status == 2 and "no spread over seeds for joint. Add --seeds N" in output
