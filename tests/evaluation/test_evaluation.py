"""The shortcuts of evaluation give what the plain way gives."""

import json
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
import torch
from support import tiny
from support.jobs import plan
from support.projects import edit_yaml

from cilrepro.config.project import Project
from cilrepro.core import Setup
from cilrepro.data.images import Images
from cilrepro.data.transforms.geometry import Identity
from cilrepro.evaluation import metrics
from cilrepro.evaluation.evaluator import Evaluator
from cilrepro.evaluation.min_acc_scan import GAP_STEPS, MinAccScan
from cilrepro.evaluation.results import Results
from cilrepro.models.attention import TwoPath
from cilrepro.models.backbones import BACKBONES
from cilrepro.models.norms import fold_batch_norm
from cilrepro.store.folder import RunFolder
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
        with fold_batch_norm(network):
            fast = network(images).logits
        assert 0 < torch.dist(fast, plain) < 1e-4 * plain.norm()


def scan_drifting_scores(seed, drift, steps=30):
    """Three unequal tasks, whose scores are whole numbers so that ties occur."""
    random, counts = torch.Generator().manual_seed(seed), [700, 900, 3, 1200, 600]
    labels = torch.repeat_interleave(torch.tensor(counts))
    test = Images(torch.arange(len(labels)).view(-1, 1, 1, 1), labels, Identity())
    evaluator, scores = (
        Evaluator(test, counts, [2, 2, 1]),
        torch.randn(len(labels), 5, generator=random),
    )
    evaluator._batch = 250  # as for CIFAR on a CPU
    lowest, plain, early, batches, whole = MinAccScan(evaluator), {}, [], [], 0

    def predict(images):
        return (3 * scores[images.flatten()]).round()

    def counted(images):
        batches.append(len(images))
        return predict(images)

    with patch.object(evaluator, "judge", wraps=evaluator.judge) as waits:
        for step, seen in enumerate([2] * steps + [3] * steps, start=1):
            scores += drift * torch.randn(scores.shape, generator=random)
            for task, correct in enumerate(evaluator.correct(predict, seen).tolist()[:-1]):
                row = [step, seen, task + 1, correct, evaluator.totals[task]]
                if task not in plain or correct < plain[task][3]:
                    plain[task] = row
            early += [row] if (after_boundary := (step - 1) % steps < 2) else []
            whole += sum(evaluator.totals[:seen])
            lowest.scan(counted, seen, step, after_boundary)
    assert lowest.rows().tolist() == list(plain.values())
    assert lowest.boundaries.tolist() == early
    assert len(set(batches)) <= 8
    return sum(batches) / whole, waits.call_count / (2 * steps)


@pytest.mark.parametrize("seed", range(5))
def test_the_scan_finds_the_plain_minima_from_fewer_images(seed):
    assert scan_drifting_scores(seed, drift=3)[0] < 0.8
    assert scan_drifting_scores(seed, drift=0.02)[0] < 0.6


@pytest.mark.parametrize("drift", [0.02, 0.3, 3])
def test_the_scan_waits_for_the_device_about_once_a_step(drift):
    assert scan_drifting_scores(0, drift, steps=200)[1] < 1.15


def test_the_scan_covers_all_steps_in_which_a_gap_is_looked_for():
    assert GAP_STEPS >= metrics.GAP_STEPS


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
    previous = {row[0]: row for row in reversed(whole.curve) if row[2] == row[1] - 1}
    early = run.lowest.boundaries.tolist()
    assert len(early) >= 24 and early == [previous[row[0]] for row in early]


def test_a_scan_s_min_acc_reaches_the_dump_and_its_curve_holds_whole_counts(cli):
    run = ["run", "mitm", "--data", "digits", "--tasks", "3", "--set", "classes=15", "--set"]
    cli(*run, "eval_every=1", "--out", "whole")
    cli(*run, "eval_every=0", "--out", "ends")
    _, output = cli(*run, "eval_every=0", "--set", "min_acc_scan=true", "--out", "scan")
    whole, ends, scan = (
        json.loads(Path(name, "metrics.json").read_text()) for name in ("whole", "ends", "scan")
    )
    assert scan == whole and scan["min_acc"] < ends["min_acc"] and "upper bound" not in output
    assert pd.read_parquet("scan/curve.parquet").equals(pd.read_parquet("ends/curve.parquet"))
    for name in ("whole", "scan"):
        RunFolder(Path(name)).copy_dump(Path("dumps", name, "seed-0"))
    every_step, scanned = Results.gather(Path("dumps"), ["whole", "scan"]).runs.itertuples()
    assert scanned.min_acc == whole["min_acc"] and scanned.gap_exact
    assert scanned.stability_gap == every_step.stability_gap > 0


def test_the_parameter_scans_only_where_a_table_reports_min_acc(project):
    edit_yaml(project / "params.yaml", lambda params: params.update(min_acc_scan=True))
    plans = plan(Project.open())
    assert [plans[name][0].settings["min_acc_scan"] for name in ("mitm", "fetril")] == [True, False]
