"""What a run records of a backbone that is not one of ours: a timm model, or a user's file."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat

from cilrepro.settings import FrozenModel

TIMM = "timm:"
Side = Annotated[int, Field(ge=16, le=1024)]
Interpolation = Literal["bicubic", "bilinear"]
CropShare = Annotated[float, Field(ge=0.25, le=1)]
Mean = tuple[float, float, float]
Std = tuple[PositiveFloat, PositiveFloat, PositiveFloat]


def is_external(backbone: str) -> bool:
    return backbone.startswith(TIMM) or backbone.endswith(".py")


def is_path(name: str) -> bool:
    """Whether a name has a slash, or Windows' backslash. No model of timm has either."""
    return "/" in name or "\\" in name


class InputSettings(FrozenModel):
    input_size: Side | None = None
    """The side to which images are scaled for a timm or .py backbone. null: its own."""
    input_mean: Mean | None = None
    """Taken from pixels that run from 0 to 1, as in 0,0,0. null: the backbone's own."""
    input_std: Std | None = None
    """What they are then divided by, as in 1,1,1. null: the backbone's own."""
    input_crop_pct: CropShare | None = None
    """The share of a photo's short side that is kept, as in timm. null: the backbone's own."""
    interpolation: Interpolation | None = None
    """How they are scaled: bicubic or bilinear, as Pillow does it. null: the backbone's own."""


class BackboneInfo(FrozenModel):
    """Enough to build it again without its weights. It holds no path."""

    name: str  # "timm:NAME", "timm:./FOLDER" or "FILE.py"
    weights: str  # the SHA-256 of timm's file, or of the tensors that a user's file gives
    code: str | None = None  # the hash of a user's file, with the modules beside it
    architecture: str | None = None  # timm's name for it
    arguments: dict[str, Any] = Field(default_factory=dict)  # of `timm.create_model`
    size: Side | None = None  # None: it takes images at the size that they have
    mean: Mean = (0.0, 0.0, 0.0)
    std: Std = (1.0, 1.0, 1.0)
    interpolation: Interpolation = "bicubic"
    # These act as photos are read, so a run records them with its images.
    crop_pct: CropShare = Field(default=1.0, exclude=True)
    crop_mode: Literal["center", "squash", "border"] = Field(default="center", exclude=True)

    def overridden(self, inputs: InputSettings) -> Self:
        chosen = inputs.model_dump(exclude_none=True)
        return self.model_copy(update={k.removeprefix("input_"): v for k, v in chosen.items()})
