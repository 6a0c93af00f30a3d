"""How an image of any shape becomes a square."""

from typing import Literal

import numpy as np
from PIL import Image, ImageOps
from pydantic import Field

from cilrepro.settings import FrozenModel

WIDE = 1.6  # the ratio of an image's sides, above which a central square would lose too much
CropMode = Literal["center", "squash", "border"]


class Scaling(FrozenModel):
    """The defaults are those of the named sets. `crop_pct` and `crop_mode` mean what timm's do."""

    interpolation: Literal["bicubic", "bilinear"] = "bilinear"
    crop_pct: float = Field(default=1.0, gt=0, le=1)
    crop_mode: CropMode = "center"
    crop_wide: bool = True  # False: a wide or tall image is squeezed into the square, whole

    def apply(self, image: Image.Image, short_side: int, side: int) -> np.ndarray:
        """Scales the short side to `short_side` / `crop_pct`, and keeps the central `side`²."""
        method = Image.Resampling[self.interpolation.upper()]
        if not self.crop_wide and max(image.size) > WIDE * min(image.size):
            return np.asarray(image.resize((side, side), method))
        short_side = int(short_side / self.crop_pct)
        if self.crop_mode == "border":
            image = ImageOps.pad(image, (short_side, short_side), method, color="grey")
        if image.width == image.height == short_side == side:
            return np.asarray(image)
        # Only the part that is kept gets scaled, so a long, thin image costs no more than another.
        edges = []
        for length in image.size:
            squash = self.crop_mode == "squash"
            scaled = short_side if squash else short_side * length // min(image.size)
            start = round((scaled - side) / 2)
            edges.append([edge * length / scaled for edge in (start, start + side)])
        (left, right), (top, bottom) = edges
        return np.asarray(image.resize((side, side), method, (left, top, right, bottom)))
