"""An exported model answers as `predict` does, and holds nothing else."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from PIL import Image
from support import backbones
from support.extending import BRIEF, OLD, photo_set
from support.pictures import picture, put
from support.projects import ROOT, shell

from cilrepro import api
from cilrepro.method_files import built_in
from cilrepro.serving import export

pytestmark = pytest.mark.tools
OWN = {
    "ranpac": {"width": 100},
    "co2l": {"first_epochs": 1, "buffer": 8},
    "dmc": {"auxiliary": "digits-auxiliary"},
    "lwf-ldc": {"projector_steps": 4},
}


def assert_same_answers(run, files):
    session = onnxruntime.InferenceSession("model.onnx")
    classes = json.loads(session.get_modelmeta().custom_metadata_map["classes"])
    index, score = session.run(None, {"images": np.array([Image.open(file) for file in files])})
    expected = run.load_model().predict(files)
    assert [classes[each] for each in index] == expected["class"].tolist()
    assert score == pytest.approx(expected["score"].to_numpy(), abs=0.01)


def squares():
    for file in photo_set("old", OLD).glob("*/*/*"):
        Image.open(file).crop((0, 0, 16, 16)).save(file)
    return sorted(Path("old/test").glob("*/*"))


@pytest.mark.parametrize("method", built_in())
def test_every_method_is_exported_without_its_stored_images(cli, method):
    files, small = squares(), {"backbone": "convnet", "precision": "fp32", "threads": 1}
    run = api.run(method, "old", "a", settings=BRIEF | small | OWN.get(method, {}))
    run.export("model.onnx")
    assert_same_answers(run, files)
    content = Path("model.onnx").read_bytes()
    assert not any(Image.open(file).tobytes() in content for file in Path("old").glob("train/*/*"))
    assert str(ROOT).encode() not in content and sys.prefix.encode() not in content


def test_small_images_are_scaled_inside_the_file_and_a_wrong_file_is_not_written(cli, monkeypatch):
    backbones.write_folder(Path("vit"))
    files = squares()
    first = api.run("slda", "old", "a", settings={"backbone": "./vit", "precision": "fp32"})
    run = first.extend(None, "b", drop="dark")
    run.export("model.onnx")
    assert_same_answers(run, files)
    sound = export._resized
    monkeypatch.setattr(export, "_resized", lambda weights, x: 255 - sound(weights, x))
    assert cli("export", "b", "--out", "other.onnx")[0] == 1 and not Path("other.onnx").exists()


def test_the_how_to_runs(cli):
    """Its photos are not square. A tiny random transformer stands in for the default backbone."""

    def photo(kind, number, size=(60, 45)):
        return Image.blend(picture(kind, size), picture([kind, number], size), 0.3)

    def add(kinds):
        for kind, name in kinds.items():
            for number in range(20):
                put(photo(kind, 100 + number), Path(f"photos/{name}/{100 + number}.jpg"))

    backbones.write_folder(Path("vit"))
    add({1: "lemon", 2: "goldfish", 3: "reel"})
    put(photo(2, 17), Path("photos/lemon/17.jpg"))
    put(photo(4, 1), Path("incoming/1.jpg"))
    put(photo(5, 2, (120, 45)), Path("incoming/2.jpg"))
    put(picture(9), Path("incoming/unknown.jpg"))
    text, outputs = (ROOT / "docs/shipping.md").read_text(), {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines():
        program, *words = shlex.split(line)
        if program == "mv":
            shutil.move(*words)
            continue
        if words[0] == "extend":
            add({4: "plum", 5: "fig"})
        small = ["--set", "backbone=./vit", "--set", "precision=fp32"] * (words[0] == "run")
        status, outputs[words[0]] = cli(*words, *small)
        assert status == 0, outputs[words[0]]
    assert "The clearest is lemon/17.jpg, which looks like 'goldfish'" in outputs["inspect"]
    answers = [line.split("\t") for line in outputs["predict"].splitlines()[:3]]
    assert [name for _, name, _ in answers[:2]] == ["plum", "fig"]
    assert float(answers[2][2]) < 0.5 < float(answers[0][2])
    code = re.search(r"```python\n(.*?)```", text, re.S)[1]
    assert len(code.replace("\n\n", "\n").splitlines()) <= 10
    for path, name, score in answers[:2]:
        alone = "import sys\nsys.modules.update(torch=None, cilrepro=None)\n"
        found = shell(
            ".", sys.executable, "-c", alone + code.replace("incoming/1.jpg", path)
        ).split()
        assert found[-2] == name and float(found[-1]) == pytest.approx(float(score), abs=0.1)
