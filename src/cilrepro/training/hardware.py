"""What the machine offers, and how a run uses it."""

import ctypes
import os
import platform
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Literal, TypeVar

import torch
from pydantic import PositiveInt
from torch import nn

from cilrepro.errors import UserError
from cilrepro.models.backbones import Backbone
from cilrepro.settings import Frozen

M = TypeVar("M", bound=nn.Module)


class Numerics(Frozen):
    """The choices that change a run's bits, and so belong to its settings."""

    precision: Literal["auto", "fp32", "bf16"] = "auto"
    """auto: bf16 backbones where the hardware has bf16. Losses are always fp32."""
    threads: PositiveInt | None = None
    """CPU threads of one run. null: all cores."""


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    capture: bool = True  # on a GPU, replay each step as a CUDA graph
    compile: bool = False  # fuse the backbones' kernels with torch.compile

    @property
    def cuda(self) -> bool:
        return self.device.type == "cuda"

    @property
    def name(self) -> str:
        if self.cuda:
            return torch.cuda.get_device_name(self.device)
        return f"{torch.cpu.get_capabilities().get('cpu_name', platform.machine())} (CPU)"

    def bf16(self, numerics: Numerics) -> bool:
        """Emulated bf16 is slower than fp32, so `auto` asks for the instructions themselves."""
        if numerics.precision != "auto":
            return numerics.precision == "bf16"
        if self.cuda:
            return torch.cuda.is_bf16_supported(including_emulation=False)
        features = torch.cpu.get_capabilities()
        return bool(features.get("avx512_bf16") or features.get("amx_bf16"))

    def describe(self, numerics: Numerics) -> str:
        """What decides a run's bits besides its settings."""
        facts = [self.name, "bf16" if self.bf16(numerics) else "fp32"]
        facts += [] if self.cuda else [f"threads={numerics.threads or cores()}"]
        return ", ".join(facts + ["compiled"] * self.compile)

    def place(self, model: M) -> M:
        """Moves a model here, with its convolutions in channels-last order."""
        for module in model.to(self.device).modules():
            if isinstance(module, nn.Conv2d):
                module.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
            elif self.compile and isinstance(module, Backbone):
                module.compile(dynamic=False)
        return model

    def tune(self, numerics: Numerics) -> None:
        """Sets the options that hold for the whole process."""
        if self.compile:  # all backbones share one limit, and each batch size counts against it
            import_module("torch._dynamo").config.recompile_limit = 64
        if self.cuda:
            torch.cuda.set_device(self.device)
            torch.set_num_threads(1)  # the host only plans epochs
            torch.backends.cudnn.benchmark = True
            torch.backends.cudnn.allow_tf32 = False  # fp32 means fp32
        else:
            torch.set_num_threads(numerics.threads or cores())
            _keep_freed_memory()


def find_device(name: str = "auto") -> torch.device:
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    chosen = {"auto": gpus[0] if gpus else "cpu", "cuda": "cuda:0"}.get(name, name)
    if chosen not in ("cpu", *gpus):
        raise UserError(
            f"This machine has no device '{name}'. It has: {', '.join(['cpu', *gpus])}."
        )
    return torch.device(chosen)


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _keep_freed_memory() -> None:
    """Stops glibc from returning activations to the kernel, only to fault them in each step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        ctypes.CDLL(None).mallopt(trim_threshold, 2**29)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)
