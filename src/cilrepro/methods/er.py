"""Experience replay: each step trains on new images, and on as many from a reservoir.

Chaudhry et al. 2019, "On Tiny Episodic Memories in Continual Learning".
"""

from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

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


class ER(Method):
    class Settings(OnlineSettings, ReplaySettings):
        pass

    settings: Settings
    needs_future_classes = True  # its softmax covers all outputs

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels)

    def plan(self, task: Task) -> list[Phase]:
        size, network = self.settings.batch_size, [self.network]
        data = {"stream": Draw(task.train), "stored": self.memory.draw(size)}
        loss = partial(self.loss, task)
        return [Fit("main", loss, data, network, network, self.settings, noise={"lots": size})]

    def loss(self, task: Task, batch: Batch) -> Loss:
        stream, stored, any_stored = batch["stream"], batch["stored"], self.memory.filled > 0
        if self.settings.variant == "online":  # two passes, whose mean losses are added
            new = cross_entropy(self.network(stream.images).logits, stream.labels)
            old = cross_entropy(self.network(stored.images).logits, stored.labels)
        else:  # one pass, and one mean over all its images
            logits = self.network(torch.cat([stream.images, stored.images])).logits
            each = cross_entropy(
                logits, torch.cat([stream.labels, stored.labels]), reduction="none"
            )
            count = len(stream.labels) + len(stored.labels) * any_stored
            new, old = (part.sum() / count for part in each.tensor_split([len(stream.labels)]))
        room = self.settings.capacity(self.setup, task.seen.stop)
        remember = partial(self.memory.offer, stream, batch.noise["lots"], room)
        return Loss({"classification": new, "replay": old * any_stored}, remember)

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
