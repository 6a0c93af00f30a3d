"""Time and peak memory of one epoch of MITM, at ten times the images and ten times the tasks."""

import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cilrepro.config.experiment import Experiment
from cilrepro.config.profiles import load_profile
from cilrepro.config.resolve import resolve
from cilrepro.datasets.images import DatasetInfo, ImageSet, Split, store
from cilrepro.launch.local import LaunchOptions, launch
from cilrepro.store.folder import RunFolder
from cilrepro.store.job import Job


def noise(images: int, folder: Path) -> DatasetInfo:
    random = np.random.default_rng(0)
    train, test = (
        Split(random.integers(256, size=(n, 32, 32, 3), dtype=np.uint8), np.arange(n) % 100)
        for n in (images, images // 5)
    )
    return store("noise", ImageSet([str(label) for label in range(100)], train, test), folder)


def measure(data: DatasetInfo, tasks: int, folder: Path) -> str:
    chosen = {"tasks": tasks, "epochs": 1, "eval_every": 0}
    (spec,) = resolve(Experiment("mitm", data.name, load_profile("laptop"), {"flag": chosen}), data)
    job = Job("mitm", spec, RunFolder(folder / spec.key))
    launch([job], folder, LaunchOptions(device="cpu"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # Linux counts kB
    return f"{job.folder.record()['seconds']} s, {peak:.2f} GB"


def main() -> None:
    context = multiprocessing.get_context("spawn")
    with (
        TemporaryDirectory() as name,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh,
    ):
        for images, tasks in ((5_000, 5), (50_000, 5), (5_000, 50)):
            data = fresh.submit(noise, images, Path(name)).result()
            result = fresh.submit(measure, data, tasks, Path(name)).result()
            print(f"{images:,} images, {tasks} tasks: {result}", flush=True)


if __name__ == "__main__":
    main()
