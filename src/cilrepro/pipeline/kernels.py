"""Repeats runs with other CPU kernels, which round differently, as another processor would."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from safetensors.torch import load_file

from cilrepro.config.project import Project
from cilrepro.errors import UserError
from cilrepro.host import default_threads
from cilrepro.launch.local import LaunchOptions, launch, missing
from cilrepro.models.tensor_hash import tensor_hash
from cilrepro.store.folder import MODEL
from cilrepro.store.job import Job

ENOUGH_KERNELS = 3  # to measure a deviation


@dataclass(frozen=True)
class Kernels:
    name: str
    environment: dict[str, str] = field(default_factory=dict)
    extra_threads: int = 0

    def job(self, project: Project, job: Job) -> Job:
        """A run's key knows nothing of the kernels, so each choice has a store of its own."""
        threads = (job.spec.settings["threads"] or default_threads()) + self.extra_threads
        spec = job.spec.model_copy(update={"settings": job.spec.settings | {"threads": threads}})
        store = project.store / "kernels" / self.name
        return Job.stored(job.name, spec, store, store / "tensorboard")


OTHER_KERNELS = (
    # Convolutions without fused multiply-add, and MKL's portable matrix products.
    Kernels("avx", {"ONEDNN_MAX_CPU_ISA": "AVX", "MKL_CBWR": "COMPATIBLE"}),
    # PyTorch's own operations, such as batch norm and softmax, without vector instructions.
    Kernels("scalar", {"ATEN_CPU_CAPABILITY": "default"}),
    # Sums in another order. A thread that spins while it waits would starve a busy machine.
    Kernels("threads", {"OMP_WAIT_POLICY": "PASSIVE"}, extra_threads=1),
)


def repeat_with_other_kernels(
    project: Project, jobs: list[Job], count: int, at_once: int | None
) -> list[list[Job]]:
    """Does `jobs` with this machine's kernels and `count` - 1 others. Returns a list for each.

    A choice that changes no weight here is left out, since it would understate the spread.
    """
    images = project.catalogue.images
    launch(jobs, images, LaunchOptions(at_once))
    repeats = {_weights_hash(jobs): jobs}
    for kernels in OTHER_KERNELS[: count - 1]:
        repeat = [kernels.job(project, job) for job in jobs]
        if missing(repeat):
            # The libraries read these variables once, so it takes a new process.
            spawn = multiprocessing.get_context("spawn")
            with _environment(kernels.environment), ProcessPoolExecutor(1, spawn) as process:
                process.submit(launch, repeat, images, LaunchOptions(at_once, "cpu")).result()
        repeats.setdefault(_weights_hash(repeat), repeat)
    if len(repeats) < ENOUGH_KERNELS:
        raise UserError(
            f"Only {len(repeats)} of {count} choices of kernels gave different "
            f"weights here, and a spread needs {ENOUGH_KERNELS}. Use an x86 processor with AVX2, "
            "or record the seeds alone with --seeds N."
        )
    return list(repeats.values())


def _weights_hash(jobs: list[Job]) -> str:
    """A run that came by `dvc pull` has no model, and is left out."""
    files = dict.fromkeys(job.folder.path / MODEL for job in jobs)
    return " ".join(tensor_hash(load_file(file)) for file in files if file.exists())


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
