"""The contracts' tiny tasks, for methods that are named as in "ewc variant=facil"."""

from pathlib import Path

from cilrepro.cli.options import parse_settings
from cilrepro.contracts import tiny
from cilrepro.contracts.tiny import (
    CPU,
    MethodUnderTest,
    NoCheckpoint,
    changed,
    fits,
    images,
    snapshot,
)
from cilrepro.method_files import built_in
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.cuda_streams import interleave

__all__ = ["CPU", "NoCheckpoint", "changed", "fits", "images", "snapshot"]

EXAMPLE = str(Path(__file__).parent / "example_replay.py")
FORMS = [
    "ewc variant=facil",
    "lwf variant=facil",
    "bsce framework=true attention=original",
    "podnet framework=true",
    "co2l framework=true",
    *(f"{name} variant=online" for name in ("er-ace", "der++", "mitm-replay")),
]
METHODS = [*built_in(), *FORMS, EXAMPLE, str(Path(__file__).parents[2] / "examples/class_means.py")]


def short_name(method):
    return Path(method).stem


class ConstantCheckpoint(Checkpoint):
    """Saves at every opportunity."""

    def due(self):
        return True


def subject(method):
    method, *pairs = method.split(" ") if not method.endswith(".py") else [method]
    return MethodUnderTest(method, parse_settings(pairs))


def runner(method, **options):
    return subject(method).runner(**options)


class Outcome(tiny.Outcome):
    def assert_same(self, other):
        assert self.differences(other) == []


def steps(method, outcomes, **options):
    """A whole run as an iterator. Its outcome is appended to `outcomes`."""
    run = runner(method, **options)
    yield from run.run()
    outcomes.append(Outcome.of(run))


def finish(method, **options):
    outcomes = []
    device = options.get("hardware", CPU).device
    for _ in interleave([steps(method, outcomes, **options)], device, 1):
        pass
    return outcomes[0]
