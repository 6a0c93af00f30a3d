"""The committed tables are those that the committed dumps give."""

from contextlib import chdir

import pytest
from support.dumps import declarations, declare, dump, images
from support.projects import ROOT, edit_yaml, keep_only

from cilrepro.config.project import Project
from cilrepro.evaluation.results import Results
from cilrepro.reporting.analysis import provenance
from cilrepro.reporting.render.recorded_tables import committed_tables, write_tables

RECORDED = ROOT / "reports/recorded"


@pytest.mark.parametrize("profile", sorted(f.name for f in RECORDED.iterdir() if f.is_dir()))
def test_the_committed_tables_are_those_of_the_committed_dumps(profile):
    with chdir(ROOT):
        expected = committed_tables(Project.open(profile))
    found = (RECORDED / profile / "README.md").read_text(encoding="utf-8")
    assert found == expected, f"`cilrepro record --profile {profile}` writes them again"


@pytest.mark.parametrize(
    ("name", "published", "tolerance"),
    [("class-mean-vit-b", 83.4, 0.5), ("ridge-vit-b", 87.0, 0.5), ("ranpac-vit-b", 89.0, 0.7)],
)
def test_the_committed_frozen_runs_give_the_published_accuracy(name, published, tolerance):
    results = Results.gather(RECORDED / "laptop", [name])
    (spec,) = results.specs(name)
    assert provenance.whole(spec.data) and not spec.departures
    assert spec.class_order[:3] == ["road", "palm_tree", "snake"]  # labels 68, 56 and 78
    assert results.of(name)["faa"].item() == pytest.approx(published, abs=tolerance)


def test_the_committed_dumps_are_small():
    assert 0 < sum(file.stat().st_size for file in RECORDED.rglob("*") if file.is_file()) < 15e6


def test_the_tables_follow_the_dumps_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    keep_only(tmp_path, ["mitm", "co2l", "co2l-framework"])
    claim = {"text": "It helps.", "source": "Us", "metric": "faa"}
    claim |= {"higher": ["co2l-framework"], "lower": ["co2l"]}
    edit_yaml(tmp_path / "stages/report.yaml", lambda it: it.update(claims=[claim]))
    project, sample = Project.open("laptop"), {"data": images("cifar10", train_images=500)}
    for name, final in (("co2l", 40), ("co2l-framework", 50)):
        dump(project, name, 0, final, into=project.recorded, fields=sample)
    text = write_tables(project).read_text(encoding="utf-8")
    assert "### Holds: 1" in text and "| It helps. § | Us | FAA on a sample of CIFAR-10" in text
    assert "65.00 §" in text

    monkeypatch.setattr("cilrepro.config.staleness.revision", lambda method: 99)
    (tmp_path / "params.yaml").write_text("seeds: [4]\nonly: [mitm]\n")
    declare(tmp_path, mine={"method": "lwf", "benchmark": "cifar100-10"})
    assert committed_tables(Project.open("laptop")) == text
    dump(project, "co2l", 0, 41, into=project.recorded, fields=sample)
    assert "65.00" in text and "65.50" in (changed := committed_tables(project))
    assert "65.00" not in changed and "+9.0 ± 2.8" in changed
