"""The file that a run resumes from, and the pace at which it is written."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic

from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from cilrepro.files import write_whole

INTERVAL = 10.0  # seconds
MAX_SHARE = 0.02  # of the time


@dataclass
class Position:
    """The work that is done."""

    task: int = 0
    phase: int = 0  # in the task
    phase_step: int = 0
    task_step: int = 0  # counts monitored steps only
    step: int = 0
    seconds: float = 0.0
    machines: list[str] = field(default_factory=list)  # more than one: the bits are a mixture


Groups = dict[str, dict[str, Tensor]]


def serialise(tensors: Mapping[str, Tensor], header: object) -> bytes:
    """safetensors wants contiguous tensors that share no memory."""
    copies = {
        name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()
    }
    # One metadata key only: safetensors writes several in a random order.
    return save(copies, metadata={"cilrepro": json.dumps(header)})


class Checkpoint:
    def __init__(self, path: Path, sharing: int = 1) -> None:
        """`sharing` runs take turns in this process, and all of them wait while one saves."""
        self._path, self._sharing = path, sharing
        self._next = monotonic() + INTERVAL

    def due(self) -> bool:
        return monotonic() >= self._next

    def write(self, position: Position, groups: Groups) -> None:
        start = monotonic()
        tensors = {f"{group}/{name}": t for group in groups for name, t in groups[group].items()}
        write_whole(self._path, serialise(tensors, asdict(position)))
        cost = (monotonic() - start) * self._sharing
        self._next = monotonic() + max(INTERVAL, cost / MAX_SHARE)

    def read(self) -> tuple[Position, Groups] | None:
        if not self._path.exists():
            return None
        groups: Groups = {}
        with safe_open(self._path, framework="pt") as file:
            for key in file.keys():  # noqa: SIM118 (not a dict)
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
            return Position(**json.loads(file.metadata()["cilrepro"])), groups
