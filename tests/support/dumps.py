"""Small projects, and dumps with known counts, for the report's tests."""

import json
import shutil
from functools import cache

import numpy as np
import pandas as pd

from cilrepro.config.code_hash import code_hash, revision
from cilrepro.config.project import Project
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.evaluation.results import Results
from cilrepro.files import read_yaml, user_cache
from cilrepro.method_files import built_in
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.render.report_data import ReportData
from cilrepro.store.counts import Counts
from cilrepro.store.folder import RunFolder
from cilrepro.store.spec import RunSpec
from support.projects import ROOT, edit_yaml, keep_only

TITLE = r"=<b>R&D_5%</b> | $\x λ é 猫"
MATHS = r"MITM, \(\lambda_1 = 0.5\)"
BENCHMARK = "../Blüten <i>"
CLASSES = ["<u>rose</u>", "café", "猫", "d"]
present_hash = cache(code_hash)


@cache
def _fingerprint(name):
    return Catalogue(user_cache(), {}).prepare(name).fingerprint


def images(name, **changes):
    size = NAMED.get(name, NAMED["digits"])
    facts = {"train_images": size.train_images, "test_images": size.test_images}
    facts |= {"name": name.split("/")[-1], "fingerprint": name[-4:], "classes": CLASSES}
    if name in NAMED and NAMED[name].embedded:  # these are at hand, so the check compares them
        facts["fingerprint"] = _fingerprint(name)
    return DatasetInfo(**facts | changes, shift=4, mirror=True)


def dump(
    project,
    name,
    seed,
    final,
    exact=True,
    into=None,
    fields=None,
    thinned=True,
    fits=None,
    **departures,
):
    """Two tasks: the first ends at 90, dips to 20 and recovers to `final`, as does the second."""
    experiment = project.experiments[name]
    recipe = {"backbone": "resnet18", "epochs": 100, "lr": 0.01, "eval_every": 1}
    recipe |= {"eval_every": 9} if thinned and not exact else {}
    recipe |= {"trailing_norm": "task"} if experiment.method in ("mitm", "lwf-ss") else {}
    recipe |= project.benchmarks[experiment.benchmark].settings
    spec = RunSpec(
        **{
            "method": experiment.method,
            "seed": seed,
            "settings": recipe | experiment.settings | departures,
            "departures": list(departures),
            "changes": list(departures),
            "task_sizes": [3, 1],
            "class_order": CLASSES,
            "data": images(experiment.data),
            "revision": revision(experiment.method) if experiment.method in built_in() else 1,
            "code": present_hash(experiment.method) if experiment.method in built_in() else "",
        }
        | (fields or {})
    )
    folder = RunFolder((into or project.output("train")) / name / f"seed-{seed}")
    folder.path.mkdir(parents=True, exist_ok=True)
    fit = {"name": "main", "epochs": spec.settings["epochs"], "lr": spec.settings["lr"]}
    folder.describe(spec, fits=fits or [[fit]] * 2, device="none", min_acc_exact=exact)
    last = 11 if exact else 18
    ends = [(9, 1, 1, 90, 100), (last, 2, 1, final, 100), (last, 2, 2, final, 100)]
    curve = sorted([*ends, (10, 2, 1, 20, 100)])
    Counts.from_rows(np.array(ends), np.array(curve)).write(folder.path)
    (folder.path / "metrics.json").write_text("{}")


def gathered(project):
    return Results.gather(project.output("train"), project.experiments)


def contents_of(project):
    return ReportData.of(project, gathered(project))


@cache
def _tolerances():
    rules = read_yaml(ROOT / "reports/tolerances.yaml")
    return json.dumps(rules | {"recorded": {"quick": {"mitm": rules["recorded"]["quick"]["mitm"]}}})


def declarations(folder):
    """The files that a report reads, with the record of `mitm` alone."""
    shutil.copytree(ROOT / "stages", folder / "stages")
    for name in ("data", "reports"):
        (folder / name).mkdir()
    shutil.copy(ROOT / "data/published.csv", folder / "data")
    (folder / "reports/tolerances.yaml").write_text(_tolerances())
    (folder / "params.yaml").write_text("sources: {cifar100: absent, cifar10: absent}\n")
    return folder


def cut_down(folder, experiments):
    """Drops the other experiments, and their published values. `folder` is the working one."""
    keep_only(folder, experiments)
    project = Project.open()
    cells = Layout.of(project).cells(project).query("printed")
    published = pd.read_csv("data/published.csv")
    published[cells["experiment"] != ""].to_csv("data/published.csv", index=False)


def declare(folder, benchmarks=(), **experiments):
    def add(document):
        document["benchmarks"].update(benchmarks)
        document["experiments"].update(experiments)

    edit_yaml(folder / "stages/experiments.yaml", add)


def varied_project(folder):
    """A `paper` project, in the working `folder`, with a run of every kind that is marked."""
    declare(
        declarations(folder),
        {BENCHMARK: {"data": "/home/ann/my flowers", "image_size": 48}},
        odd={"title": TITLE, "method": "finetune", "benchmark": BENCHMARK},
        plain={"title": MATHS, "method": "mitm", "benchmark": BENCHMARK},
    )
    project = Project.open("paper")
    for seed, final in enumerate((49, 50, 51)):
        dump(project, "mitm-table4", seed, final)
        dump(project, "odd", seed, final + 2 * seed)
        dump(project, "plain", seed, 40)
    dump(project, "lwf-ss-table4", 0, 30, exact=False, fields={"code": "older"})
    dump(project, "mitm", 0, 50)
    dump(project, "mitm-norm-old", 0, 45)
    dump(project, "mitm-exact", 0, 50)
    dump(project, "lwf-ss-exact", 0, 30, exact=False)
    dump(project, "mitm-lambda-0.5", 0, 50, epochs=3)
    sample = images("tinyimagenet", train_images=2000)
    dump(project, "dmc", 0, 10, fields={"auxiliary": sample})
    for name, final in (("mitm-tinyimagenet", 60), ("efc-tinyimagenet", 40)):
        dump(project, name, 0, final, fields={"data": sample})
    for name, final in (("bsce-50+5", 40), ("bsce-framework-50+5", 60), ("bsce-long", 40)):
        dump(project, name, 0, final)
    return project
