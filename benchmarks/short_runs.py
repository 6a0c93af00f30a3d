"""Runs methods briefly on real CIFAR-100, and prints the tables of docs/short-runs.md."""

import argparse
from pathlib import Path
from typing import Any

from cilrepro.files import read_json
from cilrepro.runs.folder import METRICS, Job, RunFolder
from cilrepro.runs.launch import Spread, launch
from cilrepro.runs.profiles import load_profile
from cilrepro.runs.resolve import resolve
from cilrepro.sources.catalogue import Catalogue

Rows = list[tuple[str, dict[str, Any]]]

EXEMPLAR_FREE = "joint finetune mitm lwf-ss logit-distillation ewc lwf fetril"
REPLAY = "der der++ er-ace x-der mitm-replay"
MITM: Rows = [
    *[(method, {}) for method in EXEMPLAR_FREE.split()],
    ("ewc", {"fisher_bn": "eval"}),
    *[(method, {"variant": "facil"}) for method in ("ewc", "lwf")],
    *[(method, {"buffer": 500}) for method in REPLAY.split()],
]
MURATA: Rows = [
    (method, framework)
    for method in ("il-baseline", "ucir", "podnet", "bsce")
    for framework in ({}, {"framework": True})
]
HALF_FIRST = {"classes": 40, "tasks": 6, "first_task": 20, "class_order": 1993}
TABLES: dict[str, tuple[dict[str, Any], Rows]] = {
    "mitm": ({"classes": 20, "tasks": 4, "epochs": 6}, MITM),
    "murata": (HALF_FIRST | {"epochs": 6}, MURATA),
}
COLUMNS = {"faa": "FAA", "aia": "AIA", "first_task_acc": "First task", "new_task_acc": "New tasks"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("data", help="CIFAR-100's path")
    parser.add_argument("out", type=Path, help="the same folder resumes the runs")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    catalogue, profile = Catalogue(options.out, {}), load_profile("laptop")
    data, (protocol, rows) = catalogue.prepare(options.data), TABLES[options.table]
    jobs = []
    for method, chosen in rows:
        spec = resolve(method, data, profile, protocol | chosen | {"eval_every": 0}, 0)
        name = " ".join([method, *(f"{key}={value}".lower() for key, value in chosen.items())])
        jobs.append(Job(name, spec, RunFolder(options.out / spec.key), options.out / "first-tasks"))
    launch(jobs, catalogue.images, Spread(options.jobs))
    print(f"| Method | {' | '.join(COLUMNS.values())} |\n|---|{'--:|' * len(COLUMNS)}")
    for job in jobs:
        metrics = read_json(job.folder.path / METRICS)
        cells = ["" if metrics[key] is None else f"{metrics[key]:.1f}" for key in COLUMNS]
        print(f"| `{job.name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
