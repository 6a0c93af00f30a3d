"""DER++: dark experience replay, and a second draw that is trained on its labels.

Buzzega et al. 2020, "Dark Experience for General Continual Learning".
"""

from functools import partial
from typing import ClassVar

from pydantic import NonNegativeFloat
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from cilrepro.core import (
    Batch,
    Draw,
    Fit,
    Loss,
    Method,
    OnlineSettings,
    Phase,
    Recipe,
    ReplayBuffer,
    Setup,
    Task,
)
from cilrepro.methods.shared.replay import ReplaySettings


class DERPlusPlus(Method):
    class Settings(OnlineSettings, ReplaySettings):
        alpha: NonNegativeFloat = 0.1
        """The weight on the stored logits."""
        beta: NonNegativeFloat = 0.5
        """The weight on the stored labels."""

        online_recipe: ClassVar[Recipe] = {
            "lr": 0.01,
            "alpha": 0.25,
            "beta": 1.0,
            "online_augment": True,
        }

    settings: Settings
    needs_future_classes = True  # its softmax and its stored logits cover all outputs

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels, setup.classes)

    def plan(self, task: Task) -> list[Phase]:
        size, network = self.settings.batch_size, [self.network]
        data = {"stream": Draw(task.train)}
        if self.settings.variant == "online":
            data["stored"] = self.memory.draw(2 * size)
        else:
            data |= dict.fromkeys(("logits", "labels"), self.memory.draw(size))
        loss = partial(self.loss, task)
        return [Fit("main", loss, data, network, network, self.settings, noise={"lots": size})]

    def loss(self, task: Task, batch: Batch) -> Loss:
        stream, any_stored = batch["stream"], self.memory.filled > 0
        logits = self.network(stream.images).logits
        if self.settings.variant == "online":  # one pass, of which each half serves one term
            stored, half = batch["stored"], len(batch["stored"].labels) // 2
            first, second = self.network(stored.images).logits.tensor_split([half])
            rows, labels = stored.rows[:half], stored.labels[half:]
        else:  # two passes, each with batch-norm statistics of its own
            first, second = (self.network(batch[key].images).logits for key in ("logits", "labels"))
            rows, labels = batch["logits"].rows, batch["labels"].labels
        dark, replay = mse_loss(first, self.memory.logits[rows]), cross_entropy(second, labels)
        terms = {
            "classification": cross_entropy(logits, stream.labels),
            "logits": self.settings.alpha * dark * any_stored,
            "labels": self.settings.beta * replay * any_stored,
        }
        room = self.settings.capacity(self.setup, task.seen.stop)
        return Loss(terms, partial(self.memory.offer, stream, batch.noise["lots"], room, logits))

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
