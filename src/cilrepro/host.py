"""The cores and memory that this process may use, within a container's or a job's limits."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from cilrepro.errors import TooLarge

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_threads() -> int:
    """All of the cores, or fewer if OMP_NUM_THREADS says so."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(int(asked), cores()) if asked.isdecimal() and int(asked) else cores()


def free_memory() -> int:
    """In bytes. psutil sees the whole machine, even from inside a container."""
    used = psutil.Process().memory_info().rss
    free = [psutil.virtual_memory().available, *(limit - used for limit in _memory_limits())]
    if sys.platform == "linux" and (limit := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free.append(limit - psutil.Process().memory_info().vms)  # as from `ulimit -v`
    return min(free)


def require_memory(needed: float, what: str, advice: str) -> None:
    """Refuses the run, unless so many bytes are free."""
    if needed > (free := free_memory()):
        raise TooLarge(
            f"{what} needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} are free.\n"
            + advice
        )


def _memory_limits() -> list[int]:
    """Those of this process's control group and its ancestors, in either version of cgroups."""
    limits = []
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []:
        _, controller, group = line.split(":", 2)
        if controller in ("", "memory"):
            name, own = "memory.limit_in_bytes" if controller else "memory.max", Path(group[1:])
            for folder in (own, *own.parents):
                with suppress(OSError, ValueError):  # it is hidden, or its limit is "max"
                    limits.append(int((_CGROUPS / controller / folder / name).read_text()))
    return limits
