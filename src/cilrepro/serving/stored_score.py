"""Fits a run's score on the images that are at hand, and keeps it with the model's checksum."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from cilrepro.core import ClassStatistics
from cilrepro.data.images import Images
from cilrepro.files import write_atomic
from cilrepro.serving.score import Score
from cilrepro.store.spec import RunSpec
from cilrepro.training.growth import grown
from cilrepro.training.task_sequence import task_splits

State = dict[str, Tensor]
Answer = Callable[[Tensor], tuple[Tensor, Tensor]]  # from images, to outputs and features
_TRAINING, _TEST = 100, 20  # the most images of a class that are looked at
_CHUNK, _ENOUGH = 256, 2000  # so many images are used in any case
_KNOWN = "known."  # starts the names of the class statistics


def read_score(file: Path, model: str) -> State | None:
    """None unless the file is whole, and is that of the model with this checksum."""
    with suppress(OSError, SafetensorError), safe_open(file, "pt") as opened:
        if (opened.metadata() or {}).get("model") == model:
            return load_file(file)
    return None


def write_score(file: Path, model: str, state: State) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(file, save(state, {"model": model}))


def score_of(state: State, device: torch.device) -> Score:
    return Score(*(state[field.name].to(device) for field in fields(Score)))


@torch.no_grad()
def fit_score(
    answer: Answer, spec: RunSpec, tasks: int, places: Mapping[str, Path], earlier: State | None
) -> State | None:
    """For the model that has learned so many `tasks`. None if too few images are at hand.

    A frozen backbone's features never move, so its `earlier` statistics, from before the last
    task, stand in for the old training images. Any other model needs the images of all its tasks.
    """
    train, test = (task_splits(spec, places, part)[:tasks] for part in ("train", "test"))
    carried = spec.frozen and earlier is not None
    train = train[-1:] if carried else train
    if not any(test) or (None in test and not spec.frozen):
        return None
    by_task = [
        [(*answer(x), y) for x, y in _sample(each, _TEST, len(test))] if each else []
        for each in test
    ]
    held = [batch for batches in by_task for batch in batches]
    outputs, features, labels = (torch.cat(part).cpu() for part in zip(*held, strict=True))
    known = ClassStatistics(outputs.shape[1], features.shape[1])
    if earlier and carried:
        old = {k.removeprefix(_KNOWN): v for k, v in earlier.items() if k.startswith(_KNOWN)}
        known.load_state_dict(grown(old, known.state_dict()))
    for images in filter(None, train):
        for x, y in _sample(images, _TRAINING, len(test)):
            known.add(answer(x)[1].cpu(), y)
    if (known.counts[outputs[0] > -torch.inf] == 0).any():
        return None
    if not (earlier and None in test):
        state = vars(Score.fit(known, outputs, features, labels))
    else:  # the earlier held-out features, and their temperature, speak for the missing images
        kept, fresh = earlier["held"], sum(len(y) for _, _, y in by_task[-1])
        features = torch.cat([kept, features[len(features) - fresh :]])
        state, share = (
            vars(Score.fit(known, outputs, features, labels)),
            len(labels) / len(features),
        )
        state["temperature"] = state["temperature"] ** share * earlier["temperature"] ** (1 - share)
    return state | (known.state_dict(prefix=_KNOWN) | {"held": features} if spec.frozen else {})


def _sample(images: Images, each: int, tasks: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches of evenly spaced images of each class, unaugmented."""
    classes = images.labels.unique()
    most = max(each, _ENOUGH // (tasks * len(classes)))
    by_class = [(images.labels == label).nonzero()[:, 0] for label in classes]
    for rows in torch.cat([own[:: -(-len(own) // most)] for own in by_class]).split(_CHUNK):
        raw, labels = images.read(rows)
        yield images.plain(raw, images.plain.choose(len(rows), torch.Generator())), labels
