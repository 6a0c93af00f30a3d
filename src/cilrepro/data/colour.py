"""Views that change colour and sharpness, and the strong view built from them."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import threshold

from cilrepro.data.augment import (
    Chain,
    ResizedCrop,
    View,
    chance,
    check_range,
    from_planes,
    resample,
    to_planes,
    uniform,
    update,
)

BRIGHTNESS, CONTRAST, SATURATION = range(3)
SIGMAS = (0.1, 2.0)
BLUR_RADIUS = 6  # three times the largest sigma


def strong_view(size: int, min_area: float, mirror: bool, blur: bool = False) -> View:
    """The view of SimSiam and X-DER: resized crop, flip, jitter, greyscale and perhaps blur."""
    views = (ResizedCrop(size, min_area, mirror), ColourJitter(p=0.8), Greyscale(p=0.2))
    return Chain((*views, Blur(p=0.5)) if blur else views)


@dataclass(frozen=True)
class Brightness:
    """Scales each image by a factor within `strength` of one."""

    strength: float

    def __post_init__(self) -> None:
        check_range("strength", self.strength, 0, 1)

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """One column: the factor."""
        return uniform(1 - self.strength, 1 + self.strength, (count, 1), generator)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        return (images * choices[:, :, None, None]).clamp_(max=255)


@dataclass(frozen=True)
class ColourJitter:
    """With probability `p`, makes four changes of colour, in each image's own random order."""

    p: float = 1.0
    brightness: float = 0.4
    contrast: float = 0.4
    saturation: float = 0.4
    hue: float = 0.1  # in full turns

    def __post_init__(self) -> None:
        for name in ("p", "brightness", "contrast", "saturation"):
            check_range(name, getattr(self, name), 0, 1)
        check_range("hue", self.hue, 0, 0.5)

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """Columns: applied, hue shift, blends before it, the three blends' kinds, their factors."""
        applied = chance(self.p, count, generator)
        shifts = uniform(-self.hue, self.hue, (count, 1), generator)
        before = torch.randint(4, (count, 1), generator=generator)
        kinds = torch.rand(count, 3, generator=generator).argsort(dim=1, stable=True)
        strengths = torch.tensor([self.brightness, self.contrast, self.saturation])[kinds]
        factors = 1 + strengths * uniform(-1, 1, (count, 3), generator)
        return torch.cat([applied, shifts, before, kinds, factors], dim=1)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        planes = to_planes(images).clone()
        update(planes, choices[:, 0] > 0, _jitter, choices[:, 1:])
        return from_planes(planes)


@dataclass(frozen=True)
class Greyscale:
    """With probability `p`, sets all three channels to the luminance."""

    p: float

    def __post_init__(self) -> None:
        check_range("p", self.p, 0, 1)

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """One column: applied."""
        return chance(self.p, count, generator)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        planes = to_planes(images).clone()
        update(planes, choices[:, 0] > 0, luminance)
        return from_planes(planes)


@dataclass(frozen=True)
class Blur:
    """With probability `p`, blurs with a Gaussian of random width, reflected at the edges."""

    p: float

    def __post_init__(self) -> None:
        check_range("p", self.p, 0, 1)

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """Columns: applied, sigma in pixels."""
        applied = chance(self.p, count, generator)
        return torch.cat([applied, uniform(*SIGMAS, (count, 1), generator)], dim=1)

    def __call__(self, images: Tensor, choices: Tensor) -> Tensor:
        planes = to_planes(images).clone()
        update(planes, choices[:, 0] > 0, _blur, choices[:, 1:])
        return from_planes(planes)


def luminance(planes: Tensor) -> Tensor:
    """The grey level, (count, 1, height, width)."""
    red, green, blue = planes.split(1, dim=1)
    return (red * 0.299).add_(green, alpha=0.587).add_(blue, alpha=0.114)


def _jitter(planes: Tensor, choices: Tensor) -> Tensor:
    """Shifts the hue once for the whole batch, with three slots for blends on either side.

    Each blend takes its slot on one side. On the other its factor is one, which changes nothing.
    """
    shifts, before, kinds, factors = choices[:, :, None, None].split([1, 1, 3, 3], dim=1)
    early = torch.arange(3, device=planes.device)[:, None, None] < before
    planes = _blends(planes, kinds, factors.where(early, 1))
    return _blends(_shift_hue(planes, shifts), kinds, factors.where(~early, 1))


def _blends(planes: Tensor, kinds: Tensor, factors: Tensor) -> Tensor:
    """Blends in turn with black (brightness), the mean grey (contrast) or grey (saturation)."""
    of_grey, of_mean = ((1 - factors) * (kinds == kind) for kind in (SATURATION, CONTRAST))
    for factor, grey_share, mean_share in zip(
        factors.split(1, dim=1), of_grey.split(1, dim=1), of_mean.split(1, dim=1), strict=True
    ):
        grey = luminance(planes)
        mean = grey.mean(dim=(2, 3), keepdim=True)
        other = grey.mul_(grey_share).add_(mean * mean_share)
        planes = (planes * factor).add_(other).clamp_(0, 255)
    return planes


def _shift_hue(planes: Tensor, shifts: Tensor) -> Tensor:
    """Turns the hue of HSV, which keeps each pixel's lowest and highest value."""
    red, green, blue = planes.split(1, dim=1)
    low = red.minimum(green).minimum(blue)
    chroma = red.maximum(green).maximum(blue).sub_(low)
    # In sixths of a turn. Red is at 0, green at 2 and blue at -2, or 4 after wrapping.
    from_red = (green - low).add_(blue - red).div_(chroma.clamp(min=1e-6)).add_(1)
    hue = from_red.copysign_(green - blue).add_(6 * shifts)
    hue.sub_((hue / 6).floor_(), alpha=6)
    # A channel is full within 1 of its own hue, and falls to nothing at 2.
    levels = torch.cat([hue - 3, hue - 2, hue - 4], dim=1).abs_()
    levels[:, :1].sub_(1)
    levels[:, 1:].neg_().add_(2)
    return levels.clamp_(0, 1).mul_(chroma).add_(low)


def _blur(planes: Tensor, sigmas: Tensor) -> Tensor:
    rows, columns = (_gaussian_weights(sigmas, side) for side in planes.shape[2:])
    return resample(planes, rows, columns)


def _gaussian_weights(sigmas: Tensor, side: int) -> Tensor:
    """Weights along one axis, (count, side, side)."""
    radius = min(BLUR_RADIUS, side - 1)
    offsets = torch.arange(-radius, radius + 1, device=sigmas.device)
    taps = (-0.5 * (offsets / sigmas).square()).softmax(dim=1)
    taps = threshold(taps, 1e-9, 0)  # denormal numbers are very slow on a CPU
    pixels = torch.arange(side, device=sigmas.device)
    sources = side - 1 - (side - 1 - (offsets[:, None] + pixels).abs()).abs()
    reads = (sources[:, :, None] == pixels).float()
    return (taps.double() @ reads.flatten(1).double()).float().view(-1, side, side)
