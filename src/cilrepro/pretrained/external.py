"""A backbone from outside the package, with the input that it was trained on."""

from functools import partial
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import interpolate

from cilrepro.errors import UserError
from cilrepro.models.backbones import Backbone
from cilrepro.weights.info import BackboneInfo

_EVALUATED = 32 * 224 * 224  # the most pixels that pass at once outside training


class ExternalBackbone(Backbone):
    """`model` maps normalised images to features. It has no `stem` and no `stages`."""

    own_weights = True

    def __init__(self, model: nn.Module, feature_dim: int, info: BackboneInfo) -> None:
        nn.Module.__init__(self)
        self.model, self.info = model, info
        self.feature_dim = feature_dim
        self.normalisation = info.mean, info.std
        if info.size:
            self.scaling = partial(resize_as_pillow, size=info.size, mode=info.interpolation)

    def forward(self, x: Tensor) -> Tensor:
        if self.training or torch.is_grad_enabled() or torch.compiler.is_exporting():
            return self.model(x)
        # Evaluation sizes its batches for the stored images, which may be far smaller.
        parts = x.split(max(1, _EVALUATED // x[0, 0].numel()))
        return torch.cat([self.model(part) for part in parts])


def resize_as_pillow(images: Tensor, size: int, mode: str) -> Tensor:
    """Rows and then columns, each rounded, as in `Image.resize`. A tie may round the other way.

    Images that are not uint8 are not rounded, so a gradient can reach them.
    """
    if images.shape[1:3] == (size, size):
        return images
    x = images.permute(0, 3, 1, 2).float()
    for shape in ((x.shape[2], size), (size, size)):
        x = interpolate(x, shape, mode=mode, antialias=True).clamp(0, 255)
        if images.dtype == torch.uint8:
            x = x.add_(0.5).floor_()
    return x.permute(0, 2, 3, 1).contiguous()


def timm_backbone(info: BackboneInfo, weights: Path | None) -> ExternalBackbone:
    """Without `weights` it is left at random, for a `state_dict` to fill."""
    import timm

    arguments = dict(info.arguments)
    if "img_size" in arguments:  # timm then resamples the position embedding
        arguments["img_size"] = info.size
    if weights and timm.models.is_model_in_modules(str(info.architecture), ["vision_transformer"]):
        arguments["weight_init"] = "skip"  # it takes seconds, and is overwritten
    try:
        # It is built with its old head, since only then does timm insist on every weight.
        source = {"num_classes": arguments.get("num_classes", 1000)}
        source |= {"state_dict": load_file(weights)} if weights else {}
        model = timm.create_model(str(info.architecture), bool(weights), source, **arguments)
    except (SafetensorError, RuntimeError, TypeError, ValueError, AssertionError) as error:
        raise UserError(
            f"timm cannot build {info.name} for images of {info.size} pixels: {str(error)[:400]}\n"
            "Check that the weights are whole and are this architecture's, and any input_size."
        ) from None
    model.reset_classifier(0)  # type: ignore[operator]
    width = getattr(model, "head_hidden_size", model.num_features)
    return ExternalBackbone(model, int(width), info)  # type: ignore[arg-type]
