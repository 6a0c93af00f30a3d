"""A frozen backbone's features: equal to plain timm's, computed once, and safe in their cache."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from PIL import Image
from support import backbones

from cilrepro.config.backbones import describe_backbone
from cilrepro.core import FrozenNetwork, Setup
from cilrepro.errors import Failed
from cilrepro.pretrained.external import resize_as_pillow
from cilrepro.pretrained.extraction import Extractor
from cilrepro.pretrained.progress import BAR
from cilrepro.pretrained.source import BackboneSource
from cilrepro.weights.info import InputSettings

IMAGES = torch.from_numpy(np.random.default_rng(0).integers(0, 256, (150, 20, 20, 3), np.uint8))


def frozen(backbone, cache=None, bf16=False, **inputs):
    info = describe_backbone(str(backbone)).overridden(InputSettings(**inputs))
    source = BackboneSource(info, feature_cache=cache)
    return FrozenNetwork(Setup([2], info.name, 0, bf16, external=source))


def pillow(images, size, mode="bicubic"):
    resample = Image.Resampling[mode.upper()]
    scaled = [Image.fromarray(image).resize((size, size), resample) for image in images.numpy()]
    return torch.from_numpy(np.stack(scaled))


@pytest.fixture
def computed(monkeypatch):
    """The size of each batch that passes through a network, the cache's probe aside."""
    sizes, forward = [], Extractor._forward

    def counted(self, images):
        sizes.extend([len(images)] if images.shape[1:] == IMAGES.shape[1:] else [])
        return forward(self, images)

    monkeypatch.setattr(Extractor, "_forward", counted)
    return sizes


@pytest.mark.parametrize(("size", "mode"), [(140, "bicubic"), (45, "bilinear"), (16, "bicubic")])
def test_images_are_scaled_as_pillow_scales_them(size, mode):
    gaps = (resize_as_pillow(IMAGES[:8], size, mode) - pillow(IMAGES[:8], size, mode)).abs()
    assert gaps.max() <= 1 and gaps.mean() < 0.1  # a tie may round the other way


@pytest.mark.parametrize(("bf16", "tolerance"), [(False, 2e-3), (True, 0.1)])
@pytest.mark.parametrize("architecture", ["test_vit", "test_vit2"])  # class token; average
def test_the_features_are_plain_timm_s(tmp_path, architecture, bf16, tolerance):
    model = backbones.write_folder(tmp_path / "vit", architecture)
    x = (
        (pillow(IMAGES[:5], 32) / 255 - torch.tensor([0.1, 0.2, 0.3]))
        / torch.tensor([4, 5, 6])
        * 10
    )
    expected, found = model(x.permute(0, 3, 1, 2)), frozen(tmp_path / "vit", bf16=bf16)(IMAGES[:5])
    torch.testing.assert_close(found, expected, rtol=0, atol=tolerance)


def test_an_image_s_bits_depend_on_neither_its_batch_nor_the_threads(tmp_path):
    backbones.write_folder(tmp_path / "vit")
    network, before = frozen(tmp_path / "vit"), torch.get_num_threads()
    torch.set_num_threads(1)
    alone = network(IMAGES[[69, 3]])
    torch.set_num_threads(2)
    together, after = network(IMAGES[:70]), torch.get_num_threads()
    torch.set_num_threads(before)
    assert torch.equal(alone, together[[69, 3]]) and after == 2


def test_each_image_is_computed_once_for_each_weights_and_preprocessing(tmp_path, computed):
    file, cache = backbones.write_file(tmp_path / "own"), tmp_path / "features"
    first = frozen(file, cache)(IMAGES)
    assert torch.equal(frozen(file, cache)(IMAGES.flip(0)), first.flip(0)) and sum(computed) == 150
    others = [frozen(file, cache, input_size=28), frozen(file, cache, input_mean=(0, 0, 0))]
    others += [frozen(file, cache, interpolation="bilinear"), frozen(file, cache, bf16=True)]
    others.append(frozen(backbones.write_file(tmp_path / "own", seed=1), cache))
    assert not any(torch.equal(other(IMAGES[:3]), first[:3]) for other in others)
    assert sum(computed) == 150 + 5 * 3


def test_neither_features_nor_the_key_come_from_kernels_chosen_by_timing(tmp_path, monkeypatch):
    cudnn, seen = torch.backends.cudnn, []
    network = frozen(backbones.write_file(tmp_path / "own"), tmp_path / "features")
    network.network.backbone.model.register_forward_hook(
        lambda *_: seen.append((cudnn.benchmark, cudnn.deterministic))
    )
    monkeypatch.setattr(cudnn, "benchmark", True)
    network(IMAGES[:3])
    assert seen == [(False, True)] * 2 and cudnn.benchmark and not cudnn.deterministic


def test_an_interrupted_extraction_goes_on_where_it_stopped(tmp_path, computed):
    def stop(title, done, total):
        raise KeyboardInterrupt

    file, before = backbones.write_file(tmp_path / "own"), torch.get_num_threads()
    torch.set_num_threads(1)
    token = BAR.set(stop)
    with pytest.raises(KeyboardInterrupt):
        frozen(file, tmp_path)(IMAGES)
    BAR.reset(token)
    assert computed == [64]
    resumed = frozen(file, tmp_path)(IMAGES)
    assert computed == [64, 64, 22] and torch.equal(resumed, frozen(file)(IMAGES))
    torch.set_num_threads(before)


def test_two_runs_at_once_share_the_work(tmp_path, computed):
    file = backbones.write_file(tmp_path / "own")
    networks = [frozen(file, tmp_path) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda network: network(IMAGES), networks)
    assert torch.equal(one, other) and sum(computed) == 150


def test_damage_to_the_cache_never_reaches_a_result(tmp_path):
    network = frozen(backbones.write_file(tmp_path / "own"), tmp_path / "features")
    sound = network(IMAGES[:3])
    (file,) = tmp_path.glob("features/*/*.sqlite")
    with sqlite3.connect(file) as database:
        assert database.execute("UPDATE features SET floats = zeroblob(32)").rowcount == 3
    database.close()
    assert torch.equal(network(IMAGES[:3]), sound)
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(Failed, match="delete that folder"):
        network(IMAGES[:3])


def test_loaded_weights_replace_those_that_were_prepared(tmp_path):
    one, other = (frozen(backbones.write_file(tmp_path / str(seed), seed)) for seed in (0, 1))
    assert not torch.equal(one(IMAGES[:2]), other(IMAGES[:2]))
    one.load_state_dict(other.state_dict())
    assert torch.equal(one(IMAGES[:2]), other(IMAGES[:2]))
