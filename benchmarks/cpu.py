"""Trains resnet18 at batch 32 with the runner and with a plain loop, and prints the ratio.

The two take short turns, so that a change in the machine's speed hits both. Each has a process
of its own, since the runner tunes its whole process.
"""

import argparse
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import islice
from time import perf_counter

import torch
from loops import BATCH, load_images, plain_steps, runner_steps

from cilrepro.host import cores
from cilrepro.training.hardware import Hardware, NumericSettings

CPU = Hardware(torch.device("cpu"))
STEPS_PER_TURN = 15


@cache
def warmed_up(loop: str, data: str | None, precision: str) -> Iterator[object]:
    torch.set_num_threads(cores())
    if loop == "plain":
        steps = plain_steps("finetune", load_images(data), CPU.device)
    else:
        steps = runner_steps("finetune", load_images(data), CPU, precision=precision)
    list(islice(steps, 5))
    return steps


def seconds(loop: str, data: str | None, precision: str) -> float:
    steps = warmed_up(loop, data, precision)
    start = perf_counter()
    list(islice(steps, STEPS_PER_TURN))
    return perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="CIFAR-100's path; default: noise of the same shape")
    parser.add_argument("--precision", default="auto", choices=["auto", "fp32", "bf16"])
    parser.add_argument("--turns", type=int, default=10)
    options = parser.parse_args()
    times: dict[str, list[float]] = {"plain": [], "runner": []}
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context) as first, ProcessPoolExecutor(1, context) as second:
        for _ in range(options.turns):
            for loop, process in zip(times, (first, second), strict=True):
                turn = process.submit(seconds, loop, options.data, options.precision)
                times[loop].append(turn.result())
    print(
        f"{CPU.describe(NumericSettings(precision=options.precision))}, torch {torch.__version__}"
    )
    for loop, turns in times.items():
        print(f"{loop:<7}{len(turns) * STEPS_PER_TURN * BATCH / sum(turns):6.0f} images/s")
    ratios = [plain / runner for plain, runner in zip(*times.values(), strict=True)]
    overall = sum(times["plain"]) / sum(times["runner"])
    print(f"ratio  {overall:6.2f} (single turns: {min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
