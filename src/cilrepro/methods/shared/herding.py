"""iCaRL's choice of exemplars, which Murata's base methods share."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from cilrepro.core import ReplayBuffer, Task, class_features
from cilrepro.models.network import Network

_HERDING_STEPS = 1000


def herd(features: Tensor, count: int) -> list[int]:
    """Herding: picks rows in turn, so that their mean stays nearest to the mean of all."""
    points = normalize(features).cpu()
    direction = mean = points.mean(dim=0)
    chosen: dict[int, None] = {}
    for _ in range(_HERDING_STEPS):
        if len(chosen) >= count:
            break
        best = int((points @ direction).argmax())
        chosen[best] = None
        direction = direction + mean - points[best]
    return list(chosen | dict.fromkeys(range(len(points))))[:count]


def store_herded(memory: ReplayBuffer, network: Network, task: Task, quotas: list[int]) -> None:
    """Cuts each old class to its quota, and herds that of each new one."""
    memory.thin(quotas[task.old])
    start = 0
    for features, quota in zip(class_features(network, task.train), quotas[task.new], strict=True):
        chosen = torch.tensor(herd(features, quota), dtype=torch.int64, device=features.device)
        memory.append(*task.train.read(start + chosen))
        start += len(features)
