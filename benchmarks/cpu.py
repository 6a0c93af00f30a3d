"""Trains resnet18 at batch 32 with the runner and with a plain loop, and prints the ratio.

The two alternate, each in a process of its own, since the runner tunes its whole process.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from statistics import median
from time import perf_counter

import torch
from loops import BATCH, load_images, plain_steps, runner_steps

from cilrepro.training.hardware import Hardware, Numerics, cores

CPU = Hardware(torch.device("cpu"))


def images_per_second(loop: str, options: argparse.Namespace) -> float:
    data = load_images(options.data)
    torch.set_num_threads(cores())
    if loop == "plain":
        steps = plain_steps("finetune", data, CPU.device)
    else:
        steps = runner_steps("finetune", data, CPU, precision=options.precision)
    list(islice(steps, 5))
    start = perf_counter()
    list(islice(steps, options.steps))
    return options.steps * BATCH / (perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="CIFAR-100's path; default: noise of the same shape")
    parser.add_argument("--precision", default="auto", choices=["auto", "fp32", "bf16"])
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    speeds: dict[str, list[float]] = {"plain": [], "runner": []}
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for _ in range(options.rounds):
            for loop, found in speeds.items():
                found.append(pool.submit(images_per_second, loop, options).result())
    precision = "bf16" if CPU.bf16(Numerics(precision=options.precision)) else "fp32"
    print(f"{CPU.name}, {cores()} threads, torch {torch.__version__}, the runner in {precision}")
    for loop, found in speeds.items():
        rounds = ", ".join(f"{speed:.0f}" for speed in found)
        print(f"{loop:<7}{median(found):6.0f} images/s  (rounds: {rounds})")
    print(f"ratio  {median(speeds['runner']) / median(speeds['plain']):6.2f}")


if __name__ == "__main__":
    main()
