"""A cache of trained first tasks, so that runs which begin alike train their first once.

Runs begin alike if they agree in their code, data, seed, hardware and every setting, except for
the `later_settings` that the method's own class names.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from torch import Tensor

from cilrepro.core import Method
from cilrepro.files import digest, write_atomic
from cilrepro.models.tensor_hash import tensor_hash
from cilrepro.training.task_models import KeepSettings
from cilrepro.training.tensor_files import Damaged, read_checked, serialise_checked

_AFTER_A_BOUNDARY = ("eval_dense", "min_acc_scan")  # the runner reads these from the second task


@dataclass(frozen=True)
class FirstTaskCache:
    folder: Path
    context: object  # what the runner cannot know: the hashes of the data and of the code


def later_settings(kind: type[Method]) -> tuple[str, ...]:
    """Never inherited: a subclass may read any setting in its first task."""
    return vars(kind).get("later_settings", ())


class SharedFirstTask:
    """A method's first `Fit`. Make it while the method still has its starting weights."""

    def __init__(
        self, store: FirstTaskCache, method: Method, settings: dict[str, Any], facts: object
    ) -> None:
        self._method, kind = method, type(method)
        later = (*later_settings(kind), *_AFTER_A_BOUNDARY)
        if KeepSettings.free_beside(kind.Settings):
            later += tuple(KeepSettings.names())
        if "tasks" in later:  # these say the same in other words; `facts` has the first task's size
            later += ("first_task", "task_sizes")
        read = {name: value for name, value in settings.items() if name not in later}
        weights = tensor_hash(method.state_dict())
        self.key = digest([store.context, kind.__qualname__, read, facts, weights])
        self._file = store.folder / f"{self.key}.safetensors"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Raises `filelock.Timeout` while another run is training this first task."""
        if self._file.exists():
            yield
        else:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._file.with_suffix(".lock"), timeout=0):
                yield

    def load(self) -> Tensor | None:
        """If it is stored, puts the method into its final state and returns the curve."""
        if not self._file.exists():
            return None
        try:
            state, _ = read_checked(self._file)
        except Damaged as damage:
            damage.warn("The first task is trained again.")
            self._file.unlink(missing_ok=True)
            return None
        torch.set_rng_state(state.pop("/random"))
        curve = state.pop("/curve")
        self._method.load_state_dict(state)
        return curve

    def save(self, curve: Tensor) -> None:
        """In one file, so that a curve never meets another run's weights."""
        state = self._method.state_dict() | {"/random": torch.get_rng_state(), "/curve": curve}
        with FileLock(self._file.with_suffix(".writing")):  # two runs may both replace a bad file
            write_atomic(self._file, serialise_checked(state, {}))
