"""Computes a frozen network's features once for each image.

Batches have one size, and each gets one thread. So an image's features have the same bits
whichever images come with it, however many cores there are, and whatever the cache held before.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import torch
from filelock import Timeout
from torch import Tensor

from cilrepro.data.seeding import keyed_generator
from cilrepro.errors import Failed
from cilrepro.files import digest
from cilrepro.models.network import Network
from cilrepro.models.tensor_hash import tensor_hash
from cilrepro.pretrained.feature_cache import FeatureCache, image_key
from cilrepro.weights.info import BackboneInfo

_CPU_PIXELS, _GPU_PIXELS = 4 * 224 * 224, 64 * 224 * 224  # in a batch
_LARGEST_BATCH = 64

Rows = dict[bytes, np.ndarray]


class Extractor:
    """Make a new one when the network's weights or device change."""

    def __init__(self, network: Network, info: BackboneInfo, size: int, cache: Path | None) -> None:
        """`size` is the side of the images, before the network scales them."""
        self._network, self._device = network, network.scale.device
        pixels = _CPU_PIXELS if self._device.type == "cpu" else _GPU_PIXELS
        self._batch = min(max(1, pixels // (info.size or size) ** 2), _LARGEST_BATCH)
        self._cache = FeatureCache(cache / self._key(network, info, size)) if cache else None

    def __call__(self, images: Tensor, report: Callable[[int, int], object]) -> Tensor:
        """`report` is told the number of images done so far, and how many were just computed."""
        keys = [image_key(image) for image in images.cpu().numpy()]
        found = self._cache.read(keys) if self._cache else {}
        starts = range(0, len(keys), self._batch)
        for wait in (False, True):  # first the batches that no other process is working on
            batches = [slice(start, start + self._batch) for start in starts]
            batches = [each for each in batches if not found.keys() >= set(keys[each])]
            with _fixed_kernels(), self._workers(len(batches)) as spread:
                work = partial(self._fill, images, keys, wait)
                for rows, computed in spread(work, batches):
                    found |= rows
                    report(sum(key in found for key in keys), computed)
        report(len(keys), 0)
        return torch.from_numpy(np.stack([found[key] for key in keys])).to(self._device)

    def _fill(
        self, images: Tensor, keys: Sequence[bytes], wait: bool, batch: slice
    ) -> tuple[Rows, int]:
        """A batch's features, and how many of them had to be computed."""
        images, keys = images[batch], keys[batch]
        if self._cache is None:
            return dict(zip(keys, self._forward(images), strict=True)), len(keys)
        try:
            with self._cache.claim(keys[0], wait):
                if (rows := self._cache.read(keys)).keys() >= set(keys):
                    return rows, 0
                self._cache.write(rows := dict(zip(keys, self._forward(images), strict=True)))
                return rows, len(keys)
        except Timeout:
            return {}, 0

    @torch.no_grad()
    def _forward(self, images: Tensor) -> np.ndarray:
        filler = images[:1].expand(self._batch - len(images), -1, -1, -1)
        batch, network = torch.cat([images, filler]).to(self._device), self._network
        features = network.through(network.backbone.forward, batch).float()  # never compiled
        if not features.isfinite().all():
            raise Failed("The backbone's features are not finite. Check its weights and input.")
        return features[: len(images)].cpu().numpy()

    @contextmanager
    def _workers(self, batches: int) -> Iterator[Callable]:
        """A `map` that gives each of the run's threads its own batch, so none waits for another."""
        threads = torch.get_num_threads()
        if threads == 1 or not batches or self._device.type != "cpu":
            yield map
            return
        pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
        try:
            yield pool.map
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)  # the workers also changed the default of new threads

    def _key(self, network: Network, info: BackboneInfo, size: int) -> str:
        """The features of a fixed image stand for all code, libraries and hardware."""
        generator = keyed_generator("probe")
        probe = torch.randint(256, (1, size, size, 3), generator=generator, dtype=torch.uint8)
        with _fixed_kernels(), self._workers(1) as spread:
            (features,) = spread(self._forward, [probe])
        described = info.model_dump(mode="json", exclude={"name"})
        weights = tensor_hash(network.state_dict())
        return digest([weights, described, network.bf16, features.tobytes().hex()])


@contextmanager
def _fixed_kernels() -> Iterator[None]:
    """Kernels that cuDNN chose by timing would give each process other bits, and another key."""
    cudnn = torch.backends.cudnn
    before = cudnn.benchmark, cudnn.deterministic
    cudnn.benchmark, cudnn.deterministic = False, True
    try:
        yield
    finally:
        cudnn.benchmark, cudnn.deterministic = before
