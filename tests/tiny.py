"""Three tiny synthetic tasks, and the means to run a method on them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from cilrepro.methods import built_in
from cilrepro.methods.core.discovery import load_method
from cilrepro.runs.profiles import load_profile
from cilrepro.runs.resolve import resolve_settings
from cilrepro.sources.images import ImageSet, Split
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.hardware import Hardware
from cilrepro.training.lanes import interleave
from cilrepro.training.runner import Runner

CPU = Hardware(torch.device("cpu"))
# The example uses the parts of the interface that no built-in method does.
METHODS = [*built_in(), str(Path(__file__).parent / "example_replay.py")]
# A task has 44 images: five batches of 8 and a short one. The rate falls twice.
SETTINGS = {"tasks": 3, "epochs": 4, "batch_size": 8, "eval_every": 5, "eval_dense": 2}


def short_name(method):
    return Path(method).stem


def images(noise_seed=0):
    """Six classes: a pattern of four coloured squares each, under noise."""
    patterns = np.random.default_rng(0).integers(40, 216, (6, 2, 2, 3)).repeat(8, 1).repeat(8, 2)
    random = np.random.default_rng(noise_seed)

    def split(per_class):
        labels = np.repeat(np.arange(6), per_class)
        noise = random.integers(-40, 40, (len(labels), 16, 16, 3))
        return Split((patterns[labels] + noise).astype(np.uint8), labels)

    return ImageSet(list("abcdef"), split(22), split(10), shift=1)


class NoCheckpoint(Checkpoint):
    def __init__(self):
        super().__init__(Path("absent"))

    def write(self, position, groups):
        pass


class ConstantCheckpoint(Checkpoint):
    """Saves at every opportunity."""

    def due(self):
        return True


def runner(method, *, seed=0, data=None, hardware=CPU, checkpoint=None, **chosen):
    settings = resolve_settings(method, load_profile("quick"), SETTINGS | chosen)
    data, checkpoint = data or images(), checkpoint or NoCheckpoint()
    return Runner(load_method(method), settings, seed, data, hardware, checkpoint)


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
