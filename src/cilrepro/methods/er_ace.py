"""Replay with an asymmetric cross-entropy: new images do not push the old classes away.

Caccia et al. 2022, "New Insights on Reducing Abrupt Representation Change in Online Continual
Learning". The default is mammoth's form for many epochs, and `variant=online` is the authors' own.
"""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear

from cilrepro.core import (
    Batch,
    Draw,
    Fit,
    Loss,
    Method,
    OnlineSettings,
    Phase,
    ReplayBuffer,
    Setup,
    Task,
)
from cilrepro.methods.shared.replay import ReplaySettings


class TenCosines(nn.Linear):
    """The authors' head: ten times the cosine between a feature and each row."""

    def __init__(self, features: int, classes: int) -> None:
        super().__init__(features, classes, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        x, rows = (v / (v.norm(dim=1, keepdim=True) + 1e-5) for v in (features, self.weight))
        return 10 * linear(x, rows)


class ERACE(Method):
    class Settings(OnlineSettings, ReplaySettings):
        pass

    settings: Settings
    needs_future_classes = True  # its softmax covers all outputs
    largest: Tensor  # of the labels seen

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.online = settings.variant == "online"
        self.network = setup.network(head=TenCosines if self.online else nn.Linear)
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels)
        self.register_buffer("largest", torch.zeros((), dtype=torch.int64))

    def plan(self, task: Task) -> list[Phase]:
        size, network = self.settings.batch_size, [self.network]
        data = {"stream": Draw(task.train)}
        if task.index > 0 or self.online:
            data["stored"] = self.memory.draw(size)
        loss = partial(self.loss, task)
        return [Fit("main", loss, data, network, network, self.settings, noise={"lots": size})]

    def loss(self, task: Task, batch: Batch) -> Loss:
        stream, terms = batch["stream"], {}
        logits, largest = self.network(stream.images).logits, self.largest.max(stream.labels.max())
        if task.index > 0 or self.online:
            columns = torch.arange(self.setup.classes, device=logits.device)
            in_batch = (stream.labels[:, None] == columns).any(dim=0)
            to_come = (columns >= largest) & ((largest < self.setup.classes - 1) | self.online)
            logits = logits.where(in_batch | to_come, torch.finfo(logits.dtype).min)
            stored = batch["stored"]
            replay = cross_entropy(self.network(stored.images).logits, stored.labels)
            terms["replay"] = replay * (self.memory.filled > 0) if task.index == 0 else replay

        def remember() -> None:
            room = self.settings.capacity(self.setup, task.seen.stop)
            self.memory.offer(stream, batch.noise["lots"], room)
            self.largest.copy_(largest)

        return Loss({"classification": cross_entropy(logits, stream.labels), **terms}, remember)

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
