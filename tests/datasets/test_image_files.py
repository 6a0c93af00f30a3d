import io
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from cilrepro.datasets.image_files import fitted, image_suffixes, short_side_of
from cilrepro.datasets.scaling import Scaling
from cilrepro.errors import UserError

RAMP = np.arange(256, dtype=np.uint8).reshape(16, 16)
ORANGE, WHITE = (250, 120, 10), (255, 255, 255)


def saved(image, encoding, **options):
    image.save(buffer := io.BytesIO(), encoding, **options)
    return buffer.getvalue()


def read(content):
    return fitted(content, "x", 16, 16)


@pytest.mark.parametrize(
    ("mode", "encoding", "colour", "options", "expected"),
    [
        *[("RGB", e, ORANGE, {}, ORANGE) for e in ("bmp", "webp", "tga", "ppm", "jpeg2000", "gif")],
        ("1", "png", 1, {}, WHITE),
        ("L", "jpeg", 90, {}, (90, 90, 90)),
        ("LA", "png", (0, 51), {}, (204, 204, 204)),
        ("P", "png", ORANGE, {}, ORANGE),
        ("P", "png", ORANGE, {"transparency": 0}, WHITE),
        ("RGBA", "png", (*ORANGE, 255), {}, ORANGE),
        ("RGBA", "tiff", (0, 0, 0, 0), {}, WHITE),
        ("CMYK", "jpeg", (5, 135, 245, 0), {}, ORANGE),
        ("RGB", "gif", ORANGE, {"save_all": 1, "append_images": [Image.new("L", (9, 9))]}, ORANGE),
    ],
)
def test_every_mode_looks_as_in_a_viewer(mode, encoding, colour, options, expected):
    pixels = read(saved(Image.new(mode, (40, 9), colour), encoding, **options))
    assert (pixels.shape, pixels.dtype) == ((16, 16, 3), np.uint8)
    np.testing.assert_allclose(pixels.mean(axis=(0, 1)), expected, atol=3)


@pytest.mark.parametrize(
    ("kind", "encoding", "scale", "offset"),
    [
        ("<u2", "png", 257, 0),
        (">u2", "tiff", 257, 0),
        ("<u2", "ppm", 257, 0),
        ("i4", "tiff", 1, 0),
        ("i4", "tiff", 257, 0),
        ("i4", "tiff", 10**6, 0),
        ("f4", "tiff", 1 / 255, 0),
        ("f4", "tiff", 1, 0),
        ("f4", "tiff", 8, -1000),
    ],
)
def test_deep_greys_are_scaled_and_not_clipped(kind, encoding, scale, offset):
    image = Image.fromarray((RAMP * np.float64(scale) + offset).astype(kind))
    assert np.array_equal(read(saved(image, encoding))[..., 0], RAMP)


def test_a_dark_image_of_16_bits_stays_dark():
    image = Image.fromarray(np.full((16, 16), 10 * 257, np.uint16))
    assert np.unique(read(saved(image, "png"))).tolist() == [10]


@pytest.mark.parametrize("encoding", ["jpeg", "png", "tiff", "webp"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, RAMP[:, ::-1]), (3, RAMP[::-1, ::-1]), (6, np.rot90(RAMP)), (8, np.rot90(RAMP, -1))],
)
def test_a_turned_photograph_is_set_upright(encoding, orientation, stored):
    (exif := Image.Exif())[274] = orientation
    content = saved(Image.fromarray(stored), encoding, exif=exif)
    assert np.abs(read(content)[..., 0] - RAMP.astype(int)).mean() < 3


def test_a_turned_uncompressed_tiff_file_is_not_scrambled(tmp_path):
    (exif := Image.Exif())[274] = 6
    Image.fromarray(np.rot90(np.pad(RAMP, ((0, 0), (4, 4))))).save(tmp_path / "a.tif", exif=exif)
    assert np.array_equal(read(tmp_path / "a.tif")[..., 0], RAMP)


def test_damaged_metadata_leaves_the_pixels_readable():
    content = saved(Image.fromarray(RAMP), "png", exif=b"Exif\0\0nonsense")
    assert np.array_equal(read(content)[..., 0], RAMP)


def test_a_large_jpeg_is_decoded_small_and_looks_the_same(monkeypatch):
    image, sizes = ImageOps.fit(Image.radial_gradient("L"), (640, 480)), []
    expected, apply = Scaling().apply(image.convert("RGB"), 16, 16), Scaling.apply
    monkeypatch.setattr(Scaling, "apply", lambda s, i, *a: sizes.append(i.size) or apply(s, i, *a))
    np.testing.assert_allclose(read(saved(image, "jpeg")).astype(int), expected, atol=3)
    assert sizes == [(80, 60)]


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 1}])
def test_a_jpeg_is_read_without_its_end_marker_and_named_if_pixels_are_cut(options):
    noise = np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype=np.uint8)
    whole = saved(Image.fromarray(noise), "jpeg", **options)
    for lost in (1, 2):
        assert np.array_equal(read(whole[:-lost]), read(whole))
    for lost in range(4, 60) if options.get("progressive") else range(4, len(whole)):
        with pytest.raises(UserError, match="x cannot be decoded"):
            read(whole[:-lost])


def test_a_png_with_a_long_editing_history_is_read():
    (notes := PngImagePlugin.PngInfo()).add_text("history", "undo " * 10**6, zip=True)
    assert np.array_equal(read(saved(Image.fromarray(RAMP), "png", pnginfo=notes))[..., 0], RAMP)


def png_that_claims(width, height):
    content = saved(Image.new("L", (1, 1)), "png")
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_200_megapixels_are_taken_and_more_than_the_limit_is_refused_by_its_header():
    assert short_side_of(png_that_claims(16_320, 12_240), "x") == 12_240
    for side in (16_001, 100_000):
        with pytest.raises(UserError, match="x has more than 256,000,000 pixels"):
            read(png_that_claims(side, side))


def test_no_outside_program_is_started(monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *words, **_: started.append(words))
    with pytest.raises(UserError, match="not an image that Pillow reads"):
        read(saved(Image.new("L", (9, 9)), "eps"))
    assert not started
    assert image_suffixes() & {".eps", ".jfif", ".pdf", ".tif"} == {".jfif", ".tif"}
