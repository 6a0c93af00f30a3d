"""`--set backbone=` with a timm model, a folder or a file."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from PIL import Image
from safetensors.torch import load_file, save_file
from support import backbones, tiny
from support.jobs import spec_for
from support.projects import COLOURS

from cilrepro import api
from cilrepro.config.backbones import backbone_fingerprints, describe_backbone
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError
from cilrepro.files import file_checksum
from cilrepro.method_files import built_in
from cilrepro.pretrained.source import BackboneSource
from cilrepro.weights.pinned import VIT_SMALL
from cilrepro.weights.timm_files import describe_timm, weights_file

REFUSED = {"ucir": "last ReLU", "podnet": "last ReLU", "bsce framework=true": "adds attention"}


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """Call it to cut off the Hub, and to forget all that was downloaded or cached."""

    def cut_off():
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "empty hub"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty cache"))

    return cut_off


def run(cli, data, backbone, *words, method="slda"):
    return cli(
        "run", method, "--data", data, "--out", "out", "--set", f"backbone={backbone}", *words
    )


def test_a_real_model_is_recorded_by_its_hash_and_predicts_offline(cli, photos, offline):
    try:
        file = weights_file(describe_backbone(f"timm:{backbones.SMALLEST}"))
    except UserError as error:
        pytest.skip(f"{backbones.SMALLEST} cannot be fetched: {error}")
    status, output = run(cli, photos, "timm:test_resnet", "--set", "input_size=32")
    assert status == 0 and "at 32 pixels, scaled from 16, frozen" in output
    assert "only shows" not in output
    done = api.load_run("out")
    assert done.record["settings"]["backbone"] == f"timm:{backbones.SMALLEST}"
    assert done.record["backbone"]["weights"] == file_checksum(file) and done.metrics["faa"] > 80
    stored, published = load_file("out/model.safetensors"), load_file(file)
    name = "conv1.0.weight"
    assert torch.equal(stored[f"frozen.network.backbone.model.{name}"], published[name])
    offline()
    status, output = cli("predict", "out", photos / "test/007/0.png")
    assert status == 0 and output.split("\t")[1] == "007"


def test_the_default_is_pretrained_on_photos_and_says_what_to_fetch(cli, photos, offline):
    offline()
    status, output = cli("run", "slda", "--data", photos, "--out", "out")
    assert status == 2 and f"hf download timm/{VIT_SMALL.name[5:]} model.safetensors" in output
    assert not Path("out").exists()
    status, output = cli("run", "slda", "--data", "digits", "--out", "out", "--set", "classes=4")
    assert status == 0 and "convnet, frozen at random weights" in output


@pytest.mark.parametrize(("side", "stored"), [(300, 300), (400, 320)])
def test_photos_are_stored_at_the_backbone_s_size_and_never_enlarged(cli, tmp_path, side, stored):
    for name, colour in list(COLOURS.items())[:2]:
        (tmp_path / "large" / name).mkdir(parents=True)
        for index in range(2):
            image = Image.new("RGB", (side, 500), (*colour[:2], 50 * index))
            image.save(tmp_path / "large" / name / f"{index}.jpg")
    file = backbones.write_file(tmp_path / "own")
    file.write_text(backbones.SOURCE + "INPUT_SIZE = 320")
    assert run(cli, "large", file)[0] == 0
    assert api.load_run("out").record["data"]["size"] == stored


def test_a_folder_s_weights_are_in_the_key_and_its_path_is_not(cli, photos, tmp_path):
    backbones.write_folder(tmp_path / "vit")
    before = backbone_fingerprints(["./vit", "convnet", None])
    assert run(cli, photos, tmp_path / "vit")[0] == 0
    assert str(tmp_path) not in Path("out/run.json").read_text()
    shutil.move("vit", Path("moved").mkdir() or "moved")
    assert run(cli, photos, "timm:moved/vit/")[0] == 0
    backbones.write_folder(tmp_path / "vit", seed=1)
    status, output = run(cli, photos, "./vit")
    assert status == 2 and "the backbone's weights or code have changed" in output
    assert len(before) == 1 and backbone_fingerprints(["./vit"]) != before


def test_a_windows_path_is_taken_for_a_folder(tmp_path):
    backbones.write_folder(folder := tmp_path / "vit")
    name = ".\\vit"
    with chdir(tmp_path):
        if not Path(name).exists():  # elsewhere a backslash is a letter like any other
            Path(name).symlink_to(folder)
        assert (
            describe_backbone(name)
            == describe_timm(f"timm:{name}")
            == describe_backbone(str(folder))
        )


def test_weights_that_change_after_the_plan_are_refused(tmp_path):
    backbones.write_folder(tmp_path / "vit")
    file = backbones.write_file(tmp_path / "own")
    planned = [describe_backbone(str(each)) for each in (tmp_path / "vit", file)]
    backbones.write_folder(tmp_path / "vit", seed=1), backbones.write_file(file.parent, seed=1)
    for info in planned:
        with pytest.raises(UserError, match="planned"):
            BackboneSource(info).build(32)


def test_a_folder_that_lacks_a_weight_or_holds_a_pickle_is_refused(cli, photos, tmp_path):
    backbones.write_folder(tmp_path / "vit")
    weights = {k: v.clone() for k, v in load_file("vit/model.safetensors").items()}
    del weights["norm.weight"]
    save_file(weights, "vit/model.safetensors")
    status, output = run(cli, photos, "./vit")
    assert status == 2 and "norm.weight" in output
    Path("vit/model.safetensors").rename("vit/pytorch_model.bin")
    status, output = run(cli, photos, "./vit")
    assert status == 2 and "are not read" in output


def test_a_file_s_run_predicts_without_the_file_and_only_if_trusted(cli, photos, offline):
    assert run(cli, photos, backbones.write_file(Path("own")), method="finetune")[0] == 0
    assert json.loads(Path("out/run.json").read_text())["settings"]["backbone"] == "mine.py"
    Path("own/layers.py").write_text(backbones.LAYERS.replace("2.0", "3.0"))
    assert "code have changed" in run(cli, photos, "own/mine.py", method="finetune")[1]
    image = photos / "test/007/0.png"
    assert "is not the backbone's" in cli("predict", "out", image, "--backbone", "own/mine.py")[1]
    shutil.rmtree("own")
    status, answer = cli("predict", "out", image)
    assert status == 0
    offline()
    status, output = cli("predict", "out", image)
    assert status == 2 and "If you trust it, name it with --backbone" in output
    assert cli("predict", "out", image, "--backbone", "out/backbone_files/mine.py") == (0, answer)


@pytest.mark.parametrize(
    ("backbone", "source", "message"),
    [
        ("timm:resnet18.a1_in1", "", "Did you mean 'resnet18.a1_in1k'"),
        ("./nowhere", "", "does not exist"),
        ("mine.py", "x = 1", "has no function build"),
        ("mine.py", "def build(pretrained): return 1 / 0", "line 1"),
        ("mine.py", "import torch\ndef build(pretrained): return torch.nn.ReLU()", "(2, width)"),
        ("convnet --set input_size=64", "", "input_size is for a timm or .py backbone"),
    ],
)
def test_a_mistake_is_explained_before_the_run(cli, photos, backbone, source, message):
    Path("mine.py").write_text(source)
    status, output = run(cli, photos, *backbone.split())
    assert status == 2 and message in output and not Path("out").exists()


@pytest.mark.parametrize("method", [*built_in(), "ewc variant=facil", "bsce framework=true"])
def test_every_method_starts_from_the_given_weights_or_is_refused(tmp_path, method):
    file = backbones.write_file(tmp_path)
    if method in REFUSED:
        chosen = {"backbone": str(file), "framework": " " in method}
        with pytest.raises(UserError, match=REFUSED[method]):
            spec_for(method.split()[0], NAMED["digits"].outline("x"), "quick", chosen)
        return
    run = tiny.runner(method, backbone=str(file), epochs=1, tasks=2, eval_every=0)
    given = load_file(tmp_path / "weights.safetensors")["0.weight"]
    starts = [t for name, t in run.method.state_dict().items() if name.endswith("model.0.weight")]
    assert starts and all(torch.equal(start, given) for start in starts)
    list(run.run())
    assert all(tensor.isfinite().all() for tensor in run.method.state_dict().values())
    assert run.accuracy.rows()[-1, 2] == 2


def test_a_model_s_repository_and_architecture_are_timm_s(tmp_path, monkeypatch):
    (weights := tmp_path / "weights").write_bytes(b"")
    asked = []
    monkeypatch.setattr(
        "huggingface_hub.try_to_load_from_cache", lambda *a, **_: asked.append(a) or str(weights)
    )
    info = describe_timm("timm:vit_base_patch16_clip_quickgelu_224.openai")
    assert asked == [("timm/vit_base_patch16_clip_224.openai", "model.safetensors")]
    assert (info.architecture, info.crop_pct) == ("vit_base_patch16_clip_quickgelu_224", 0.9)


def test_deleting_the_named_file_has_wrong_weights_fetched_again(tmp_path, monkeypatch):
    repository = tmp_path / f"models--timm--{VIT_SMALL.name[5:]}"
    for folder in ("refs", "blobs", "snapshots/abc"):
        (repository / folder).mkdir(parents=True)
    (repository / "refs/main").write_text("abc")
    (repository / "blobs/123").write_bytes(b"damaged")
    (repository / "snapshots/abc/model.safetensors").symlink_to("../../blobs/123")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: 1 / 0)
    with pytest.raises(api.UserError) as error:
        weights_file(VIT_SMALL)
    Path(str(error.value).partition(" does not hold")[0]).unlink()
    assert not list((repository / "blobs").iterdir())
    with pytest.raises(api.UserError, match="ZeroDivisionError"):
        weights_file(VIT_SMALL)
