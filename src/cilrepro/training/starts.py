"""A store of first tasks, so that runs which begin alike train their beginning once."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from filelock import FileLock
from safetensors.torch import load_file
from torch import Tensor, nn

from cilrepro.files import digest, write_whole
from cilrepro.methods.core import Fit
from cilrepro.training.checkpoint import serialise


@dataclass(frozen=True)
class Starts:
    folder: Path
    context: object  # what the runner cannot know: the data's fingerprint and the shared code


class Start:
    """One shared `Fit`. Make it while the modules still have their starting weights."""

    def __init__(self, store: Starts, fit: Fit, facts: object, probes: object) -> None:
        self._modules = nn.ModuleList(dict.fromkeys([*fit.optimise, *fit.train_mode]))
        weights = hashlib.sha256(serialise(self._modules.state_dict(), None)).hexdigest()
        roles = [(m in fit.optimise, m in fit.train_mode) for m in self._modules]
        schedule = fit.schedule.but()
        draws = [
            repr((name, d.size or schedule.batch_size, d.view or d.source.view, d.views, d.sampler))
            for name, d in fit.data.items()
        ]
        work = [fit.shared, fit.name, fit.clip, dict(fit.noise), schedule.model_dump(), draws]
        self.key = key = digest([store.context, facts, work, roles, weights])
        self._file = store.folder / f"{key}.safetensors"
        # Evaluation leaves the weights alone, so runs that evaluate differently share them too.
        self._curve = store.folder / f"{key}-{digest(probes)}.safetensors" if fit.monitor else None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Raises `filelock.Timeout` while another run is training this start."""
        if self._stored:
            yield
        else:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._file.with_suffix(".lock"), timeout=0):
                yield

    def load(self) -> Tensor | None:
        """If it is stored, puts the modules into their final state and returns the curve."""
        if not self._stored:
            return None
        state = load_file(self._file)
        torch.set_rng_state(state.pop("random"))
        self._modules.load_state_dict(state)
        return load_file(self._curve)["curve"] if self._curve else torch.zeros((0, 5)).int()

    def save(self, curve: Tensor) -> None:
        state = self._modules.state_dict() | {"random": torch.get_rng_state()}
        write_whole(self._file, serialise(state, None))
        if self._curve:
            write_whole(self._curve, serialise({"curve": curve}, None))

    @property
    def _stored(self) -> bool:
        return all(file.exists() for file in (self._file, self._curve) if file)
