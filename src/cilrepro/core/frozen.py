"""What methods that train no network are built from."""

from collections.abc import Iterator
from typing import Literal

import torch
from torch import Tensor, nn

from cilrepro.core.method import Method, Recipe, Request, Setup
from cilrepro.data.batches import Draw, sweep
from cilrepro.data.tasks import Task
from cilrepro.pretrained.extraction import Extractor
from cilrepro.pretrained.progress import ExtractionProgress
from cilrepro.weights.info import is_external
from cilrepro.weights.pinned import VIT_BASE, VIT_SMALL

_CHUNK = 256  # images in memory at once
_FEW = 4  # fewer images are not worth the extractor's batches, unless they are cached


class FrozenSettings(Method.Settings):
    protocol: Literal["default", "published"] = "default"
    """Of a frozen backbone. published: RanPAC's ViT-B/16, on pixels from 0 to 1."""

    @staticmethod
    def pretrained(request: Request) -> bool:
        """Whether the user asks for a timm or .py backbone, by name or through `protocol`."""
        chosen = request.chosen
        return chosen.get("protocol") == "published" or is_external(str(chosen.get("backbone")))

    @classmethod
    def recipe(cls, request: Request) -> Recipe:
        if request.chosen.get("protocol") != "published":
            return {"backbone": VIT_SMALL.name}
        unnormalised = {"input_mean": (0, 0, 0), "input_std": (1, 1, 1)}
        return {"protocol": "published", "backbone": VIT_BASE.name, **unnormalised}


class FrozenNetwork(nn.Module):
    """The run's backbone, which is never trained. Call it on images for their features.

    Those of a timm or .py backbone are kept on disk during a run, and other runs reuse them.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.network = setup.network(head=lambda features, classes: nn.Identity()).eval()
        self.feature_dim = self.network.backbone.feature_dim
        self._setup, self._progress = setup, ExtractionProgress()
        self._extractors: dict[torch.device, Extractor] = {}
        self.register_load_state_dict_post_hook(_forget_extractors)

    def train(self, mode: bool = True) -> "FrozenNetwork":
        return super().train(False)

    def forward(self, images: Tensor) -> Tensor:
        return self._features(images, "Features of test images", 0, images.shape[0])

    def batches(self, task: Task) -> Iterator[tuple[Tensor, Tensor]]:
        """The features and labels of a task's unaugmented images, in order, a batch at a time."""
        title, done = f"Features of task {task.index + 1}", 0
        for sample in sweep(Draw(task.train, _CHUNK)):
            yield self._features(sample.images, title, done, len(task.train)), sample.labels
            done += len(sample.labels)

    def _features(self, images: Tensor, title: str, before: int, total: int) -> Tensor:
        source = self._setup.external
        if source is None or images.requires_grad or torch.compiler.is_exporting():
            return self.network.features(images)
        if len(images) < (1 if source.feature_cache else _FEW):
            return self.network.features(images)
        if (device := self.network.scale.device) not in self._extractors:
            size, cache = self._setup.pixels.size, source.feature_cache
            self._extractors = {device: Extractor(self.network, source.info, size, cache)}

        def report(done: int, computed: int) -> None:
            if source.feature_cache:  # a run, and not a stored model's prediction
                self._progress.show(title, before + done, total, computed)

        return self._extractors[device](images, report)


def _forget_extractors(frozen: FrozenNetwork, _: object) -> None:
    frozen._extractors = {}
