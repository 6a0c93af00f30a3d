"""Loads a finished run's model as a classifier, for any method."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from cilrepro.config.prepared import find_prepared
from cilrepro.core import LinearClassifier
from cilrepro.core.loading import load_method
from cilrepro.data.images import ImageFormat
from cilrepro.errors import UserError
from cilrepro.evaluation.evaluator import batch_size
from cilrepro.files import digest, user_cache
from cilrepro.serving.image_paths import image_paths, read_images
from cilrepro.serving.stored_score import State, fit_score, read_score, score_of, write_score
from cilrepro.store.checksums import checksum
from cilrepro.store.folder import MODEL, SCORE, RunFolder
from cilrepro.store.method_copies import trusted_source
from cilrepro.store.migrations.method_names import with_current_names
from cilrepro.training.backbones import feature_cache, for_stored_model
from cilrepro.training.building import build_method
from cilrepro.training.classifiers import ClassifierSettings, fit_stored
from cilrepro.training.features import predict_with_features
from cilrepro.training.hardware import Hardware, find_device
from cilrepro.training.scoring import split_state

File = str | PathLike[str]
NO_SCORE = "This run has no score, since it was stored without one and its images are not at hand."
_MOST_FEATURES = 4096  # a score holds a square matrix of them


class Guess(NamedTuple):
    path: str
    top: list[tuple[str, float]]  # classes and their scores, the best first
    familiar: bool


def method_source(folder: RunFolder, named: File | None) -> str:
    """The name of a run's method, or the file to load it from. `named` is one that is trusted."""
    if named is None:
        method = folder.spec().method
        if not method.endswith(".py"):
            return method
        return str(with_current_names(trusted_source(folder), folder))
    file = Path(named).expanduser()
    stored = file.is_file() and file.resolve().is_relative_to(folder.path.resolve())
    return str(with_current_names(file, folder) if stored else named)


def _earlier_model(folder: RunFolder, task: int, tasks: int, incremental: bool) -> Path:
    if not 1 <= task <= tasks:
        raise UserError(f"{folder.path} has the tasks 1 to {tasks}, so task cannot be {task}.")
    if not incremental:
        raise UserError(f"{folder.path} learned all tasks at once, so it has only its last model.")
    return folder.kept_model(task)


class Classifier(nn.Module):
    """Maps images of shape (count, size, size, 3), from 0 to 255, to an output for each class."""

    def __init__(
        self,
        folder: RunFolder,
        device: str,
        source: File | None,
        task: int | None = None,
        backbone: File | None = None,
        *,
        cache: Path | None = None,
        fp32: bool = False,
    ) -> None:
        """`task`, from 1, asks for the model of that task's end, which has its classes only.

        `cache` is a folder for a frozen backbone's features.
        """
        super().__init__()
        spec, file = folder.spec(), folder.path / MODEL
        if not file.exists():
            raise UserError(
                f"{folder.path} has no {MODEL}: it is a dump. Where the pipeline trained this "
                f"run, its folder is data/runs/{folder.record()['key']}."
            )
        kind, data = load_method(method_source(folder, source)), spec.data
        sizes, counts = spec.task_sizes, spec.class_counts
        if task is not None and task != len(sizes):
            file = _earlier_model(folder, task, len(sizes), kind.incremental)
            for run in reversed(spec.extends):
                if task <= run.tasks:  # it was built for the classes known then
                    sizes, counts = sizes[: run.tasks], run.class_counts
        self.run, self.spec, self._file, self._tasks = folder, spec, file, len(sizes[:task])
        self._twin = partial(Classifier, folder, device, source, task, backbone, fp32=fp32)
        self.known = spec.class_order[: sum(sizes[:task])]  # the dropped classes too
        self.classes, self.size = spec.kept(self.known), data.size
        self._kept = [label for label, name in enumerate(self.known) if name not in spec.dropped]
        external = for_stored_model(spec, folder, backbone)
        external = external and replace(external, feature_cache=cache)
        pixels = ImageFormat(
            tuple(spec.stored_shape), data.size, data.shift, data.mirror, data.min_area
        )
        settings, hardware = (
            spec.settings | ({"precision": "fp32"} if fp32 else {}),
            Hardware(find_device(device)),
        )
        self.method = build_method(
            kind, settings, spec.seed, hardware, pixels, sizes, counts, external
        )
        self.requires_grad_(False).eval()
        try:
            self._load(load_file(file), ClassifierSettings.of(kind, spec.settings))
        except (SafetensorError, RuntimeError) as error:
            raise UserError(f"{file} is damaged, or is another method's: {error}") from None

    def _load(self, state: dict[str, Tensor], chosen: ClassifierSettings) -> None:
        own, statistics = split_state(state)
        self.method.load_state_dict(own)
        self._fitted = None if chosen.classifier == "own" else fit_stored(statistics, chosen)

    @property
    def _device(self) -> torch.device:
        """The current device, which changes if the caller uses `.to()`."""
        return next(chain(self.parameters(), self.buffers())).device

    def forward(self, images: Tensor) -> Tensor:
        if (images := torch.as_tensor(images)).shape[1:] != (self.size, self.size, 3):
            shape = f"(count, {self.size}, {self.size}, 3)"
            raise UserError(f"The model takes the shape {shape}, not {tuple(images.shape)}.")
        return self.outputs(images)[:, self._kept]

    def outputs(self, images: Tensor) -> Tensor:
        """One for each of the `known` classes, which is −∞ for a dropped one."""
        if self._fitted is None:
            return self._hiding(self.method.predict(images.to(self._device)))
        return self.outputs_and_features(images)[0]

    def outputs_and_features(self, images: Tensor) -> tuple[Tensor, Tensor]:
        outputs, features = predict_with_features(self.method, images.to(self._device))
        if self._fitted is not None:
            outputs = LinearClassifier(*(each.to(self._device) for each in self._fitted))(features)
        return self._hiding(outputs), features

    def answer(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The same for any method: where it shows no features, its outputs serve as those."""
        with suppress(UserError):
            outputs, features = self.outputs_and_features(images)
            if features.shape[1] <= _MOST_FEATURES:
                return outputs.float(), features
        own = self.method.predict(images.to(self._device))[:, : len(self.known)].float()
        return self._hiding(own) if self._fitted is None else self.outputs(images), own.clamp(
            -1e9, 1e9
        )

    def _hiding(self, outputs: Tensor) -> Tensor:
        outputs = outputs[:, : len(self.known)]
        if self.classes == self.known:
            return outputs
        dropped = [name in self.spec.dropped for name in self.known]
        return outputs.masked_fill(torch.tensor(dropped, device=outputs.device), -torch.inf)

    @cached_property
    def score_state(self) -> State | None:
        """The run's own score. A run without one gets it from its images, if they are at hand."""
        model = checksum(self._file)
        cached = user_cache() / "scores" / f"{digest([model, self.spec.dropped])}.safetensors"
        if state := read_score(self.run.path / SCORE, model) or read_score(cached, model):
            return state
        places = find_prepared((data for data, _ in self.spec.task_images()), self.run.path)
        # A frozen backbone's features of those images are mostly in the cache.
        twin = self._twin(cache=next(map(feature_cache, places.values()), None))
        if state := fit_score(twin.answer, self.spec, self._tasks, places, None):
            with suppress(OSError):
                write_score(cached, model, state)
        return state

    def keep_score(self, places: Mapping[str, Path], earlier: State | None = None) -> None:
        """Gives a new run its score. `earlier` is that of the run which it extends."""
        if state := fit_score(self.answer, self.spec, self._tasks, places, earlier):
            write_score(self.run.path / SCORE, checksum(self._file), state)
        else:
            raise UserError("It needs the images of all tasks, and some are not at hand.")

    def scored(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The outputs and scores of the `classes`, and whether each image is familiar.

        Without a score, the second is NaN and every image counts as familiar.
        """
        if self.score_state is None:
            outputs = self(images)
            return (
                outputs,
                torch.full_like(outputs, torch.nan),
                torch.ones(len(outputs), dtype=torch.bool),
            )
        outputs, features = self.answer(images)
        scores, familiar = score_of(self.score_state, self._device)(outputs, features)
        return outputs[:, self._kept], scores[:, self._kept], familiar

    def predict(self, files: File | Iterable[File], top: int = 1) -> pd.DataFrame:
        """`path`, `class` and `score` for each image file, or for each image in a folder."""
        paths = image_paths([files] if isinstance(files, str | PathLike) else files)
        rows = [(guess.path, *each) for guess in self.guesses(paths, top) for each in guess.top]
        return pd.DataFrame(rows, columns=["path", "class", "score"])

    def guesses(
        self, files: Iterable[str], top: int = 1, skip: Callable[[str], object] | None = None
    ) -> Iterator[Guess]:
        """An unreadable file is reported to `skip`, or raises. One batch is in memory at a time."""
        if top < 1:
            raise UserError(f"top is {top}, and must be 1 or more.")
        images, cuda = read_images(files, self.spec.data, skip), self._device.type == "cuda"
        while batch := list(islice(images, batch_size(self.size**2, cuda))):
            paths, pixels = zip(*batch, strict=True)
            with torch.no_grad():
                outputs, scores, familiar = self.scored(torch.from_numpy(np.stack(pixels)))
            best = outputs.argsort(dim=1, descending=True, stable=True)[:, :top]
            rows = best.tolist(), scores.gather(1, best).tolist(), familiar.tolist()
            for path, labels, values, known in zip(paths, *rows, strict=True):
                names = [self.classes[label] for label in labels]
                yield Guess(path, list(zip(names, values, strict=True)), known)


def give_score(
    folder: RunFolder,
    device: str,
    source: str,
    places: Mapping[str, Path],
    parent: Classifier | None = None,
    backbone: File | None = None,
) -> None:
    """Adds the score to a run that has just finished. The features that it cached serve again."""
    if read_score(folder.path / SCORE, checksum(folder.path / MODEL)):
        return
    cache = feature_cache(places[folder.spec().data.fingerprint])
    try:
        model = Classifier(folder, device, source, None, backbone, cache=cache)
        model.keep_score(places, parent.score_state if parent and parent.spec.frozen else None)
    except (UserError, OSError) as error:  # the run itself is whole
        print(f"The run is stored without a score. {error}", file=sys.stderr)
