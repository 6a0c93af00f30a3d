"""Times cilrepro and Avalanche in turns, on the same real images, and prints the ratios.

Needs the extra `benchmark`. Avalanche has no bf16 mode, so both of our precisions meet its fp32.
"""

import argparse
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
import torch
from loops import load_images

from cilrepro.config.experiment import Experiment
from cilrepro.config.layers import resolve_settings
from cilrepro.config.profiles import load_profile
from cilrepro.config.resolve import resolve
from cilrepro.core.loading import load_method
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import Split
from cilrepro.files import read_json
from cilrepro.host import cores
from cilrepro.launch.local import launch
from cilrepro.store.folder import METRICS, RunFolder
from cilrepro.store.job import Job
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.hardware import Hardware, NumericSettings
from cilrepro.training.runner import Runner

CPU, LAPTOP, AVALANCHE = Hardware(torch.device("cpu")), load_profile("laptop"), "avalanche"
METHODS = ["finetune", "lwf", "der++", "er-ace"]
SIDES = [AVALANCHE, "fp32", "bf16"] if CPU.bf16(NumericSettings()) else [AVALANCHE, "fp32"]
TRAINING = {"backbone": "resnet18", "classes": 4, "tasks": 2, "epochs": 3, "eval_every": 0}
RUNS = {"classes": 12, "tasks": 3, "epochs": 3, "eval_every": 0}
EVALUATED = {"classes": 15, "tasks": 3, "epochs": 1, "eval_every": 1}
ONLINE = {"variant": "online", "classes": 10, "tasks": 2}


def task_seconds(
    side: str, method: str, chosen: dict[str, Any], path: str, workers: int, stride: int = 1
) -> list[float]:
    """One run on all cores, on every `stride`-th image."""
    full, precision = load_images(path), "fp32" if side == AVALANCHE else side
    train, test = (Split(s.images[::stride], s.labels[::stride]) for s in (full.train, full.test))
    data = replace(full, train=train, test=test)
    settings = resolve_settings(method, LAPTOP, chosen | {"precision": precision}, data=path)
    settings["threads"] = cores()
    if side == AVALANCHE:
        from avalanche_run import train_tasks

        return [seconds for seconds, _ in train_tasks(method, data, settings, 0, workers)]
    with TemporaryDirectory() as folder:
        checkpoint = Checkpoint(Path(folder) / "checkpoint")
        runner = Runner(load_method(method), settings, 0, data, CPU, checkpoint)
        ends = {0: perf_counter()}
        ends |= {progress.task: perf_counter() for progress in runner.run()}
    return np.diff(list(ends.values())).tolist()


def training(side: str, path: str, workers: int, _: int) -> dict[str, float]:
    """The second task: 12 steps, and what a method does to prepare them."""
    return {m: task_seconds(side, m, TRAINING, path, workers, stride=8)[1] for m in METHODS}


def evaluated(side: str, path: str, workers: int, _: int) -> dict[str, float]:
    return {"finetune": sum(task_seconds(side, "finetune", EVALUATED, path, workers))}


def online(side: str, path: str, workers: int, _: int) -> dict[str, float]:
    """The first two tasks of the online protocol, which are 500 steps."""
    return {"er": sum(task_seconds(side, "er", ONLINE, path, workers))}


def runs(side: str, path: str, workers: int, seed: int) -> dict[str, float]:
    """Each method's FAA. The time of the whole process is what counts."""
    if side == AVALANCHE:
        from avalanche_run import train_tasks

        data, chosen = load_images(path), RUNS | {"threads": cores()}
        return {
            m: [*train_tasks(m, data, resolve_settings(m, LAPTOP, chosen), seed, workers)][-1][1]
            for m in METHODS
        }
    catalogue = Catalogue(Path("data"), {})
    prepared, chosen = catalogue.prepare(path), RUNS | {"precision": side}
    with TemporaryDirectory() as out:
        asked = [Experiment(m, prepared.name, LAPTOP, {"flag": chosen}, [seed]) for m in METHODS]
        specs = [spec for experiment in asked for spec in resolve(experiment, prepared)]
        jobs = [Job(spec.method, spec, RunFolder(Path(out) / spec.key)) for spec in specs]
        launch(jobs, catalogue.images)
        return {job.name: read_json(job.folder.path / METRICS)["faa"] for job in jobs}


def in_a_new_process(work: Callable[..., dict[str, float]], *arguments: object) -> dict[str, float]:
    start = perf_counter()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        values = process.submit(work, *arguments).result()
    return values | ({"seconds": perf_counter() - start} if work is runs else {})


def main() -> None:
    workloads = {work.__name__: work for work in (training, online, runs, evaluated)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=workloads)
    parser.add_argument("data", help="CIFAR-100's path")
    parser.add_argument("--rounds", type=int, default=3, help="`runs` takes a new seed in each")
    parser.add_argument("--workers", type=int, default=0, help="of Avalanche's data loader")
    options = parser.parse_args()
    load_images(options.data)  # decoding is timed for neither side
    results = {
        (side, turn): in_a_new_process(
            workloads[options.work], side, options.data, options.workers, turn
        )
        for turn in range(options.rounds)
        for side in SIDES
    }
    by_side = pd.DataFrame(results).T.groupby(level=0, sort=False)
    seconds = by_side.sum()[["seconds"]] if options.work == "runs" else by_side.sum()
    print(f"{CPU.name}, {cores()} cores, torch {torch.__version__}")
    print(by_side.agg(["mean", "std"]).round(2).to_string())
    print(f"Avalanche's time over ours:\n{(seconds.loc[AVALANCHE] / seconds).round(2).to_string()}")


if __name__ == "__main__":
    main()
