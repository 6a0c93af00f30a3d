"""Model-in-the-Middle with a buffer: stored images join the batch, and labels reach the middle.

The MITM paper, Eq. 11 and 12. Eq. 12 prints the new classes' logits, among which a stored label
has no place. Its softmax here covers all classes seen.
"""

from copy import deepcopy
from functools import partial
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from cilrepro.core import (
    Batch,
    BufferSettings,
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
    Update,
    copy_state,
)
from cilrepro.methods.shared.trailing import LeadingSettings, trailing_loss


class MITMReplay(Method):
    class Settings(OnlineSettings, LeadingSettings, BufferSettings):
        online_recipe: ClassVar[Recipe] = {"lr": 0.01}  # chosen on validation images

    settings: Settings
    separated_softmax = True

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.middle = setup.network()  # theta
        self.leading, self.trailing = deepcopy(self.middle), deepcopy(self.middle)  # phi, psi
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels)

    def plan(self, task: Task) -> list[Phase]:
        size, data = self.settings.batch_size, {"stream": Draw(task.train)}
        fit = Fit(
            "main",
            loss=partial(self.loss, task),
            data=data | ({"stored": self.memory.draw(size)} if task.index > 0 else {}),
            optimise=[self.leading, self.middle],
            train_mode=[self.leading, self.middle, *self.settings.adapting(self.trailing)],
            schedule=self.settings,
            noise={"lots": size},
        )
        return [fit, Update("copy", partial(copy_state, self.middle, into=self.trailing))]

    def loss(self, task: Task, batch: Batch) -> Loss:
        stream, half = batch["stream"], len(batch["stream"].labels)
        x = torch.cat([sample.images[:half] for sample in batch.samples.values()])
        y = torch.cat([sample.labels[:half] for sample in batch.samples.values()])
        leading, middle = self.leading(x).logits[:, task.new], self.middle(x).logits
        follow = mse_loss(middle[:, task.new], leading.detach())  # Eq. 5 and 11
        terms = {
            "classification": cross_entropy(leading[:half], y[:half] - task.new.start),  # Eq. 4
            "leading": self.settings.leading_weight * follow,
            "replay": batch.progress * cross_entropy(middle[:, task.seen], y),  # Eq. 12
        }
        if task.index > 0:
            trailing = self.trailing(x).logits
            terms["trailing"] = trailing_loss(middle, trailing, task, self.settings)  # Eq. 6 and 11
        room = self.settings.capacity(self.setup, task.seen.stop)
        return Loss(terms, then=partial(self.memory.offer, stream, batch.noise["lots"], room))

    def predict(self, images: Tensor) -> Tensor:
        return self.middle(images).logits
