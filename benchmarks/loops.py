"""The training loops that the benchmarks compare: a plain PyTorch one, and our runner's."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.nn.functional import cross_entropy, mse_loss
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

from cilrepro.config.layers import resolve_settings
from cilrepro.config.profiles import load_profile
from cilrepro.core.loading import load_method
from cilrepro.datasets.catalogue import Catalogue
from cilrepro.datasets.images import ImageSet, Split
from cilrepro.models.backbones import BACKBONES
from cilrepro.models.network import MEAN, STD
from cilrepro.training.checkpoint import Checkpoint
from cilrepro.training.hardware import Hardware
from cilrepro.training.runner import Runner

BATCH = 32
PLAIN = transforms.Compose([transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
AUGMENTED = transforms.Compose(
    [transforms.RandomCrop(32, padding=4), transforms.RandomHorizontalFlip(), PLAIN]
)


def load_images(data: str | None) -> ImageSet:
    """The given set, or noise in the shape of CIFAR-100: speed does not depend on the content."""
    if data:
        catalogue = Catalogue(Path("data"), {})
        return catalogue.prepare(data).load(catalogue.images)
    random = np.random.default_rng(0)
    train, test = (
        Split(
            random.integers(256, size=(100 * n, 32, 32, 3), dtype=np.uint8),
            np.arange(100).repeat(n),
        )
        for n in (500, 100)
    )
    return ImageSet([str(label) for label in range(100)], train, test)


class PILDataset(Dataset):
    """Serves images as torchvision's CIFAR class does."""

    def __init__(self, split: Split, transform: Callable[[Any], Any] = lambda x: x) -> None:
        self.images, self.targets, self._transform = split.images, split.labels.tolist(), transform

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, index: int) -> tuple[Any, int]:
        return self._transform(Image.fromarray(self.images[index])), self.targets[index]


def plain_steps(method: str, data: ImageSet, device: torch.device) -> Iterator[None]:
    """`finetune` or `mitm` on resnet18, as commonly written: fp32, default layout, DataLoader."""
    cuda = device.type == "cuda"
    second_task = (data.train.labels >= 10) & (data.train.labels < 20)
    split = Split(data.train.images[second_task], data.train.labels[second_task])
    loader = DataLoader(
        PILDataset(split, AUGMENTED),
        BATCH,
        shuffle=True,
        num_workers=4 if cuda else 0,  # on a CPU, workers would take cores from the network
        pin_memory=cuda,
        persistent_workers=cuda,
    )
    network = nn.Sequential(BACKBONES["resnet18"](), nn.Linear(512, 100)).to(device)
    leading, trailing = deepcopy(network), deepcopy(network).requires_grad_(False)
    optimiser = torch.optim.SGD([*network.parameters(), *leading.parameters()], 0.01, momentum=0.9)
    while True:
        for images, labels in loader:
            x, y = images.to(device, non_blocking=True), labels.to(device, non_blocking=True)
            logits = network(x)
            if method == "mitm":
                lead = leading(x)[:, 10:20]
                loss = cross_entropy(lead, y - 10) + mse_loss(logits[:, 10:20], lead.detach())
                loss = loss + mse_loss(logits[:, :10], trailing(x)[:, :10])
            else:
                loss = cross_entropy(logits[:, :20], y)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            yield


def runner_steps(
    method: str, data: ImageSet, hardware: Hardware, sharing: int = 1, **chosen: Any
) -> Iterator[object]:
    """The `paper` profile from its second task on, with checkpoints and without evaluation."""
    settings = resolve_settings(method, load_profile("paper"), {"eval_every": 0} | chosen)
    with TemporaryDirectory() as folder:
        checkpoint = Checkpoint(Path(folder) / "checkpoint", sharing)
        runner = Runner(load_method(method), settings, 0, data, hardware, checkpoint)
        runner.at.task = 1
        yield from runner.run()
