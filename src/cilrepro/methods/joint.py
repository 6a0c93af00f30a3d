"""Joint training, the upper bound: all classes at once, scored on the usual tasks."""

from functools import partial

from torch import Tensor
from torch.nn.functional import cross_entropy

from cilrepro.methods.core import Batch, Draw, Fit, Loss, Method, Phase, Setup, Task


class Joint(Method):
    incremental = False

    def __init__(self, settings: Method.Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = setup.network()

    def plan(self, task: Task) -> list[Phase]:
        fit = Fit(
            "main",
            loss=partial(self.loss, task),
            data={"stream": Draw(task.train)},
            optimise=[self.network],
            train_mode=[self.network],
            schedule=self.settings,
            monitor=False,  # there is no task boundary to watch
        )
        return [fit]

    def loss(self, task: Task, batch: Batch) -> Loss:
        x, y = batch["stream"].images, batch["stream"].labels
        return Loss({"classification": cross_entropy(self.network(x).logits, y)})

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits
