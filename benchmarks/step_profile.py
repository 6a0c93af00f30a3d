"""Shows where the time of a CPU step goes: the networks, the optimiser and the rest."""

import argparse
from collections import Counter
from itertools import islice
from time import perf_counter
from typing import Any

import torch
from loops import load_images, runner_steps
from torch.profiler import profile

from cilrepro.models.network import Network
from cilrepro.training import stepper
from cilrepro.training.hardware import Hardware

STEPS = [  # a method, its network, the steps to time, and further settings
    ("mitm", "resnet18-slim", 20, {}),
    ("mitm", "resnet10-small", 157, {}),
    ("er", "resnet18-slim", 100, {"variant": "online"}),
]
spent: Counter[str] = Counter()


def add_timer(owner: Any, name: str) -> None:
    """Patches the function `name` of a class or module, so that its time is added to `spent`."""
    function = getattr(owner, name)

    def timed(*arguments: Any, **options: Any) -> Any:
        start = perf_counter()
        try:
            return function(*arguments, **options)
        finally:
            spent[name] += perf_counter() - start

    setattr(owner, name, timed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--precision", default="auto", choices=["auto", "fp32", "bf16"])
    precision = parser.parse_args().precision
    for owner, name in ((Network, "forward"), (torch.Tensor, "backward"), (stepper, "sgd")):
        add_timer(owner, name)
    data, cpu = load_images(None), Hardware(torch.device("cpu"))
    for method, backbone, count, chosen in STEPS:
        steps = runner_steps(
            method, data, cpu, backbone=backbone, threads=1, precision=precision, **chosen
        )
        list(islice(steps, 2))
        spent.clear()
        start = perf_counter()
        list(islice(steps, count))
        total = perf_counter() - start
        shares = {**spent, "rest": total - spent.total()}
        with profile() as profiler:
            list(islice(steps, 3))
        self_times = {event.key: event.self_cpu_time_total for event in profiler.key_averages()}
        convolutions = sum(time for key, time in self_times.items() if "convolution" in key)
        print(
            f"{backbone:<15}{method:<9}{1000 * total / count:6.1f} ms:",
            *(f"{name} {seconds / total:.1%}" for name, seconds in shares.items()),
            f"(convolutions {convolutions / sum(self_times.values()):.0%})",
        )


if __name__ == "__main__":
    main()
