"""Replays a training step as a CUDA graph: one launch in place of several hundred.

A graph is trusted only after it has repeated a few eager steps. Each of those is first replayed
and undone, and then taken eagerly. So the proof leaves the run exactly as eager steps would.
"""

import warnings
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

_EAGER_STEPS = 2  # before a capture: they choose cuDNN's kernels and make the optimiser's state
_PROOF_STEPS = 3
WARM_UP = _EAGER_STEPS + _PROOF_STEPS


class Watched(NamedTuple):
    """Tensors that a step changes, and by what share of that change a replay may miss it."""

    name: str
    tensors: list[Tensor]
    tolerance: float


class CudaGraphs:
    """One graph for each batch size. The current stream must not be the default one."""

    def __init__(self, step: Callable[[int], None], watched: Callable[[], list[Watched]]) -> None:
        """`watched` must give every tensor that outlives a step and that the step changes."""
        self._step, self._watched = step, watched
        self._calls: Counter[int] = Counter()
        self._graphs: dict[int, torch.cuda.CUDAGraph] = {}

    def run(self, size: int) -> str | None:
        """Takes one step. Returns the reason, if later steps must not be captured."""
        self._calls[size] += 1
        if self._calls[size] > WARM_UP:
            self._graphs[size].replay()
        elif self._calls[size] > _EAGER_STEPS:
            return self._prove(size)
        elif self._calls[size] < _EAGER_STEPS:
            self._step(size)
        elif self._step_waits(size):  # found early, since a failed capture can leave CUDA unusable
            return "it reads a tensor's value on the host, or copies one from there"
        return None

    def close(self) -> None:
        """Frees the graphs now. The garbage collector might do so during a later capture."""
        torch.cuda.current_stream().synchronize()
        self._graphs.clear()

    def _step_waits(self, size: int) -> bool:
        with warnings.catch_warnings(record=True, action="always") as caught:
            torch.cuda.set_sync_debug_mode("warn")
            try:
                self._step(size)
            finally:
                torch.cuda.set_sync_debug_mode("default")
        return any("called a synchronizing" in str(each.message) for each in caught or ())

    def _prove(self, size: int) -> str | None:
        groups, fault = self._watched(), None
        before = [[tensor.clone() for tensor in group.tensors] for group in groups]
        gpus = {t.device for group in groups for t in group.tensors if t.is_cuda}
        with torch.random.fork_rng(devices=gpus):
            try:
                if size not in self._graphs:
                    self._capture(size)
                self._graphs[size].replay()
            except RuntimeError as error:
                fault = "capturing it failed: " + str(error).strip().partition("\n")[0]
        replayed = [[tensor.clone() for tensor in group.tensors] for group in groups]
        for group, values in zip(groups, before, strict=True):
            for tensor, value in zip(group.tensors, values, strict=True):
                tensor.copy_(value)
        self._step(size)
        for group, start, end in zip(groups, before, replayed, strict=True):
            change = _distance(group.tensors, start)
            if not (fault or _distance(group.tensors, end) <= group.tolerance * change):
                fault = f"a captured step and an eager one disagree in {group.name}"
        return fault

    def _capture(self, size: int) -> None:
        self._graphs[size] = torch.cuda.CUDAGraph()
        # cuBLAS keeps a workspace per stream. Runs that replay side by side would
        # overwrite each other's if they all captured on torch's shared stream.
        with torch.cuda.graph(self._graphs[size], stream=torch.cuda.current_stream()):
            self._step(size)


def _distance(ones: list[Tensor], others: list[Tensor]) -> float:
    """The sum of the absolute differences. An infinity is equal to itself."""
    pairs = zip(ones, others, strict=True)
    gaps = (a.double().nan_to_num() - b.double().nan_to_num() for a, b in pairs)
    return float(sum(gap.abs().sum() for gap in gaps))
