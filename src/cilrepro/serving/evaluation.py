"""Scores a finished run on labelled images, without those that it trained on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from cilrepro.config.prepared import find_prepared, read_like
from cilrepro.data.transforms.geometry import CenterCrop
from cilrepro.datasets.class_names import names_in_run
from cilrepro.datasets.holdout import ALLOW
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError, first_few
from cilrepro.evaluation.evaluator import batch_size
from cilrepro.evaluation.metrics import percent
from cilrepro.serving.classifier import Classifier
from cilrepro.store.met_images import among, hashed, met_images


def evaluate(model: Classifier, data: str, options: ReadOptions) -> pd.DataFrame:
    """`class, correct, total, accuracy, trained, unknown`, for the images of all splits.

    The last two count the images that were left out: those that the run trained on, and those of
    a class that the model does not answer with.
    """
    spec, near = model.spec, not options.allow_near_copies
    info, folder = read_like(spec, data, replace(options, allow_near_copies=True, hold_out=False))
    for line in (line for line in info.summary if line.startswith("Skipped")):
        print(line)
    places = find_prepared((each for each, _ in spec.task_images()), model.run.path)
    met = met_images(spec, model.run, places)
    if near and met["task"].nunique() < len(spec.task_sizes):
        raise UserError(
            f"{model.run.path} has no hashes of its images, and they are gone from the cache. So "
            f"those that it trained on cannot be left out. {ALLOW}"
        )
    images = info.load(folder)
    rows = hashed(images, info)
    rows["class"] = rows["class"].map(names_in_run(info.classes, spec.class_order, spec.renamed))
    rows["label"] = pd.Index(model.classes).get_indexer(rows["class"])
    if (unknown := rows["label"] < 0).all():
        raise UserError(
            f"The model knows no class of {data}. It has {first_few(model.classes)}.\n"
            "Give the images those names, or use `cilrepro predict`."
        )
    trained = among(rows, met[met["split"] == "train"], near) & ~unknown
    if (trained | unknown).all():
        raise UserError(f"The run trained on all of {data} that it knows. Give other images.")
    rows["correct"], size = False, batch_size(spec.data.size**2, False)
    for split, used in rows[~trained & ~unknown].groupby("split"):
        for part in (used[start : start + size] for start in range(0, len(used), size)):
            pixels = torch.from_numpy(getattr(images, split).images[part["row"].to_numpy()])
            with torch.no_grad():
                outputs = model(CenterCrop(model.size)(pixels, torch.empty(0)))
            rows.loc[part.index, "correct"] = outputs.argmax(dim=1).cpu().numpy() == part["label"]
    rows = rows.assign(total=~trained & ~unknown, trained=trained, unknown=unknown)
    counts = ["correct", "total", "trained", "unknown"]
    table = rows.groupby("class", sort=False)[counts].sum().astype(np.int64).reset_index()
    table.insert(3, "accuracy", percent(table))
    return table
