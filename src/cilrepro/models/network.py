"""A backbone with a head, from raw pixels to logits."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from cilrepro.models.backbones import Backbone

T = TypeVar("T")
# CIFAR-100's statistics serve every set: measuring a set's own would read future tasks.
MEAN, STD = (0.5071, 0.4867, 0.4408), (0.2675, 0.2565, 0.2761)


class Output(NamedTuple):
    logits: Tensor  # (count, classes), for all classes from the start
    features: Tensor


class Network(nn.Module):
    """Only the backbone computes in bf16. The head, and so every loss, is in fp32."""

    scale: Tensor
    offset: Tensor

    def __init__(self, backbone: Backbone, head: nn.Module, bf16: bool) -> None:
        super().__init__()
        self.backbone, self.bf16 = backbone, bf16
        self.head: Any = head
        mean, std = torch.tensor(MEAN), torch.tensor(STD)
        self.register_buffer("scale", 1 / (255 * std))
        self.register_buffer("offset", -mean / std)

    def forward(self, images: Tensor) -> Output:
        """`images` is (count, height, width, 3), with values from 0 to 255."""
        features = self.features(images)
        return Output(self.head(features), features)

    def features(self, images: Tensor) -> Tensor:
        return self.through(self.backbone, images).float()

    def through(self, part: Callable[[Tensor], T], images: Tensor) -> T:
        """Normalises the images, and calls a function of the backbone in its precision."""
        x = torch.addcmul(self.offset, images, self.scale).permute(0, 3, 1, 2)  # channels-last
        # Autocast's cache of converted weights must not outlive a captured step.
        with (
            torch.autocast(x.device.type, torch.bfloat16, cache_enabled=False)
            if self.bf16
            else nullcontext()
        ):
            return part(x)
