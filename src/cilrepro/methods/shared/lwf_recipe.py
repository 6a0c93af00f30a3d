"""LwF as the papers on drift compensation train it: a cosine head, AutoAugment, a long start."""

from copy import deepcopy

from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn.functional import cross_entropy

from cilrepro.core import (
    AutoAugment,
    Compose,
    CosineLinear,
    Draw,
    Fit,
    Loss,
    Method,
    RandomBrightness,
    Recipe,
    Request,
    Schedule,
    Setup,
    Task,
    kaiming_init,
    kd_loss,
    reset_rows,
    supervised,
)
from cilrepro.models.network import Network

GREY = 128  # AutoAugment's fill in the code of DPCR, FeCAM and APR


def cosine_network(setup: Setup) -> Network:
    return setup.network(head=CosineLinear, adapt=kaiming_init)


def lwf_draw(task: Task, autoaugment: bool, fill: int = 0) -> Draw:
    """The set's crop and flip, and if asked for, brightness jitter and AutoAugment."""
    strong = Compose((task.train.transform, RandomBrightness(63 / 255), AutoAugment(fill)))
    return Draw(task.train, transform=strong if autoaugment else None)


class LwFSettings(Method.Settings):
    first_lr: PositiveFloat = 0.1
    """Learning rate of the longer first task. `lr` is the later ones'."""
    distillation: NonNegativeFloat = 10.0
    """The weight on the distillation."""
    autoaugment: bool = True
    """Adds brightness jitter and AutoAugment. The default for images of up to 32 pixels."""

    @classmethod
    def recipe(cls, request: Request) -> Recipe:
        sgd = {"batch_size": 128, "milestones": (0.45, 0.9), "weight_decay": 2e-4}
        return sgd | ({"lr": 0.05} if request.size <= 32 else {"lr": 1e-3, "autoaugment": False})

    def first_schedule(self) -> Schedule:
        return self.replace(
            epochs=self.share(2),
            lr=self.first_lr,
            milestones=(0.3, 0.6, 0.8),
            weight_decay=2.5 * self.weight_decay,
        )


class LwFMethod(Method):
    """A network under a frozen teacher, into which a subclass copies it at each task's end.

    The head serves the training alone. What predicts is stale until a task ends, so no `Fit`
    should be monitored.
    """

    settings: LwFSettings
    separated_softmax = True
    fill = 0  # the grey level of what AutoAugment's moves uncover

    def __init__(self, settings: LwFSettings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = cosine_network(setup)
        self.teacher = deepcopy(self.network)

    def draw(self, task: Task) -> Draw:
        return lwf_draw(task, self.settings.autoaugment, self.fill)

    def first_fit(self, task: Task) -> Fit:
        schedule = self.settings.first_schedule()
        return supervised(self.network, self.draw(task), task.seen, schedule, monitor=False)

    def grow(self, task: Task) -> None:
        reset_rows(self.network.head, task.new, self.setup.generator("head", task.index))

    def lwf_loss(self, task: Task, images: Tensor, labels: Tensor) -> Loss:
        """Images beyond the last label take part in the distillation alone."""
        logits = self.network(images).logits
        kept = kd_loss(logits[:, task.old], self.teacher(images).logits[:, task.old], temperature=2)
        labelled = logits[: len(labels), task.new]
        return Loss(
            {
                "classification": cross_entropy(labelled, labels - task.new.start),
                "distillation": self.settings.distillation * kept,
            }
        )
