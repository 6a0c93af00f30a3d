"""Smooth pictures that resemble no other, and altered copies of them."""

from io import BytesIO

import numpy as np
from PIL import Image


def picture(seed, size=(64, 64)):
    coarse = np.random.default_rng(seed).integers(20, 236, (5, 5, 3), dtype=np.uint8)
    return Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC)


def altered(image, brighter=6, quality=75, scale=1):
    """As another program would export it."""
    pixels = np.clip(np.asarray(image, int) + brighter, 0, 255).astype(np.uint8)
    size = [round(side * scale) for side in image.size]
    Image.fromarray(pixels).resize(size).save(file := BytesIO(), "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def put(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path
