"""Loads a finished run's model as a classifier, for any method."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from cilrepro.core import LinearClassifier
from cilrepro.core.loading import load_method
from cilrepro.data.images import ImageFormat
from cilrepro.datasets.image_files import as_test_image
from cilrepro.errors import UserError
from cilrepro.evaluation.evaluator import batch_size
from cilrepro.store.folder import MODEL, RunFolder
from cilrepro.store.method_copies import trusted_source
from cilrepro.store.migrations.method_names import with_current_names
from cilrepro.training.backbones import for_stored_model
from cilrepro.training.building import build_method
from cilrepro.training.classifiers import ClassifierSettings, fit_stored
from cilrepro.training.features import predict_with_features
from cilrepro.training.hardware import Hardware, find_device
from cilrepro.training.scoring import split_state

File = str | PathLike[str]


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
    """Maps images of shape (count, size, size, 3), from 0 to 255, to a score for each class."""

    def __init__(
        self,
        folder: RunFolder,
        device: str,
        source: File | None,
        task: int | None = None,
        backbone: File | None = None,
    ) -> None:
        """`task`, from 1, asks for the model of that task's end, which has its classes only."""
        super().__init__()
        record, spec, file = folder.record(), folder.spec(), folder.path / MODEL
        if not file.exists():
            raise UserError(
                f"{folder.path} has no {MODEL}: it is a dump. Where the pipeline trained this "
                f"run, its folder is data/runs/{record['key']}."
            )
        method_class, data = load_method(method_source(folder, source)), spec.data
        sizes, class_counts = spec.task_sizes, record["class_counts"]
        if task is not None and task != len(sizes):
            file = _earlier_model(folder, task, len(sizes), method_class.incremental)
            for run in reversed(spec.extends):
                if task <= run.tasks:  # it was built for the classes known then
                    sizes, class_counts = sizes[: run.tasks], run.class_counts
        hardware, self._data = Hardware(find_device(device)), data
        self.classes, self.size = spec.class_order[: sum(sizes[:task])], data.size
        stored, external = tuple(record["stored_shape"]), for_stored_model(spec, folder, backbone)
        pixels = ImageFormat(stored, data.size, data.shift, data.mirror, data.min_area)
        self.method = build_method(
            method_class, spec.settings, spec.seed, hardware, pixels, sizes, class_counts, external
        )
        self.requires_grad_(False).eval()
        try:
            self._load(load_file(file), ClassifierSettings.of(method_class, spec.settings))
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
        if self._fitted is None:
            return self.method.predict(images.to(self._device))[:, : len(self.classes)]
        return self.scores_and_features(images)[0]

    def scores_and_features(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The scores, and the features that they follow from."""
        scores, features = predict_with_features(self.method, images.to(self._device))
        if self._fitted is not None:
            scores = LinearClassifier(*(each.to(self._device) for each in self._fitted))(features)
        return scores[:, : len(self.classes)], features

    def predict(self, files: File | Iterable[File]) -> pd.DataFrame:
        """`path`, `class` and `score` for each image file."""
        files = [files] if isinstance(files, str | PathLike) else files
        return pd.DataFrame(self.guesses(files), columns=["path", "class", "score"])

    def guesses(
        self, files: Iterable[File], skip: Callable[[str], object] | None = None
    ) -> Iterator[tuple[str, str, float]]:
        """Yields (path, class, score). An unreadable file is reported to `skip`, or raises."""
        images, cuda = self._read(files, skip), self._device.type == "cuda"
        while batch := list(islice(images, batch_size(self.size**2, cuda))):
            paths, pixels = zip(*batch, strict=True)
            with torch.no_grad():
                scores = self(torch.from_numpy(np.stack(pixels))).cpu()
            labels = scores.argmax(dim=1).tolist()
            for path, label, probs in zip(paths, labels, scores.softmax(dim=1), strict=True):
                yield path, self.classes[label], probs[label].item()

    def _read(
        self, files: Iterable[File], skip: Callable[[str], object] | None
    ) -> Iterator[tuple[str, np.ndarray]]:
        for path in map(str, files):
            try:
                if not Path(path).is_file():
                    raise UserError(f"{path} is not a file. Name image files, as in photos/*.jpg.")
                yield path, as_test_image(Path(path), self._data)
            except UserError as error:
                if skip is None:
                    raise
                skip(str(error))
