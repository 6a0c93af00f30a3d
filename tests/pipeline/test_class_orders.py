"""A benchmark that is repeated over class orders as well as seeds."""

import shutil
from pathlib import Path

import pytest
from support.dumps import contents_of, gathered
from support.projects import edit_yaml
from support.studies import pretend, set_params, study

from cilrepro.config.project import Project
from cilrepro.errors import UserError
from cilrepro.pipeline import recording
from cilrepro.pipeline.calibration import record_seeds
from cilrepro.pipeline.evaluate import evaluate
from cilrepro.pipeline.plan import planned_jobs, write_plans
from cilrepro.pipeline.train import train_stage
from cilrepro.reporting.analysis.tolerances import Tolerances

LEAD = {(0, 1): 1, (0, 2): 5, (1, 1): 3, (1, 2): 7}  # of `mine`, by seed and order
RUNS = ["seed-0-order-1", "seed-0-order-2", "seed-1-order-1", "seed-1-order-2"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study(tmp_path, seeds=[0, 1], class_orders=[2, 1])
    set_params(only=["base", "mine"])


def edit_benchmark(change):
    edit_yaml(Path("stages/experiments.yaml"), lambda found: change(found["benchmarks"]["example"]))


def test_each_seed_and_order_has_its_run_and_differences_are_paired_on_both():
    jobs = pretend(
        lambda job: 10 * job.order + (job.name == "mine") * LEAD[job.spec.seed, job.order]
    )
    assert len({job.label for job in jobs}) == len({job.spec.key for job in jobs}) == 8
    write_plans(project := Project.open())
    train_stage("quick", "others")
    evaluate(project)
    results = gathered(project)
    rows = results.of("mine")[["run", "seed", "class_order", "faa"]].to_numpy().tolist()
    finals = (11, 25, 13, 27)
    assert rows == [[run, *at, faa] for run, at, faa in zip(RUNS, LEAD, finals, strict=True)]
    assert not results.accuracy.duplicated(["experiment", "run", "after_task", "task"]).any()

    (comparison,) = contents_of(project).comparisons
    found = comparison.differences.set_index("metric").loc["faa"]
    half = 12.706 * (1**2 + 2**2) ** 0.5  # the seeds' means are 4 ± 1, and the orders' 4 ± 2
    assert [found["mean"], found.low, found.high] == pytest.approx([-4, -4 - half, half - 4], 1e-4)
    table = comparison.table({}).markdown()
    assert "2 seeds × 2 orders" in table and "in quadrature" in table and "no interval" not in table
    assert [name.count("class order") for name in comparison.class_orders()] == [2, 2]


def test_a_class_order_beside_class_orders_is_refused():
    set_params(settings={"class_order": 3})
    with pytest.raises(UserError, match="has class_orders, so class_order cannot be set"):
        planned_jobs(Project.open())


def test_recording_keeps_every_declared_order_and_no_run_twice(monkeypatch):
    def recorded():
        recording.Recorder(Project.open()).update()
        return sorted(path.name for path in Path("reports/recorded/quick/base").iterdir())

    monkeypatch.setattr(recording, "write_tables", lambda project: None)
    set_params(only=["base"])
    pretend(lambda job: 50)
    assert recorded() == RUNS
    shutil.rmtree("data/runs")
    edit_benchmark(
        lambda found: (found.pop("class_orders"), found["settings"].update(class_order=2))
    )
    assert recorded() == ["seed-0", "seed-1"]
    edit_benchmark(
        lambda found: (found.update(class_orders=[2]), found["settings"].pop("class_order"))
    )
    assert recorded() == RUNS[1::2]


def test_calibration_counts_every_order_and_gives_the_check_its_reference(cli):
    set_params(only=["base"])
    for job in pretend(lambda job: 10 * job.order):
        job.copy_dump(Path("data/quick/train"))
    record_seeds(project := Project.open(), 2, None, 1)
    assert Tolerances.of(project).over_seeds("quick", "base", "faa") == (15, 5.77)
    status, output = cli("check")
    assert status == 0 and "as recorded: 5" in output, output
