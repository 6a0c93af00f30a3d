"""What a release stored must open in every later one. Never regenerate a folder in formats/."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from cilrepro.api import UserError, load_run
from cilrepro.datasets.readers.digits import read_digits
from cilrepro.store.folder import FORMAT

STORED = Path(__file__).parents[1] / "formats"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_run_opens_and_its_model_gives_its_counts(version):
    run, digits = load_run(STORED / f"run-{version}"), read_digits()
    model, right = run.load_model(), 0
    for label, name in enumerate(model.classes):
        images = digits.test.images[np.equal(digits.test.labels, digits.classes.index(name))]
        right += int((model(torch.from_numpy(images)).argmax(dim=1) == label).sum())
    assert right == run.accuracy["correct"][-2:].sum() == run.curve["correct"][-2:].sum()
    assert run.metrics["faa"] == 100 * right / 80


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    record = shutil.copytree(STORED / "run-1", tmp_path / "run") / "run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": FORMAT + 1}))
    with pytest.raises(UserError, match="Upgrade cilrepro"):
        load_run(record.parent)
