"""Measures the score and the suspect labels of docs/shipping.md. Arguments: CIFAR100 WORK."""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from cilrepro import api
from cilrepro.config.prepared import current_catalogue
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.serving.classifier import Classifier
from cilrepro.store.folder import RunFolder
from cilrepro.training.backbones import feature_cache

work, catalogue = Path(sys.argv[2]), current_catalogue()
cifar = catalogue.prepare(sys.argv[1], None, ReadOptions(allow_near_copies=True)).load(
    catalogue.images
)
order = np.random.RandomState(7).permutation(100)  # the rule was chosen on the first 25 of these
known, others = order[50:70], order[70:]


def first(split, label, count):
    return split.images[split.labels == label][:count]


def folder(name, classes, misfiled=0):
    for place, label in enumerate(classes):
        for n, image in enumerate(first(cifar.train, label, 40)):
            filed = classes[place - 1] if n < misfiled else label
            (file := work / name / cifar.classes[filed] / f"{label}-{n}.png").parent.mkdir(
                parents=True, exist_ok=True
            )
            Image.fromarray(image).save(file)
    return work / name


def measure(method, count):
    run = api.run(
        method, folder(f"{count}", known[:count]), work / f"{method}-{count}", profile="laptop"
    )
    model = Classifier(RunFolder(run.path), "auto", None, cache=feature_cache(catalogue.images))
    labels = [cifar.classes.index(name) for name in model.classes]
    noise = np.random.default_rng(0).integers(256, size=(1, 32, 32, 3), dtype=np.uint8)
    parts = [
        [first(cifar.test, n, 30) for n in labels],
        [first(cifar.test, n, 10) for n in others],
        [noise, 0 * noise],
    ]
    own, unknown, odd = (model.scored(torch.from_numpy(np.concatenate(each)))[1] for each in parts)
    right = (own.argmax(dim=1) == torch.arange(len(own)) // 30).float()
    own, unknown, bins = own.amax(dim=1), unknown.amax(dim=1), (10 * own.amax(dim=1)).long()
    figures = {
        "accuracy": right.mean(),
        "unknown at 0.99": (unknown >= 0.99).float().mean(),
        "AUROC": (own[:, None] > unknown).float().mean(),
        "calibration error": torch.zeros(11).index_add(0, bins, own - right).abs().sum() / len(own),
        "noise and black": odd.max(),
        "known at 0.5": (own >= 0.5).float().mean(),
        "unknown at 0.5": (unknown >= 0.5).float().mean(),
    }
    print(
        "##", method, count, {name: round(100 * float(each), 1) for name, each in figures.items()}
    )


for case in (("slda", 5), ("slda", 10), ("slda", 20), ("mitm", 10)):
    measure(*case)
found = api.run("slda", folder("misfiled", known[:6], misfiled=2), work / "suspects").inspect()
numbers = found.tables["suspects"]["image"][:15].str.extract(r"-(\d+)")[0].astype(int)
print("## misfiled among the first 15 suspects:", (numbers < 2).sum(), "of 12")
