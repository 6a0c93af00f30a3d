"""Rewrites the golden values: each bundled method's losses, counts and scores on tiny tasks.

Run it as `python -m support.golden` in `tests/`. It adds what is new, and refuses to move a
method's values unless the `REVISION` in its file was raised.
"""

import json
from dataclasses import replace
from inspect import getmodule
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from cilrepro.config.backbones import describe_backbone
from cilrepro.contracts.tiny import change_phases
from cilrepro.core import Fit
from cilrepro.core.loading import load_method
from cilrepro.files import read_json, write_atomic
from cilrepro.method_files import built_in
from cilrepro.pretrained.source import BackboneSource
from cilrepro.training.runner import Runner
from support import backbones, tiny

FILE = Path(__file__).parents[1] / "methods" / "golden.json"
TOLERANCE = 5e-3  # of a loss, and of the largest score
PRETRAINED = "timm:tiny"  # stands for the model that `write_model` makes
# The settings of a new case, on top of those of the contracts. A stored case keeps its own.
CASES = [
    *built_in(),
    *("ewc variant=facil", "lwf variant=facil", "mitm trailing_norm=old classifier=gaussian"),
    *("bsce framework=true", "podnet framework=true", "co2l framework=true epochs=1"),
    *(f"{name} autoaugment=true" for name in ("fecam", "dpcr", "apr")),
    *(f"{name} backbone={PRETRAINED}" for name in ("simplecil", "slda", "ranpac", "fecam", "mitm")),
    *(f"{name} variant=online" for name in ("er", "er-ace", "ss-il", "der++")),
    *(f"{name} few_shot=true" for name in ("ranpac", "fecam frozen=true")),
]
# Rounding errors grow with the rate and with each step, and then differ between processors.
_CALM = {"eval_every": 0, "lr": 1e-3, "first_lr": 2e-3, "first_epochs": 1, "projector_steps": 4}


def method_of(case):
    return case.split()[0]


def revision(case):
    return getattr(getmodule(load_method(method_of(case))), "REVISION", 1)


def write_model(folder):
    """A tiny ViT. NumPy draws its weights, so they do not depend on timm's initialisation."""
    backbones.write_folder(folder)
    file, random = folder / "model.safetensors", np.random.RandomState(0)
    weights = {
        name: torch.from_numpy(
            random.normal(name.endswith("weight") * (t.dim() == 1), 0.1, t.shape)
        )
        for name, t in sorted(load_file(file).items())
    }
    save_file({name: tensor.float() for name, tensor in weights.items()}, file)
    return folder


def new_settings(case):
    subject = tiny.subject(case)
    names = subject._settings({}).keys()
    return subject._settings({name: value for name, value in _CALM.items() if name in names})


def measure(case, settings, model):
    """The first and the last losses of each fit, and the end's counts and scores."""
    data, losses, external = tiny.images(per_class=8), {}, None
    if settings["backbone"] == PRETRAINED:
        external = BackboneSource(describe_backbone(f"timm:{model}"))
    auxiliary = tiny.images(noise_seed=2, per_class=3) if "auxiliary" in settings else None
    kind, checkpoint = load_method(method_of(case)), tiny.NoCheckpoint()
    run = Runner(kind, settings, 0, data, tiny.CPU, checkpoint, auxiliary, external=external)

    def noting(phase):
        def loss(batch):
            result, step = phase.loss(batch), "last" if run.at.phase_step else "first"
            for term, value in result.terms.items():
                losses[f"task {run.at.task + 1}, {phase.name}, {step} {term}"] = value.item()
            return result

        return replace(phase, loss=loss) if isinstance(phase, Fit) else phase

    change_phases(run.method, noting)
    list(run.run())
    with torch.no_grad():
        scores = run.method.eval().predict(torch.from_numpy(data.test.images[:][::30]))
    return {
        "losses": {name: _rounded(value) for name, value in losses.items()},
        "correct": run.accuracy.rows()[:, -2].tolist(),
        "scores": [_rounded(value) for value in scores.flatten().tolist()],
    }


def differences(stored, found):
    """A count may differ by one, since rounding decides a tie."""
    old, new = stored["losses"], found["losses"]
    moved = [
        f"{name}: {old.get(name)} is now {new.get(name)}"
        for name in old | new
        if not (name in old and name in new and _near([old[name]], [new[name]], 1e-9, TOLERANCE))
    ]
    for name, slack, share in (("correct", 1, 0), ("scores", 0, TOLERANCE)):
        if not _near(stored[name], found[name], slack, share):
            moved.append(f"{name}: {stored[name]} is now {found[name]}")
    return moved


def updated(case, stored, model):
    """The case's entry for the file. `stored` is the present one, or None."""
    settings = stored["settings"] if stored else new_settings(case)
    found = {"revision": revision(case), "settings": settings, **measure(case, settings, model)}
    if stored is None or found["revision"] > stored["revision"]:
        return found
    if moved := differences(stored, found):
        raise SystemExit(
            f"The results of {case} have moved, first in {moved[0]}. Nothing was written.\n"
            f"If that is meant, set REVISION = {stored['revision'] + 1} in the method's file."
        )
    return stored


def rewrite(file, cases):
    stored = read_json(file) if file.exists() else {}
    with TemporaryDirectory() as folder:
        model = write_model(Path(folder))
        entries = {case: updated(case, stored.get(case), model) for case in cases}
    blocks = [
        f"{json.dumps(case)}: {{\n"
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entry.items())
        + "\n}"
        for case, entry in entries.items()
    ]
    write_atomic(file, ("{\n" + ",\n".join(blocks) + "\n}\n").encode())


def _near(old, new, slack, share):
    allowed = slack + share * np.abs(old).max()
    return len(old) == len(new) and np.allclose(old, new, rtol=0, atol=allowed)


def _rounded(value):
    return float(f"{value:.6g}")


if __name__ == "__main__":
    rewrite(FILE, CASES)
