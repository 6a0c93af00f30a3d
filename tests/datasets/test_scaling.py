"""A photo is scaled as its backbone was trained, and a wide one is kept whole."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from support import backbones
from support.pictures import picture, put
from support.projects import edit_yaml
from timm.data import create_transform

from cilrepro import api
from cilrepro.config.project import Project
from cilrepro.config.staleness import Staleness
from cilrepro.datasets.image_files import as_test_image
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.datasets.scaling import Scaling
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.store.record import RunRecord

NOISE = Image.fromarray(np.random.default_rng(0).integers(256, size=(96, 120, 3), dtype=np.uint8))


def photo_folder(root, size=(120, 96), first=0):
    for seed in range(first, first + 6):
        put(picture(seed, size), Path(root) / f"class {seed // 3}" / f"{seed}.png")
    return str(root)


@pytest.fixture
def cropping(cli):
    backbones.write_folder(folder := Path("model"))
    config = json.loads((folder / "config.json").read_text())
    config["pretrained_cfg"]["crop_pct"] = 0.8
    (folder / "config.json").write_text(json.dumps(config))
    return {"backbone": "./model"}


@pytest.mark.parametrize("interpolation", ["bicubic", "bilinear"])
@pytest.mark.parametrize("crop_mode", ["center", "squash", "border"])
def test_scaling_equals_timm_s(interpolation, crop_mode):
    asked = {"interpolation": interpolation, "crop_pct": 0.8, "crop_mode": crop_mode}
    transform = create_transform(32, mean=(0.5,) * 3, std=(1,) * 3, **asked)
    theirs = 255 * (transform(NOISE) + 0.5).permute(1, 2, 0).numpy()
    assert np.abs(Scaling(**asked).apply(NOISE, 32, 32) - theirs).max() < 1.01


def test_a_run_scales_as_its_backbone_and_so_do_its_predictions_and_extensions(cropping):
    photos, file = photo_folder("photos"), put(NOISE, Path("noise.png"))
    run = api.run("slda", photos, "a", settings=cropping)
    data = DatasetInfo(**run.record["data"])
    expected = Scaling(interpolation="bicubic", crop_pct=0.8).apply(NOISE, 32, 32)
    assert np.array_equal(as_test_image(file, data), expected)
    assert run.extend(photo_folder("more", first=6), "b").record["data"]["scaling"] == dict(
        data.scaling
    )
    plain = {"interpolation": "bilinear", "input_crop_pct": 1}
    other = api.run("slda", photos, "c", settings=cropping | plain, crop_wide=True)
    assert DatasetInfo(**other.record["data"]).scaling == Scaling()
    assert not torch.equal(*(each.load_model().method.weight for each in (run, other)))


def test_images_smaller_than_the_input_are_not_cropped(cropping):
    run = api.run("slda", photo_folder("photos", (20, 20)), "a", settings=cropping)
    assert (run.record["data"]["size"], run.record["data"]["scaling"]["crop_pct"]) == (20, 1)


def test_an_experiment_scales_as_a_run_does(project, cropping):
    def declare(declared):
        declared["benchmarks"]["own"] = {"data": photo_folder("photos")}
        declared["experiments"]["mine"] = {
            "method": "slda",
            "benchmark": "own",
            "settings": cropping,
        }

    edit_yaml(project / "stages/experiments.yaml", declare)
    (job,) = planned_jobs(Project.open(), ["mine"])
    assert job.spec.key == api.run("slda", "photos", "a", settings=cropping).record["key"]
    records = [RunRecord(**dict(job.spec))]
    assert Staleness(Project.open()).reasons("mine", records) == []
    put(picture(99), Path("photos/class 0/0.png"))
    assert len(Staleness(Project.open()).reasons("mine", records)) == 1


@pytest.mark.parametrize("size", [(128, 32), (32, 128)])
def test_the_ends_of_a_long_image_are_kept(catalogue, tmp_path, size):
    for number in range(4):
        strip = Image.new("RGB", size, (number, 0, 0))
        strip.paste(picture(number, (32, 32)).point(lambda value: 128 + value // 2))
        put(strip, tmp_path / f"set/{number % 2}/{number}.png")
    for crop_wide in (False, True):
        options = ReadOptions(allow_near_copies=True, crop_wide=crop_wide)
        prepared = catalogue.prepare(str(tmp_path / "set"), None, options)
        corners = prepared.load(catalogue.images).train.images[:, 0, 0]
        assert (corners > 100).all() != crop_wide


def test_a_stored_run_keeps_its_bilinear_central_square(tmp_path):
    record = api.load_run(Path(__file__).parents[1] / "formats/run-2").record
    wide = NOISE.resize((288, 96))
    expected = wide.resize((16, 16), Image.Resampling.BILINEAR, (96, 0, 192, 96))
    found = as_test_image(put(wide, tmp_path / "a.png"), DatasetInfo(**record["data"]))
    assert np.array_equal(found, expected)
