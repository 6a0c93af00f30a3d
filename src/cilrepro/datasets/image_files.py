"""Decodes, resizes and centre-crops one image file."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, JpegImagePlugin, PngImagePlugin

from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.scaling import Scaling
from cilrepro.errors import UserError

MAX_PIXELS = 256_000_000  # phones take 200 million
# EPS starts Ghostscript, and IPTC can wrap it. Pillow knows the others, but cannot decode them.
_EXCLUDED = {"EPS", "IPTC", "BUFR", "GRIB", "HDF5", "MPEG", "WMF"}
_WITH_SIGNATURE = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP")  # no other file starts as these do
_HEIC = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")  # from the fifth byte
_HUGE_PIXELS, _one_huge_image = 2**25, threading.Lock()


def is_jpeg_name(name: str) -> bool:
    """Hidden files do not count: macOS leaves a `._NAME` beside each file that it copies."""
    return name.lower().endswith((".jpeg", ".jpg")) and not name.startswith(".")


@cache
def _formats() -> list[str]:
    """The formats that are read. The first call sets Pillow up."""
    Image.init()
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # its own limit is under a phone's photograph
    PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors leave long histories
    warnings.filterwarnings("ignore", module=r"PIL\.")  # odd metadata, with no file's name
    return [name for name in Image.ID if name not in _EXCLUDED]


@cache
def image_suffixes() -> set[str]:
    formats = [*_formats(), "MPO"]  # which the JPEG reader opens
    return {suffix for suffix, name in Image.registered_extensions().items() if name in formats}


def starts_as_image(file: Path) -> bool:
    """Detects an image by its header, since browsers save some without an image suffix."""
    try:
        with Image.open(file, formats=[name for name in _formats() if name in _WITH_SIGNATURE]):
            return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False


@contextmanager
def _opened(source: Path | bytes, where: str) -> Iterator[Image.Image]:
    """Opens an image. Its content decides the format, since ImageNet has a PNG named .JPEG."""
    try:
        # Given a path, Pillow memory-maps an uncompressed TIFF, and scrambles a rotated one.
        file = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
        with file:
            start = file.read(12)
            with Image.open(file, formats=_formats()) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                yield image
        return
    except Image.DecompressionBombError:
        raise UserError(f"{where} has more than {MAX_PIXELS:,} pixels. Shrink it.") from None
    except Image.UnidentifiedImageError:
        if start[4:] in _HEIC:
            raise UserError(
                f"{where} is a HEIC picture, which Pillow does not read.\n"
                "Convert it to JPEG or PNG."
            ) from None
        problem = "it is not an image that Pillow reads"
    except Exception as error:  # each decoder has its own ways to fail
        if isinstance(error, OSError) and error.filename:
            raise UserError(f"{where} cannot be opened: {error.strerror}.") from None
        problem = str(error).rstrip(".") or type(error).__name__
    raise UserError(
        f"{where} cannot be decoded: {problem}.\nReplace it with a whole copy, or remove it."
    )


def short_side_of(source: Path | bytes, where: str) -> int:
    """The length of an image's shorter side, read from its header alone."""
    with _opened(source, where) as image:
        return min(image.size)


def decode(source: Path | bytes, where: str) -> Image.Image:
    """The whole image, upright and in RGB."""
    with _opened(source, where) as image:
        return _upright_rgb(image).copy()


def fitted(
    source: Path | bytes, where: str, short_side: int, side: int, scaling: Scaling = Scaling()
) -> np.ndarray:
    """The image decoded, upright and in RGB, and then made a square."""
    with _opened(source, where) as image:
        # JPEG can decode at down to an eighth of its size. Twice the target keeps it sharp.
        image.draft(None, (2 * short_side, 2 * short_side))
        with _one_huge_image if image.width * image.height > _HUGE_PIXELS else nullcontext():
            return scaling.apply(_upright_rgb(image), short_side, side)


def as_test_image(source: Path, data: DatasetInfo) -> np.ndarray:
    """The pixels that this file would have as a test image of `data`: uint8, (size, size, 3)."""
    return fitted(source, str(source), data.short_side or data.size, data.size, data.scaling).copy()


def _upright_rgb(image: Image.Image) -> Image.Image:
    """The first frame as a viewer shows it: upright, in 8-bit RGB, on white."""
    image = _loaded(image)
    with suppress(Exception):  # damaged metadata does not spoil the pixels
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):
        image = _eight_bits(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _loaded(image: Image.Image) -> Image.Image:
    """Loads the pixels. Accepts a truncated JPEG only if no pixel depends on the missing bytes.

    Pillow's LOAD_TRUNCATED_IMAGES would silently fill a truncated image with grey.
    """
    try:
        image.load()
        return image
    except OSError:
        if not isinstance(image, JpegImagePlugin.JpegImageFile) or image.fp is None:
            raise
        image.fp.seek(0)
        content = image.fp.read().removesuffix(b"\xff")
        end = b"\xff\xd9" if image.info.get("progressive") else b""
        with suppress(OSError):
            one, other = (
                Image.open(io.BytesIO(content + padding * 16 + end)) for padding in (b"\0", b"\xaa")
            )
            if one.tobytes() == other.tobytes():
                return one
        raise


def _eight_bits(image: Image.Image) -> Image.Image:
    """Rescales deep greyscale, which Pillow would clip. Only 16-bit modes have a fixed range."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    black, white = float(values.min()), float(values.max())
    whites = {"F": (1, 255, 65535), "I": (255, 65535)}.get(image.mode, (65535,))
    if black >= 0 and white <= whites[-1]:
        black, white = 0, next(each for each in whites if white <= each)
    return Image.fromarray(
        np.rint((values - black) * (255 / (white - black or 1))).astype(np.uint8)
    )
