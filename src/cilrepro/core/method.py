"""`Method`, the base class of every method, and the `Setup` that it is built from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import torch
from pydantic import field_validator
from torch import Tensor, nn

from cilrepro.core.phases import Phase, Schedule
from cilrepro.data.images import ImageFormat, Images
from cilrepro.data.seeding import keyed_generator, seeded
from cilrepro.data.tasks import Task
from cilrepro.errors import unknown
from cilrepro.models.backbones import BACKBONES, Backbone
from cilrepro.models.network import Network
from cilrepro.pretrained.source import BackboneSource
from cilrepro.weights.info import is_external

Recipe = dict[str, Any]
OWN_BACKBONE = "own"  # the `backbone` of a method that uses none of ours


@dataclass(frozen=True)
class Setup:
    """What a method may know before it sees a task."""

    task_sizes: list[int]
    backbone: str
    seed: int
    bf16: bool = False
    pixels: ImageFormat = field(default_factory=ImageFormat)
    class_counts: Sequence[int] = ()  # training images of each class
    auxiliary: Images | None = None  # for a method with the setting `auxiliary`
    external: BackboneSource | None = None  # for a `backbone` that is a timm model or a file

    @property
    def classes(self) -> int:
        return sum(self.task_sizes)

    def network(
        self,
        name: str = "network",
        head: Callable[[int, int], nn.Module] = nn.Linear,
        adapt: Callable[[Backbone], Backbone] | None = None,
    ) -> Network:
        """A new network, whose weights depend on the run's seed and on `name` alone.

        A pretrained backbone starts from its own weights each time.
        """
        with seeded(self.seed, "weights", name):
            if self.external:
                backbone: Backbone = self.external.build(self.pixels.size)
            else:
                # A method that is recorded with its own backbone discards this one.
                ours = "convnet" if self.backbone == OWN_BACKBONE else self.backbone
                backbone = BACKBONES[ours]()
                backbone.normalisation = self.pixels.normalisation or backbone.normalisation
            classifier = head(backbone.feature_dim, self.classes)
            return Network(adapt(backbone) if adapt else backbone, classifier, self.bf16, backbone)

    def generator(self, *name: int | str) -> torch.Generator:
        """A random generator for an `Update`. It depends on the run's seed and `name` alone."""
        return keyed_generator(self.seed, "update", *name)


@dataclass(frozen=True)
class Request:
    """What a published recipe may depend on."""

    size: int = 32  # of the images: 32 for CIFAR, 64 for Tiny ImageNet, 224 for ImageNet
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the user's settings


class Method(nn.Module, ABC):
    """The constructor allocates all state, and `state_dict()` holds all of it."""

    class Settings(Schedule):
        backbone: str = "resnet18"
        """The feature extractor: one of ours, timm:NAME, a timm model's folder, or FILE.py."""

        alternatives: ClassVar[tuple[str, ...]] = ()  # choosing one clears the others' defaults

        @classmethod
        def recipe(cls, request: Request) -> Recipe:
            """The published values, where they differ from the fields' defaults."""
            return {}

        @field_validator("backbone")
        @classmethod
        def _known(cls, name: str) -> str:
            if name not in (*BACKBONES, OWN_BACKBONE) and not is_external(name):
                others = " Or give timm:NAME, a timm model's ./FOLDER, or FILE.py."
                raise ValueError(unknown("backbone", name, BACKBONES) + others)
            return name

    incremental: ClassVar[bool] = True  # False: all classes arrive as one task
    separated_softmax: ClassVar[bool] = False  # True: a task of one class is refused
    # Settings that the very first `Fit` does not depend on. Runs that differ only in these share
    # that fit. A subclass does not inherit them.
    later_settings: ClassVar[tuple[str, ...]] = ()
    # True: a task may hold more images of known classes, so `task.train.labels` may lie below
    # `task.new.start`, and `task.new` may be empty.
    accepts_known_classes: ClassVar[bool] = False
    # True: training uses the columns of classes not yet seen, so a finished run cannot be extended.
    needs_future_classes: ClassVar[bool] = False
    extendable_with: ClassVar[str | None] = None  # the KEY=VALUE that turns that off, if any
    # Settings that keep the contracts' tiny runs short, where the defaults are for large sets.
    contract_settings: ClassVar[Recipe] = {}
    default_classifier: ClassVar[str] = "own"  # of the setting `classifier`
    exemplars: int = 0  # the most images that the state may hold

    def __init__(self, settings: Settings, setup: Setup) -> None:
        super().__init__()
        self.settings, self.setup = settings, setup

    @classmethod
    def trains_no_network(cls, settings: Any) -> bool:
        """True if the backbone stays as it came. No profile or schedule then applies."""
        return False

    @classmethod
    def has_separated_softmax(cls, settings: Any) -> bool:
        """Override this where `separated_softmax` depends on a setting."""
        return cls.separated_softmax

    def chosen_values(self) -> dict[str, float | str]:
        """What the method has chosen from its images, such as a penalty. The run records it."""
        return {}

    @abstractmethod
    def plan(self, task: Task) -> list[Phase]:
        """The phases that learn `task`. Calling this changes nothing."""

    @abstractmethod
    def predict(self, images: Tensor) -> Tensor:
        """A score for every class. Evaluation keeps those of the classes seen so far."""
