"""`cilrepro headline`. Where it trains, the paper profile is shrunk, and CIFAR-100 is noise."""

import json
import re
import shutil
import socket
import sys
from dataclasses import replace

import pytest
import torch
from support import fake_gpu
from support.projects import ROOT, edit_yaml, keep_only, paint, shell

from cilrepro.api import load_run
from cilrepro.config import profiles
from cilrepro.config.project import Project
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.named import NAMED
from cilrepro.launch import cost
from cilrepro.launch.local import launch
from cilrepro.pipeline import headline
from cilrepro.pipeline.recording import record_thinned, recorded_equivalent
from cilrepro.training.runner import Runner

NAMES = ["mitm", "mitm-norm-old", "lwf-ss", "joint"]
ON_CPU = ["headline", "--device=cpu", "--data=images"]


@pytest.fixture(autouse=True)
def offline(project, monkeypatch):
    def refuse(*_, **__):
        pytest.fail("it reached for the network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    keep_only(project, NAMES)
    (project / "params.yaml").write_text(
        "profile: quick\nonly: [joint]\nseeds: [7]\nlambda: 0.3\nepochs: 3\nlr: 0.5\n"
        "backbone: resnet18-slim\neval_every: 1\nmin_acc_scan: true\nsources: {cifar100: absent}\n"
    )


@pytest.fixture
def small(project, monkeypatch):
    """Twenty classes of four images, and one epoch of the smallest network."""
    colours = {f"c{n:02}": (11 * n, 220 - 11 * n, 90 * (n % 3)) for n in range(20)}
    paint(project / "images/train", 4, colours)
    paint(project / "images/test", 2, colours, seed=1)
    size = Project.open().catalogue.prepare("images").size
    shrunk = replace(NAMED["cifar100"], classes=20, train_images=80, test_images=40, size=size)
    monkeypatch.setattr("cilrepro.launch.local.cores", lambda: 1)  # runs stay in this process
    monkeypatch.setitem(NAMED, "cifar100", shrunk)
    paper = profiles._declared()["paper"]
    settings = {"backbone": "convnet", "epochs": 1, "precision": "fp32", "threads": 1}
    monkeypatch.setitem(paper, "settings", paper["settings"] | settings)


def table(output):
    return re.search(r"^ +FAA .*^In percent", output, re.M | re.S)[0]


def test_the_runs_have_the_paper_s_settings_whatever_the_parameters():
    jobs = headline.headline_jobs(Project.open("paper"), NAMED["cifar100"].outline("cifar100"))
    assert [(job.name, job.spec.seed, job.spec.departures) for job in jobs] == [
        ("mitm", 0, []),
        ("mitm-norm-old", 0, ["trailing_norm"]),
        ("lwf-ss", 0, []),
        ("joint", 0, []),
    ]
    for job in jobs:
        settings = job.spec.settings
        assert (settings["backbone"], settings["epochs"], settings["lr"]) == ("resnet18", 100, 0.01)
        assert (settings["eval_every"], settings["min_acc_scan"]) == (785, False)


def test_our_project_has_the_lead_under_both_readings_and_our_own_method(project):
    shutil.copy(ROOT / "stages/experiments.yaml", project / "stages")
    jobs = headline.headline_jobs(Project.open("paper"), NAMED["cifar100"].outline("cifar100"))
    assert [(job.spec.method, job.spec.settings.get("trailing_norm")) for job in jobs] == [
        *((method, reading) for method in ("mitm", "lwf-ss") for reading in ("task", "old")),
        ("joint", None),
        ("mitm-plus", "task"),
    ]


def test_without_a_gpu_it_prints_the_cost_and_reads_no_images(project, cli, monkeypatch):
    edit_yaml(project / "params.yaml", lambda params: params["sources"].update(cifar100="download"))
    monkeypatch.setattr(Catalogue, "prepare", lambda *_: pytest.fail("it prepared images"))
    monkeypatch.setattr(cost, "_seconds", lambda *_: 0.1)
    status, output = cli("headline")
    # Ten tasks of 157 steps an epoch, thrice, less MITM's shared first task; and joint training.
    assert status == 0 and f"{100 * (29 * 157 + 1563):,} steps" in output
    assert re.search(r"4 missing runs .* hours", output) and "nothing was trained" in output
    assert [path.name for path in (project / "data").iterdir()] == ["published.csv"]
    assert not (project / "reports/recorded").exists()


def test_it_records_each_run_as_it_ends_resumes_and_shows_the_published(
    project, small, cli, monkeypatch
):
    recorded, run = project / "reports/recorded/paper", Runner.run

    def interrupted(runner):
        for progress in run(runner):
            if (recorded / "mitm-norm-old").exists() and progress.task == 4:
                raise KeyboardInterrupt
            yield progress

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "run", interrupted)
        assert cli(*ON_CPU)[0] == 130
    assert sorted(path.name for path in recorded.iterdir() if path.is_dir()) == NAMES[:2]
    assert {"README.md", "task-heatmaps.png"} < {path.name for path in recorded.iterdir()}

    status, output = cli(*ON_CPU)
    assert status == 0 and re.findall(r"\] (.*), seed 0 finished", output) == NAMES[2:]
    assert "lwf-ss, seed 0: step 4/10" in output and "lwf-ss, seed 0: step 1/" not in output
    for name, published in zip(NAMES, ["49.57", "49.57", "39.50", "71.78"], strict=True):
        ours = load_run(recorded / name / "seed-0").metrics["faa"]
        assert re.search(rf"^{name} +{ours:.2f} \({published}\)", output, re.M)
    assert re.search(r"^mitm .* ≤ [\d.]+ \(44.00\)", output, re.M)

    shutil.rmtree(project / "data/runs")  # a fresh clone has the dumps alone
    status, again = cli(*ON_CPU)
    assert status == 0 and "step 1/" not in again
    assert table(again) == table(output)


def test_on_a_gpu_all_four_share_the_first_one(small, cli, monkeypatch):
    fake_gpu.install(monkeypatch, [90, 90])
    asked = []
    monkeypatch.setattr(headline, "launch", lambda *given: asked.append(given))
    cli("headline", "--data=images", "--capture", "--compile")
    [(jobs, _, options, _)] = asked
    [worker], width = options.workers(jobs)
    assert (str(worker.device), worker.capture, worker.compile, width) == ("cuda:0", True, True, 4)


def test_no_exact_dump_and_no_other_seed_is_lost(project, small):
    opened = Project.open("paper")
    job = headline.headline_jobs(opened, headline._prepare(opened, project / "images"))[2]
    launch([job], opened.catalogue.images)

    def after_recording(seed, exact, **settings):
        """Beside one dump like the job's: whether it stands for the job, and which dumps remain."""
        shutil.rmtree(opened.recorded, ignore_errors=True)
        dump = opened.recorded / job.name / f"seed-{seed}"
        job.folder.copy_dump(dump)
        record = job.folder.record() | {"seed": seed, "min_acc_exact": exact, "device": "old"}
        record["settings"] |= settings
        (dump / "run.json").write_text(json.dumps(record))
        stands = recorded_equivalent(job, opened.recorded) is not None
        record_thinned(job, opened.recorded)
        runs = map(load_run, sorted(dump.parent.iterdir()))
        return stands, ["old" if run.record["device"] == "old" else "new" for run in runs]

    assert after_recording(0, True, eval_every=1) == (True, ["old"])
    assert after_recording(0, True, eval_every=1, lr=0.5) == (False, ["old"])
    assert after_recording(0, False, lr=0.5) == (False, ["new"])
    assert after_recording(1, True, eval_every=1) == (False, ["new", "old"])
    assert after_recording(1, False, lr=0.5) == (False, ["old"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--data=nowhere"], "--data names nowhere"),
        (["--device=cpu"], "Give --data PATH"),
        (["--device=cpu", "--data=photos"], "needs all of CIFAR-100"),
        (["--device=cuda"], "no device 'cuda'"),
    ],
)
def test_mistakes_are_named(photos, cli, words, message):
    status, output = cli("headline", *words)
    assert status == 2 and message in output


@pytest.mark.tools
def test_it_runs_as_a_module_where_dvc_is_not_installed(project):
    (project / "src/dvc.py").write_text("raise ImportError('no dvc')")
    words = [sys.executable, "-m", "cilrepro", "headline", "--device=cpu"]
    assert "Give --data PATH" in shell(project, *words, status=2)
