"""The shortcuts of evaluation give what the plain way gives."""

import json
from pathlib import Path

import pandas as pd
import pytest
import tiny
import torch
from conftest import edit_yaml

from cilrepro.data.augment import Unchanged
from cilrepro.data.images import Images
from cilrepro.evaluation.lowest import Lowest
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.scoring import Scorer
from cilrepro.methods.core import Setup
from cilrepro.models.attention import TwoPath
from cilrepro.models.backbones import BACKBONES
from cilrepro.models.norms import folded
from cilrepro.pipeline.plan import plan
from cilrepro.pipeline.project import Project
from cilrepro.runs.folder import RunFolder
from cilrepro.training.checkpoint import Checkpoint


@pytest.mark.parametrize("attention", ["none", "modified"])
@pytest.mark.parametrize("backbone", BACKBONES)
@torch.no_grad()
def test_folded_batch_norm_equals_eval_mode_and_follows_the_weights(backbone, attention):
    network = Setup([5], backbone, seed=0).network(adapt=lambda b: TwoPath(b, attention, True))
    random = torch.Generator().manual_seed(0)
    images = torch.randint(256, (4, 16, 16, 3), generator=random)
    for _ in range(2):
        for weight in network.parameters():
            weight += 0.02 * torch.randn(weight.shape, generator=random)
        network.train()(images)
        plain = network.eval()(images).logits
        with folded(network):
            fast = network(images).logits
        assert 0 < torch.dist(fast, plain) < 1e-4 * plain.norm()


def scan_drifting_scores(seed, drift):
    """Three unequal tasks, whose scores are whole numbers so that ties occur."""
    random, counts, scored = torch.Generator().manual_seed(seed), [70, 90, 3, 120, 60], []
    labels = torch.repeat_interleave(torch.tensor(counts))
    test = Images(torch.arange(len(labels)).view(-1, 1, 1, 1), labels, Unchanged())
    scorer, scores = Scorer(test, counts, [2, 2, 1]), torch.randn(len(labels), 5, generator=random)
    lowest, plain = Lowest(scorer), {}

    def predict(images):
        scored.append(len(images))
        return (3 * scores[images.flatten()]).round()

    for step, seen in enumerate([2] * 30 + [3] * 30, start=1):
        scores += drift * torch.randn(scores.shape, generator=random)
        for task, correct in enumerate(scorer.correct(predict, seen).tolist()[:-1]):
            if task not in plain or correct < plain[task][3]:
                plain[task] = [step, seen, task + 1, correct, scorer.totals[task]]
        scored[-1] *= -1
        lowest.scan(predict, seen, step)
    assert lowest.rows().tolist() == list(plain.values())
    return sum(n for n in scored if n > 0) / -sum(n for n in scored if n < 0)


@pytest.mark.parametrize("seed", range(5))
def test_the_scan_finds_the_plain_minima_from_fewer_images(seed):
    assert scan_drifting_scores(seed, drift=3) < 1
    assert scan_drifting_scores(seed, drift=0.02) < 0.4


@pytest.mark.parametrize("method", ["mitm", "finetune", "podnet"])
def test_a_scanned_run_has_the_minima_of_the_whole_curve_also_when_resumed(method, tmp_path):
    whole, file = tiny.finish(method, eval_every=1), tmp_path / "checkpoint"
    scan = {"eval_every": 0, "min_acc_scan": True}
    broken = tiny.runner(method, checkpoint=tiny.ConstantCheckpoint(file), **scan)
    next(_ for _ in broken.run() if (broken.at.task, broken.at.task_step) == (2, 3))
    run = tiny.runner(method, checkpoint=Checkpoint(file), **scan)
    list(run.run())
    later = [[row for row in whole.curve if row[2] == task < row[1]] for task in (1, 2)]
    assert run.lowest.rows().tolist() == [min(rows, key=lambda row: row[3]) for rows in later]
    assert tiny.changed(tiny.snapshot(run.method), whole.state) == []


def test_a_scan_s_min_acc_reaches_the_dump_and_its_curve_holds_whole_counts(cli):
    run = ["run", "mitm", "--data", "digits", "--tasks", "3", "--set", "classes=30", "--set"]
    cli(*run, "eval_every=1", "--out", "whole")
    cli(*run, "eval_every=0", "--out", "ends")
    _, output = cli(*run, "eval_every=0", "--set", "min_acc_scan=true", "--out", "scan")
    whole, ends, scan = (
        json.loads(Path(name, "metrics.json").read_text()) for name in ("whole", "ends", "scan")
    )
    assert scan == whole and scan["min_acc"] < ends["min_acc"] and "upper bound" not in output
    assert pd.read_parquet("scan/curve.parquet").equals(pd.read_parquet("ends/curve.parquet"))
    RunFolder(Path("scan")).copy_dump(Path("dumps/mitm/seed-0"))
    assert Results.gather(Path("dumps"), ["mitm"]).runs["min_acc"].item() == whole["min_acc"]


def test_the_parameter_scans_only_where_a_table_reports_min_acc(project):
    edit_yaml(project / "params.yaml", lambda params: params.update(min_acc_scan=True))
    plans = plan(Project.open())
    assert [plans[name][0].settings["min_acc_scan"] for name in ("mitm", "fetril")] == [True, False]
