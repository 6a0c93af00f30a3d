"""A backbone with a head, from raw pixels to logits."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from cilrepro.models.backbones import MEAN, STD, Backbone

T = TypeVar("T")


class Output(NamedTuple):
    logits: Tensor  # (count, classes), for all classes from the start
    features: Tensor


class Network(nn.Module):
    """Only the backbone computes in bf16. The head, and so every loss, is in fp32."""

    scale: Tensor
    offset: Tensor

    def __init__(
        self, backbone: Backbone, head: nn.Module, bf16: bool, body: Backbone | None = None
    ) -> None:
        """`body` says what input is needed, where `backbone` is a method's wrapper around it."""
        super().__init__()
        self.backbone, self.bf16 = backbone, bf16
        self.head: Any = head
        self.scaling = body.scaling if body else None
        mean, std = map(torch.tensor, body.normalisation if body else (MEAN, STD))
        self.register_buffer("scale", 1 / (255 * std))
        self.register_buffer("offset", -mean / std)

    def forward(self, images: Tensor) -> Output:
        """`images` is (count, height, width, 3), with values from 0 to 255."""
        features = self.features(images)
        return Output(self.head(features), features)

    def features(self, images: Tensor) -> Tensor:
        return self.through(self.backbone, images).float()

    def through(self, part: Callable[[Tensor], T], images: Tensor) -> T:
        """Prepares the images, and calls a function of the backbone in its precision."""
        images = self.scaling(images) if self.scaling else images
        # A CPU vectorises over a whole row of pixels, but not over the three channels of one.
        width = images.shape[2] if images.is_contiguous() else 1
        offset, scale = (each.expand(width, 3).contiguous() for each in (self.offset, self.scale))
        x = torch.addcmul(offset, images, scale).permute(0, 3, 1, 2)  # channels-last
        # Autocast's cache of converted weights must not outlive a captured step.
        with (
            torch.autocast(x.device.type, torch.bfloat16, cache_enabled=False)
            if self.bf16
            else nullcontext()
        ):
            return part(x)
