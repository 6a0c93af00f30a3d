"""Three tiny synthetic tasks, and the means to run a method on them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from cilrepro.files import read_yaml
from cilrepro.methods import built_in
from cilrepro.methods.core import Fit
from cilrepro.methods.core.discovery import load_method
from cilrepro.runs.profiles import load_profile
from cilrepro.runs.resolve import resolve_settings
from cilrepro.sources.images import ImageSet, Split
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.hardware import Hardware
from cilrepro.training.lanes import interleave
from cilrepro.training.runner import Runner

CPU = Hardware(torch.device("cpu"))
EXAMPLE = str(Path(__file__).parent / "example_replay.py")
FORMS = [
    "ewc variant=facil",
    "lwf variant=facil",
    "bsce framework=true attention=original",
    "podnet framework=true",
    "co2l framework=true",
]
METHODS = [*built_in(), *FORMS, EXAMPLE]
# A task has 44 images: five batches of 8 and a short one.
SETTINGS = {"tasks": 3, "epochs": 2, "batch_size": 8, "eval_every": 5, "eval_dense": 2}
SMALL = {
    **{name: {"buffer": 20} for name in ("der", "der++", "er-ace", "x-der", "mitm-replay")},
    "co2l": {"buffer": 8, "first_epochs": 1},
    "lwf-ldc": {"projector_steps": 12},
}


def short_name(method):
    return Path(method).stem


def images(noise_seed=0, per_class=22):
    """Six classes: a pattern of four coloured squares each, under noise."""
    patterns = np.random.default_rng(0).integers(40, 216, (6, 2, 2, 3)).repeat(8, 1).repeat(8, 2)
    random = np.random.default_rng(noise_seed)

    def split(count):
        labels = np.repeat(np.arange(6), count)
        noise = random.integers(-40, 40, (len(labels), 16, 16, 3))
        return Split((patterns[labels] + noise).astype(np.uint8), labels)

    return ImageSet(list("abcdef"), split(per_class), split(10), shift=1)


class NoCheckpoint(Checkpoint):
    def __init__(self):
        super().__init__(Path("absent"))

    def write(self, position, groups):
        pass


class ConstantCheckpoint(Checkpoint):
    """Saves at every opportunity."""

    def due(self):
        return True


def runner(method, *, seed=0, data=None, hardware=CPU, checkpoint=None, starts=None, **chosen):
    """`method` may carry settings of its own, as in "ewc variant=facil"."""
    method, *pairs = method.split(" ") if not method.endswith(".py") else [method]
    own = {key: read_yaml(value) for key, value in (pair.split("=") for pair in pairs)}
    chosen = SETTINGS | SMALL.get(method, {}) | own | chosen
    settings = resolve_settings(method, load_profile("quick"), chosen)
    data, checkpoint = data or images(), checkpoint or NoCheckpoint()
    auxiliary = images(noise_seed=2, per_class=4) if "auxiliary" in settings else None
    kind = load_method(method)
    return Runner(kind, settings, seed, data, hardware, checkpoint, auxiliary, starts)


def fits(run):
    return [p for task in run.tasks for p in run.method.plan(task) if isinstance(p, Fit)]


def snapshot(method):
    return {name: tensor.cpu().clone() for name, tensor in method.state_dict().items()}


def changed(before, after):
    """The names of the tensors that differ in any bit."""
    assert before.keys() == after.keys()
    return [name for name in before if not torch.equal(before[name], after[name])]


@dataclass
class Outcome:
    state: dict
    accuracy: list
    curve: list

    @classmethod
    def of(cls, run):
        return cls(snapshot(run.method), run.accuracy.rows().tolist(), run.curve.rows().tolist())

    def assert_same(self, other):
        assert changed(self.state, other.state) == []
        assert self.accuracy == other.accuracy
        assert self.curve == other.curve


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
