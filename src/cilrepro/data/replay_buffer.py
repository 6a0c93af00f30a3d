"""The replay buffer: a fixed number of slots for exemplars, on the device."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import torch
from torch import Tensor, nn

from cilrepro.data.batches import Draw, Sample
from cilrepro.data.images import ImageFormat, Images
from cilrepro.data.samplers import BufferSampler, EarlierClassSampler
from cilrepro.data.transforms.geometry import Transform


class ReplayBuffer(nn.Module):
    """Unaugmented images, their labels and, if `columns` is given, their logits."""

    images: Tensor
    labels: Tensor
    logits: Tensor
    filled: Tensor  # the slots in use, which are the first ones
    offered: Tensor  # the images that the reservoir has seen

    def __init__(self, slots: int, pixels: ImageFormat, columns: int = 0) -> None:
        super().__init__()
        self.slots, self.pixels = slots, pixels
        self.register_buffer("images", torch.zeros(slots, *pixels.stored, dtype=torch.uint8))
        self.register_buffer("labels", torch.zeros(slots, dtype=torch.int64))
        self.register_buffer("logits", torch.zeros(slots, columns))
        self.register_buffer("filled", torch.zeros((), dtype=torch.int64))
        self.register_buffer("offered", torch.zeros((), dtype=torch.int64))

    def first(self, count: int) -> Images:
        """The first `count` slots, as a source."""
        return Images(self.images[:count], self.labels[:count], self.pixels.weak, self.pixels.plain)

    def draw(
        self, size: int, transform: Transform | None = None, views: Mapping[str, Transform] = {}
    ) -> Draw:
        """`size` of the slots that are filled at the time of the step."""
        source, sampler = self.first(self.slots), BufferSampler(self.filled)
        return Draw(source, min(size, self.slots), transform, views, sampler)

    def draw_old(self, size: int, classes: int) -> Draw:
        """The same, among the images of the first `classes` classes. There may be none."""
        sampler = EarlierClassSampler(self.filled, self.labels, classes)
        return replace(self.draw(size), sampler=sampler)

    def offer(
        self, sample: Sample, noise: Tensor, capacity: int, logits: Tensor | None = None
    ) -> None:
        """Reservoir sampling into the first `capacity` slots. `noise` has a number per image."""
        count = len(sample.labels)
        place = torch.arange(count, device=noise.device)
        free = self.filled + place
        lot = (noise[:count] * (self.offered + place + 1)).long()
        slots = torch.where(free < capacity, free, lot.masked_fill(lot >= capacity, -1))
        fields = {"images": sample.raw, "labels": sample.labels}
        self.write(slots, **fields, **({} if logits is None else {"logits": logits}))
        self.filled.add_(count).clamp_(max=capacity)
        self.offered.add_(count)

    def write(self, slots: Tensor, **fields: Tensor) -> None:
        """Writes row i of each field to `slots[i]`, unless that is -1. The last writer wins.

        A GPU gives no order to writes that collide. So all rows that aim at one slot carry the
        same value: its last writer's, or what the slot holds now.
        """
        targets = slots.clamp(min=0)
        place = torch.arange(len(slots), device=slots.device)
        writer = torch.where(targets[:, None] == slots, place, -1).amax(dim=1)
        for name, values in fields.items():
            held = self.get_buffer(name)
            written = (writer >= 0).view(-1, *[1] * (held.dim() - 1))
            new, old = values.index_select(0, writer.clamp(min=0)), held.index_select(0, targets)
            held.index_copy_(0, targets, torch.where(written, new, old))

    def keep(self, slots: Tensor) -> None:
        """Drops all other exemplars, and moves these to the front. Not for use in a step."""
        for held in (self.images, self.labels, self.logits):
            held[: len(slots)] = held[slots]
            held[len(slots) :] = 0
        self.filled.fill_(len(slots))

    def thin(self, quotas: Sequence[int]) -> None:
        """Keeps the first `quotas[c]` exemplars of each class c, in class order."""
        labels = self.labels[: int(self.filled)]
        kept = [(labels == label).nonzero()[:quota, 0] for label, quota in enumerate(quotas)]
        self.keep(torch.cat([labels[:0], *kept]))

    def append(self, images: Tensor, labels: Tensor, logits: Tensor | None = None) -> None:
        """Fills the next free slots. Not for use in a step."""
        slots = slice(*accumulate([int(self.filled), len(labels)]))
        self.images[slots], self.labels[slots] = images, labels
        if logits is not None:
            self.logits[slots] = logits
        self.filled.add_(len(labels))
