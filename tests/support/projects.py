"""Small projects and photo folders, and a way to run programs in them."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]


def edit_yaml(path, change):
    yaml = YAML()
    document = yaml.load(path)
    change(document)
    yaml.dump(document, path)


def copy_project(target):
    """The project's own files, with the default parameters and no data to download."""
    for name in ("src", "stages"):
        ignore = shutil.ignore_patterns("__pycache__", "*.egg-info")
        shutil.copytree(ROOT / name, target / name, ignore=ignore)
    files = ["dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"]
    for name in (*files, "data/published.csv", "reports/tolerances.yaml"):
        (target / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    (target / "params.yaml").write_text(
        "profile: quick\nseeds: null\nonly: null\nlambda: 1.0\nepochs: null\nlr: null\n"
        "backbone: null\neval_every: null\nmin_acc_scan: false\n"
        "sources: {cifar100: absent, cifar10: absent, tinyimagenet: absent}\n"
    )
    return target


def keep_only(project, experiments):
    """Cuts a project down to a few experiments, and its report to the tables that show them."""

    def in_experiments(document):
        document["experiments"] = {name: document["experiments"][name] for name in experiments}
        document["only_in"] = {}
        methods = dict.fromkeys(entry["method"] for entry in document["experiments"].values())
        document["train_stages"] = [*methods, "others"]

    def in_report(document):
        tables = {}
        for name, table in document["tables"].items():
            for benchmark, rows in table["rows"].items():
                table["rows"][benchmark] = {r: e for r, e in rows.items() if e in experiments}
            table.pop("lead", None)
            if any(table["rows"].values()) or name == document["main_table"]:
                tables[name] = table
        papers = document["papers"].items()
        document["papers"] = {name: p for name, p in papers if p["result"][0] in experiments}
        document |= {"tables": tables, "sections": [], "claims": []}
        document |= {"figures": {"task-heatmaps": ["mitm"]}, "headline": {"mitm": ["faa"]}}

    for name, change in (("experiments", in_experiments), ("report", in_report)):
        file = project / f"stages/{name}.yaml"
        change(document := json.loads(_as_json(file.read_text(encoding="utf-8"))))
        yaml = YAML(typ="safe", pure=True)
        yaml.default_flow_style = yaml.sort_base_mapping_type_on_output = False
        yaml.dump(document, file)


@cache
def _as_json(text):
    """The real declarations take a second to parse."""
    return json.dumps(YAML(typ="safe", pure=True).load(text))


def shell(folder, *words, status=0):
    """Runs a program with the `src` of `folder`, and returns its output."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=folder,
        env=os.environ | {"PYTHONPATH": "src"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


COLOURS = {
    "007": (220, 30, 30),
    "<b>&x": (30, 220, 30),
    "café noir": (30, 30, 220),
    "=sum": (0, 0, 0),
}


def paint(folder, count, colours=COLOURS, seed=0):
    """A folder for each class, of noisy images in its colour."""
    random = np.random.default_rng(seed)
    for name, colour in colours.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for index in range(count):
            pixels = (colour + random.integers(0, 30, (16, 20, 3))).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{index}.png")
    return folder
