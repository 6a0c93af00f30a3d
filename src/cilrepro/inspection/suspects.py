"""Finds images that may be filed under the wrong class.

A model repeats the labels that it was trained on. So each image is judged by a classifier on the
model's features that was fitted without it.
"""

from base64 import b64encode
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from PIL import Image

from cilrepro.core import ClassStatistics
from cilrepro.data.transforms.geometry import CenterCrop
from cilrepro.datasets.images import SPLITS
from cilrepro.serving.classifier import Classifier
from cilrepro.training.task_sequence import task_sets

SHOWN, MOST_IMAGES = 30, 20_000
_FOLDS, _CHUNK, _SIDE = 10, 256, 96


@torch.no_grad()
def suspects(model: Classifier, places: Mapping[str, Path]) -> tuple[pd.DataFrame, list[str]]:
    """The images that look more like another class, the clearest first, and thumbnails of some."""
    spec, rows, sources = model.spec, [], {}
    for task, images in enumerate(task_sets(spec, places)):
        data, taught = spec.task_images()[task]
        files = data.file_names(places[data.fingerprint]) if images else {}
        for part in SPLITS if images else ():
            sources[task, part] = split = getattr(images, part)
            for row in np.flatnonzero(np.isin(data.classes, spec.kept(taught))[split.labels]):
                name = files[part][row] if files else f"image {row + 1}"
                rows.append((task, part, row, name, data.classes[split.labels[row]]))
    table = pd.DataFrame(rows, columns=["task", "split", "row", "image", "class"])
    table = table[:: -(-len(table) // MOST_IMAGES)]
    features = []
    for place, own in table.groupby(["task", "split"], sort=False):
        for chunk in np.array_split(own["row"].to_numpy(), -(-len(own) // _CHUNK)):
            pixels = torch.from_numpy(sources[place].images[chunk])
            features.append(model.answer(CenterCrop(model.size)(pixels, torch.empty(0)))[1].cpu())
    labels = torch.from_numpy(pd.Index(model.known).get_indexer(table["class"]))
    leads, rivals = held_out_leads(torch.cat(features), labels, len(model.known))
    table = table.assign(looks_like=np.array(model.known)[rivals], lead=leads.numpy())
    table = table[table["lead"] > 0].sort_values("lead", ascending=False, kind="stable")
    pictures = [
        sources[e.task, e.split].images[e.row : e.row + 1][0] for e in table[:SHOWN].itertuples()
    ]
    return table[["image", "split", "class", "looks_like", "lead"]], list(map(_thumbnail, pictures))


def held_out_leads(
    features: torch.Tensor, labels: torch.Tensor, classes: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """For each image: the best other class's lead over its own in log-odds, and that class."""
    folds, scores = (
        labels.argsort(stable=True).argsort() % _FOLDS,
        features.new_zeros(len(labels), classes),
    )
    for fold in folds.unique():
        statistics = ClassStatistics(classes, features.shape[1])
        statistics.add(features[folds != fold], labels[folds != fold])
        scores[folds == fold] = statistics.gaussian(statistics.oas_shrinkage())(
            features[folds == fold]
        )
    best, rivals = scores.scatter(1, labels[:, None], -torch.inf).max(dim=1)
    leads = best - scores.gather(1, labels[:, None])[:, 0]
    return leads.masked_fill(labels.bincount()[labels] < 2, 0), rivals  # a lone image has no judge


def _thumbnail(pixels: np.ndarray) -> str:
    Image.fromarray(pixels).resize((_SIDE, _SIDE)).save(file := BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"
