"""AutoAugment's CIFAR-10 policy (Cubuk et al., 2019), for whole batches on the device.

The policy and the magnitudes are torchvision's, whose own transform takes one image at a time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import torch
from torch import Tensor
from torch.nn.functional import pad

from cilrepro.data.transforms.colour import luminance
from cilrepro.data.transforms.planes import PlanarTransform, can_select, update

SKIPPED = -1
_MOVES = ("Rotate", "ShearY", "TranslateX", "TranslateY")


@dataclass(frozen=True)
class AutoAugment(PlanarTransform):
    """Draws a sub-policy for each image. Works on whole grey levels, as on uint8 images."""

    fill: int = 0  # the grey level of what a rotation, shear or shift uncovers

    def choose(self, count: int, generator: torch.Generator) -> Tensor:
        """Columns: each step's place in `OPERATIONS` or `SKIPPED`, then each one's signed level."""
        drawn = torch.randint(len(policy()), (count,), generator=generator)
        codes, probabilities, levels = _policy_table()[drawn].unbind(dim=2)
        applied = torch.rand(count, 2, generator=generator) < probabilities
        signs = 2 * torch.randint(2, (count, 2), generator=generator) - 1
        return torch.cat([codes.where(applied, SKIPPED), signs * levels], dim=1)

    def apply(self, planes: Tensor, choices: Tensor) -> Tensor:
        planes.round_()
        operations = [
            partial(_filled, operation, self.fill) if self.fill and name in _MOVES else operation
            for name, operation in OPERATIONS.items()
        ]
        for step in range(2):
            codes, levels = choices[:, step], choices[:, 2 + step, None, None, None]
            needed = set(codes.int().tolist()) if can_select(planes) else _possible(step)
            for code in sorted(needed - {SKIPPED}):
                planes = update(planes, codes == code, operations[code], levels)
        return planes


@cache
def policy() -> list[list[tuple[str, float, int]]]:
    """Each sub-policy's two steps: the operation, its probability and its level from 0 to 9."""
    from torchvision import transforms  # it takes a second to import, and few runs need it

    steps = transforms.AutoAugment(transforms.AutoAugmentPolicy.CIFAR10).policies
    return [[(name, p, level or 0) for name, p, level in row] for row in steps]


def _possible(step: int) -> set[int]:
    """The operations that some sub-policy can apply at this step."""
    return {list(OPERATIONS).index(row[step][0]) for row in policy() if row[step][1] > 0}


@cache
def _policy_table() -> Tensor:
    names = list(OPERATIONS)
    return torch.tensor([[(names.index(n), p, level) for n, p, level in row] for row in policy()])


def _blend(planes: Tensor, other: Tensor | float, levels: Tensor) -> Tensor:
    """Moves away from `other`, or towards it, by a tenth for each level."""
    return (planes - other).mul_(levels / 10).add_(planes).clamp_(0, 255).floor_()


def _brightness(planes: Tensor, levels: Tensor) -> Tensor:
    return _blend(planes, 0, levels)


def _colour(planes: Tensor, levels: Tensor) -> Tensor:
    return _blend(planes, luminance(planes).floor_(), levels)


def _contrast(planes: Tensor, levels: Tensor) -> Tensor:
    return _blend(planes, luminance(planes).floor_().mean(dim=(2, 3), keepdim=True), levels)


def _sharpness(planes: Tensor, levels: Tensor) -> Tensor:
    """Blends with a 3×3 average whose centre counts five times. The border stays."""
    across = planes[..., :-2] + planes[..., 1:-1] + planes[..., 2:]
    box = across[:, :, :-2] + across[:, :, 1:-1] + across[:, :, 2:]
    smooth = planes.clone()
    smooth[:, :, 1:-1, 1:-1].mul_(4).add_(box).div_(13).round_()
    return _blend(planes, smooth, levels)


def _invert(planes: Tensor, levels: Tensor) -> Tensor:
    return 255 - planes


def _solarise(planes: Tensor, levels: Tensor) -> Tensor:
    return planes.where(9 * planes < 255 * (9 - levels.abs()), 255 - planes)


def _posterise(planes: Tensor, levels: Tensor) -> Tensor:
    width = (levels.abs() * 4 / 9).round().exp2().round()
    return (planes / width).floor_().mul_(width)


def _autocontrast(planes: Tensor, levels: Tensor) -> Tensor:
    """Stretches each channel over the full range, unless it is flat."""
    low = planes.amin(dim=(2, 3), keepdim=True)
    span = planes.amax(dim=(2, 3), keepdim=True) - low
    return (planes - low * (span > 0)).mul_(255).div_(span.where(span > 0, 255)).floor_()


def _equalise(planes: Tensor, levels: Tensor) -> Tensor:
    """Flattens each channel's histogram, unless under 255 pixels lie below its highest value."""
    values = planes.flatten(2)
    index = values.long()
    below = _count_below(values, index)
    step = (below.gather(2, values.amax(dim=2, keepdim=True).long()) / 255).floor_()
    table = (below + (step / 2).floor_()).div_(step.clamp(min=1)).floor_().clamp_(max=255)
    table = table.where(step > 0, torch.arange(256.0, device=planes.device))
    return table.gather(2, index).view_as(planes)


def _count_below(values: Tensor, index: Tensor) -> Tensor:
    """For each grey level, the pixels that are darker: (count, 3, 256)."""
    shape = (*values.shape[:2], 256)
    if can_select(values):
        counts = values.new_zeros(shape).scatter_add_(2, index, torch.ones_like(values))
        return counts.cumsum(dim=2).sub_(counts)
    # Sorting is deterministic on CUDA as it stands, which sums of scattered floats are not.
    greys = torch.arange(256.0, device=values.device).expand(shape).contiguous()
    return torch.searchsorted(values.sort(dim=2).values, greys).float()


def _grid(planes: Tensor) -> tuple[Tensor, Tensor]:
    """The pixels' rows, (height, 1), and columns, (width,)."""
    rows, columns = (torch.arange(float(side), device=planes.device) for side in planes.shape[2:])
    return rows[:, None], columns


def _read(planes: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """The nearest pixel to each position, and black outside the image."""
    count, channels, height, width = planes.shape
    rows, columns = rows.round().clamp_(-1, height) + 1, columns.round().clamp_(-1, width) + 1
    index = (rows * (width + 2) + columns).long().flatten(2).expand(count, channels, -1)
    return pad(planes, (1, 1, 1, 1)).flatten(2).gather(2, index).view_as(planes)


def _filled(
    move: Callable[[Tensor, Tensor], Tensor], fill: int, planes: Tensor, levels: Tensor
) -> Tensor:
    """Makes the same move, but uncovers `fill` in place of black."""
    return move(planes - fill, levels).add_(fill)


def _rotate(planes: Tensor, levels: Tensor) -> Tensor:
    middle_row, middle_column = ((side - 1) / 2 for side in planes.shape[2:])
    rows, columns = _grid(planes)
    y, x = rows - middle_row, columns - middle_column
    angles = levels * (math.radians(30) / 9)
    sin, cos = angles.sin(), angles.cos()
    return _read(planes, sin * x + cos * y + middle_row, cos * x - sin * y + middle_column)


def _shear_y(planes: Tensor, levels: Tensor) -> Tensor:
    rows, columns = _grid(planes)
    return _read(planes, rows + levels * (0.3 / 9) * (columns + 0.5), columns)


def _translate_x(planes: Tensor, levels: Tensor) -> Tensor:
    rows, columns = _grid(planes)
    return _read(planes, rows, columns - _distance(levels, len(columns)))


def _translate_y(planes: Tensor, levels: Tensor) -> Tensor:
    rows, columns = _grid(planes)
    return _read(planes, rows - _distance(levels, len(rows)), columns)


def _distance(levels: Tensor, side: int) -> Tensor:
    """The highest level moves an image of 331 pixels by 150."""
    return (levels * (side * 150 / 331 / 9)).trunc()


# Each maps float planes of whole grey levels, and signed levels (count, 1, 1, 1), to new planes.
OPERATIONS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "AutoContrast": _autocontrast,
    "Brightness": _brightness,
    "Color": _colour,
    "Contrast": _contrast,
    "Equalize": _equalise,
    "Invert": _invert,
    "Posterize": _posterise,
    "Rotate": _rotate,
    "Sharpness": _sharpness,
    "ShearY": _shear_y,
    "Solarize": _solarise,
    "TranslateX": _translate_x,
    "TranslateY": _translate_y,
}
