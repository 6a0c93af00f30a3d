"""The base class of IL-Baseline, BSCE, UCIR and PODNet, as Murata et al. train them.

Grow the head, train on the task and the exemplars under a frozen teacher, then herd.
"""

from abc import abstractmethod
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import ClassVar

from pydantic import PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from cilrepro.core import (
    Batch,
    Compose,
    Draw,
    Fit,
    Loss,
    Method,
    Phase,
    RandomBrightness,
    Recipe,
    ReplayBuffer,
    Request,
    Setup,
    Task,
    Update,
    copy_state,
    head_rows,
    reset_rows,
)
from cilrepro.methods.shared.herding import store_herded
from cilrepro.methods.shared.murata_framework import (
    BaseLoss,
    Framework,
    FrameworkSettings,
    plain_features,
    trace,
    two_path_network,
)
from cilrepro.models.attention import Paths

# A first task has a rate of its own, and distils nothing.
LATER_SETTINGS = (
    *("tasks", "lr"),
    *("source_loss", "map_loss", "lambda_src", "lambda_new", "lambda_old"),
)


class MurataMethod(Method):
    """Distillation with herded exemplars. A subclass gives `later_loss`."""

    class Settings(FrameworkSettings):
        first_lr: PositiveFloat = 0.2
        """Learning rate of the first task. `lr` is that of the later ones."""
        first_epochs: PositiveFloat = 2.0
        """The first task's epochs, as a multiple of `epochs`."""

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            sgd = {"batch_size": 128, "lr": 0.1, "milestones": (), "cosine": True}
            common = sgd | {"buffer": None, "buffer_per_class": 20}
            if request.size <= 64:
                return common | {"epochs": 200, "weight_decay": 5e-4}
            large = {"epochs": 90, "first_epochs": 150 / 90, "weight_decay": 1e-4}
            return common | large | {"backbone": "resnet18-imagenet"}

    settings: Settings
    head: ClassVar[type[nn.Module]] = nn.Linear
    last_relu: ClassVar[bool] = True  # whether the features pass through a ReLU
    old_rows_train: ClassVar[bool] = True
    clip: ClassVar[float | None] = None

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__(settings, setup)
        self.network = two_path_network(setup, settings, self.head, self.last_relu)
        self.teacher = deepcopy(self.network)
        self.framework = Framework(settings, setup, self.network)
        self.exemplars = settings.capacity(setup, setup.classes)
        self.memory = ReplayBuffer(self.exemplars, setup.pixels)
        self.weak = Compose((setup.pixels.weak, RandomBrightness(63 / 255)))

    def first_loss(self, task: Task, student: Paths, y: Tensor) -> Tensor:
        return cross_entropy(self.network.head(student.features)[:, task.seen], y)

    @abstractmethod
    def later_loss(self, task: Task, student: Paths, teacher: Paths, y: Tensor) -> BaseLoss:
        """The base method's loss from the second task on."""

    def grow(self, task: Task) -> None:
        """Starts the head's rows for the new classes."""
        reset_rows(self.network.head, task.new, self.setup.generator("head", task.index))

    def after_herding(self, task: Task) -> list[Phase]:
        return []

    def plan(self, task: Task) -> list[Phase]:
        settings, trained = self.settings, [self.network, self.framework]
        strong = self.setup.pixels.strong
        views = {"first": strong, "second": strong} if self.framework.simsiam else {}
        stored = sum(settings.quotas(self.setup, task.old.stop))
        images = task.train + self.memory.first(stored) if stored else task.train
        data = {"stream": Draw(images, transform=self.weak, views=views)}
        fit = Fit(
            "main", partial(self.loss, task), data, trained, trained, settings, clip=self.clip
        )
        if task.index == 0:
            longer = settings.replace(
                epochs=settings.share(settings.first_epochs), lr=settings.first_lr
            )
            training: list[Phase] = [replace(fit, schedule=longer)]
        else:
            frozen = [] if self.old_rows_train else head_rows(self.network.head, task.old)
            training = [Update("grow", partial(self.grow, task)), replace(fit, frozen=frozen)]
        return [
            *training,
            Update("herd", partial(self.store_exemplars, task)),
            *self.after_herding(task),
            Update("reweigh", partial(self.framework.reweigh, self.network, task.train)),
            Update("teacher", partial(copy_state, self.network, into=self.teacher)),
        ]

    def loss(self, task: Task, batch: Batch) -> Loss:
        sample, ssl = batch["stream"], None
        student = trace(self.network, sample.images)
        if self.framework.simsiam:
            ssl = self.framework.simsiam(
                *(plain_features(self.network, view) for view in sample.views.values())
            )
        if task.index == 0:
            base, awkd = BaseLoss(self.first_loss(task, student, sample.labels)), {}
        else:
            teacher = trace(self.teacher, sample.images)
            base = self.later_loss(task, student, teacher, sample.labels)
            awkd = self.framework.distil(
                self.network, student.sources, self.teacher, teacher.sources
            )
        return Loss(self.framework.total(base, ssl, awkd))

    def store_exemplars(self, task: Task) -> None:
        quotas = self.settings.quotas(self.setup, task.seen.stop)
        store_herded(self.memory, self.network, task, quotas)

    def predict(self, images: Tensor) -> Tensor:
        return self.network(images).logits


class KDSettings(MurataMethod.Settings):
    temperature: PositiveFloat = 2.0
    """τ, which softens both softmaxes."""
    tau_squared: bool = True
    """Whether the distillation is multiplied by τ², as Hinton et al. advise."""

    @property
    def factor(self) -> float:
        return self.temperature**2 if self.tau_squared else 1.0
