"""Real methods around a network so plain that their results can be worked out by hand."""

from dataclasses import dataclass

import pytest
import torch
from torch import nn

from cilrepro.config.layers import resolve_settings
from cilrepro.config.profiles import load_profile
from cilrepro.core import Setup
from cilrepro.core.loading import load_method
from cilrepro.data.batches import Batch, Sample
from cilrepro.data.images import ImageFormat, Images
from cilrepro.data.tasks import Task, class_ranges
from cilrepro.data.transforms.geometry import Identity
from cilrepro.models.network import Output
from cilrepro.training.stepper import Stepper, set_modes
from support import tiny


class Echo(nn.Module):
    """Until a test changes its weights, an image is its own features and its own logits."""

    def __init__(self, width, head):
        super().__init__()
        self.backbone, self.head = nn.Linear(width, width, bias=False), head
        self.backbone.feature_dim = width
        for layer in (self.backbone, head):
            if isinstance(layer, nn.Linear):
                nn.init.eye_(layer.weight)
        if getattr(head, "bias", None) is not None:
            nn.init.zeros_(head.bias)

    def features(self, images):
        return self.backbone(images.flatten(1).float())

    def forward(self, images):
        features = self.features(images)
        return Output(self.head(features), features)


class Fixed(nn.Module):
    """Gives these logits, one row for each image."""

    def __init__(self, *rows):
        super().__init__()
        self.logits = nn.Parameter(floats(rows))

    def forward(self, images):
        assert len(images) == len(self.logits)
        return Output(self.logits, None)


class Vectors(ImageFormat):
    plain = weak = strong = Identity()


@dataclass(frozen=True)
class EchoSetup(Setup):
    def network(self, name="network", head=nn.Linear, adapt=None):
        width = self.pixels.stored[0]
        return Echo(width, head(width, self.classes))


def paper(name, size=32, **chosen):
    return resolve_settings(name, load_profile("paper"), chosen, size)


def make(name, sizes=(2, 2, 2), width=6, counts=None, **chosen):
    """A method with its published settings, whose images are vectors of `width` numbers."""
    kind, pixels = load_method(name), Vectors((width,), size=224)  # no method crops at this size
    counts = counts or [500] * sum(sizes)
    setup = EchoSetup(list(sizes), "echo", 0, False, pixels, counts, source([[0] * width] * 2))
    return kind(kind.Settings.pick(paper(name, **chosen)), setup)


def floats(rows):
    return torch.as_tensor(rows, dtype=torch.float32)


def put(tensor, rows):
    tensor.detach().copy_(floats(rows))


def source(images, labels=None):
    return Images(floats(images), torch.tensor(labels or [0] * len(images)), Identity())


def task(method, index, images=((0,), (0,)), labels=None):
    return Task(index, source(images, labels), class_ranges(method.setup.task_sizes)[index])


def phase(method, task, name="main"):
    return next(phase for phase in method.plan(task) if phase.name == name)


def update(method, task, name):
    """Runs one `Update`, as the runner does."""
    set_modes(method, optimise=[method], train=[])
    with torch.no_grad():
        phase(method, task, name).run()


def sample(images, labels, rows=None, views=()):
    """Its raw images are 1, 2, 3 and so on, which tells them from the augmented ones."""
    images, place = floats(images).requires_grad_(), torch.arange(len(labels))
    raw = (place + 1).byte()[:, None].expand(-1, images[0].numel())
    named = {str(number): floats(view) for number, view in enumerate(views)}
    rows = place if rows is None else torch.tensor(rows)
    return Sample(images, torch.tensor(labels), raw, rows, named)


def batch(progress=0.0, noise=None, **samples):
    numbers = {k: torch.as_tensor(v, dtype=torch.float64) for k, v in (noise or {}).items()}
    return Batch(samples, torch.tensor(progress), numbers)


def values(loss):
    return pytest.approx({name: term.item() for name, term in loss.terms.items()}, abs=1e-5)


def close(tensor, rows, tolerance=1e-5):
    expected = torch.as_tensor(rows, dtype=tensor.dtype).expand_as(tensor)
    torch.testing.assert_close(tensor, expected, rtol=0, atol=tolerance)


def rates(schedule, *epochs):
    return pytest.approx([schedule.rate(epoch) for epoch in epochs])


def until(run, task, phase=0):
    """Takes a tiny run to the start of a phase, and returns its state."""
    if (run.at.task, run.at.phase) < (task, phase):
        steps = run.run()
        for _ in steps:
            last = run.at.phase == len(run.method.plan(run.tasks[run.at.task]))
            if ((run.at.task + 1, 0) if last else (run.at.task, run.at.phase)) >= (task, phase):
                break
        steps.close()
    return tiny.snapshot(run.method)


def one_step(run, task, name="main"):
    """The names of the tensors that a step of this phase changes."""
    before = tiny.snapshot(run.method)
    Stepper(run.method, phase(run.method, run.tasks[task], name), (0,), tiny.CPU).step()
    return tiny.changed(before, tiny.snapshot(run.method))


def passes(network):
    """How many batches have moved the running statistics of the first batch norm."""
    return network.backbone.stem[1].num_batches_tracked.item()
