"""Devices, precision and threads."""

import ctypes
import platform
import sys
import warnings
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from string import ascii_lowercase
from typing import Literal, TypeVar

import torch
from pydantic import PositiveInt
from torch import nn

from cilrepro.errors import UserError
from cilrepro.host import default_threads
from cilrepro.models.backbones import Backbone
from cilrepro.settings import FrozenModel

M = TypeVar("M", bound=nn.Module)


class NumericSettings(FrozenModel):
    """The choices that change a run's bits, and so belong to its settings."""

    precision: Literal["auto", "fp32", "bf16"] = "auto"
    """auto: bf16 backbones where the hardware has bf16. Losses are always fp32."""
    threads: PositiveInt | None = None
    """CPU threads of one run. null: all cores, or as many as OMP_NUM_THREADS says."""


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    capture: bool = True  # on a GPU, replay each step as a CUDA graph
    compile: bool = False  # fuse the backbones' kernels with torch.compile

    @property
    def cuda(self) -> bool:
        return self.device.type == "cuda"

    @property
    def captures(self) -> bool:
        return self.cuda and self.capture

    @property
    def name(self) -> str:
        if self.cuda:
            return torch.cuda.get_device_name(self.device)
        return f"{torch.cpu.get_capabilities().get('cpu_name', platform.machine())} (CPU)"

    def bf16(self, numerics: NumericSettings) -> bool:
        """Emulated bf16 is slower than fp32, so `auto` asks for the instructions themselves."""
        if numerics.precision != "auto":
            return numerics.precision == "bf16"
        if self.cuda:
            return torch.cuda.is_bf16_supported(including_emulation=False)
        features = torch.cpu.get_capabilities()
        return bool(features.get("avx512_bf16") or features.get("amx_bf16"))

    def describe(self, numerics: NumericSettings) -> str:
        """What decides a run's bits besides its settings."""
        facts = [self.name, "bf16" if self.bf16(numerics) else "fp32"]
        if not self.cuda:
            facts.append(f"threads={numerics.threads or default_threads()}")
        if self.compile:
            facts.append("compiled")
        return ", ".join(facts)

    def place(self, model: M) -> M:
        """Moves a model here, with its convolutions in channels-last order."""
        for module in model.to(self.device).modules():
            if isinstance(module, nn.Conv2d):
                module.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
            elif self.compile and isinstance(module, Backbone):
                module.compile(dynamic=False)
        return model

    def tune(self, numerics: NumericSettings) -> None:
        """Sets the options that hold for the whole process."""
        if self.compile:  # all backbones share one limit, and each batch size counts against it
            import_module("torch._dynamo").config.recompile_limit = 64
        if self.cuda:
            torch.cuda.set_device(self.device)
            torch.set_num_threads(1)  # the host only plans epochs
            torch.backends.cudnn.benchmark = True
            torch.backends.cudnn.allow_tf32 = False  # fp32 means fp32
        else:
            torch.set_num_threads(numerics.threads or default_threads())
            _keep_freed_memory()


CPU = Hardware(torch.device("cpu"))


def find_device(name: str = "auto") -> torch.device:
    return find_devices(name)[0]


def find_devices(name: str = "auto") -> list[torch.device]:
    """The device of this name. `auto` gives every GPU that torch can use, or else the CPU."""
    if name == "cpu":
        return [torch.device("cpu")]
    if name.partition(":")[0] in ("mps", "xpu"):
        raise UserError(f"cilrepro does not support the device '{name}'. Choose cpu or cuda.")
    faults = {f"cuda:{index}": _gpu_fault(index) for index in range(torch.cuda.device_count())}
    usable = [gpu for gpu, fault in faults.items() if fault is None]
    if name == "auto":
        for gpu, fault in faults.items():
            if fault:
                instead = ", ".join(usable) or "the CPU"
                _warn_once(f"Using {instead}, since torch cannot use {gpu}: {fault}")
        return [torch.device(each) for each in usable or ["cpu"]]
    gpu = "cuda:0" if name == "cuda" else name
    if gpu not in faults:
        message = f"This machine has no device '{name}'. It has: {', '.join(['cpu', *usable])}."
        if gpu.startswith("cuda") and not torch.backends.cuda.is_built():
            message += f" torch {torch.__version__} was built without CUDA."
        raise UserError(message)
    if faults[gpu]:
        raise UserError(f"torch cannot use {gpu}: {faults[gpu]}\nOr choose the device cpu.")
    return [torch.device(gpu)]


def _gpu_fault(index: int) -> str | None:
    """Why torch cannot use a GPU that it counts. Opens no CUDA context, which would take memory."""
    with warnings.catch_warnings(action="ignore"):  # they repeat the answer
        try:
            torch.cuda.init()
            gpu = torch.cuda.get_device_properties(index)
        except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
            return str(error).strip().partition("\n")[0]
        builds = torch.cuda.get_arch_list()
    capability = 10 * gpu.major + gpu.minor
    if torch.version.hip or not builds or any(_runs_on(build, capability) for build in builds):
        return None
    return (
        f"{gpu.name} is sm_{capability}, and torch {torch.__version__} has kernels for "
        f"{', '.join(builds)}. Install a build of torch for this card."
    )


def _runs_on(build: str, capability: int) -> bool:
    """sm_80 runs on the later cards of its major version, and compute_80 on all later cards."""
    kind, _, number = build.partition("_")
    target = int(number.rstrip(ascii_lowercase))
    return target <= capability and (kind == "compute" or target // 10 == capability // 10)


@cache
def _warn_once(message: str) -> None:
    print(message, file=sys.stderr)


@cache
def _keep_freed_memory() -> None:
    """Stops glibc from returning activations to the kernel, only to fault them in each step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        ctypes.CDLL(None).mallopt(trim_threshold, 2**29)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)
