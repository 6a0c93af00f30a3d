"""Decodes one image file, and cuts it to size."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from cilrepro.errors import UserError

MAX_PIXELS = 80_000_000


def is_jpeg_name(name: str) -> bool:
    """Hidden files do not count: macOS leaves a `._NAME` beside each file that it copies."""
    return name.lower().endswith((".jpeg", ".jpg")) and not name.startswith(".")


def decode(source: Path | bytes, where: str) -> Image.Image:
    """An RGB image. The content decides the format, since ImageNet has a PNG named .JPEG."""
    try:
        with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            return image.convert("RGB")
    except Image.DecompressionBombError:
        raise UserError(f"{where} has more than {MAX_PIXELS:,} pixels. Shrink it.") from None
    except Image.UnidentifiedImageError:
        problem = "it is not an image"
    except (OSError, SyntaxError, ValueError) as error:
        problem = str(error)
    raise UserError(f"{where} cannot be decoded: {problem}.\nReplace it with a whole copy.")


def centre(image: Image.Image, short_side: int, side: int) -> np.ndarray:
    """Scales the short side to `short_side`, and keeps the central `side`×`side` pixels."""
    # Only the part that is kept gets scaled, so a long, thin image costs no more than another.
    edges = []
    for length in image.size:
        scaled = short_side * length // min(image.size)
        start = round((scaled - side) / 2)
        edges.append([edge * length / scaled for edge in (start, start + side)])
    (left, right), (top, bottom) = edges
    box = (left, top, right, bottom)
    return np.asarray(image.resize((side, side), Image.Resampling.BILINEAR, box))
