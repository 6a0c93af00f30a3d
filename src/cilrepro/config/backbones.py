"""Resolves the setting `backbone`, where it names a timm model, a folder or a user's file."""

from collections.abc import Iterable

from cilrepro.config.paths import located
from cilrepro.errors import UserError, nearest
from cilrepro.files import digest
from cilrepro.weights.info import TIMM, BackboneInfo, is_external, is_path
from cilrepro.weights.places import remember
from cilrepro.weights.timm_files import describe_timm


def with_prefix(backbone: str) -> str:
    """A folder may be given without "timm:"."""
    return TIMM + backbone if is_path(backbone) and not is_external(backbone) else backbone


def describe_backbone(backbone: str) -> BackboneInfo | None:
    """None for one of ours. Only a user's file, or a model that is not pinned, needs torch."""
    backbone = with_prefix(backbone)
    if backbone.startswith(TIMM):
        model = backbone.removeprefix(TIMM)
        return describe_timm(f"{TIMM}{located(model).absolute()}" if is_path(model) else backbone)
    if not is_external(backbone):
        return None
    from cilrepro.pretrained.source import describe_file

    if not (file := located(backbone)).is_file():
        hint = nearest(str(file), map(str, file.parent.glob("*.py")))
        raise UserError(f"The backbone's file {backbone} does not exist.{hint}")
    remember(info := describe_file(file), file)
    return info


def is_pretrained(backbone: str) -> bool:
    """Of a timm model or a user's file."""
    if backbone.startswith(TIMM) or not located(backbone).is_file():
        return True
    from cilrepro.pretrained.source import loads_weights

    return loads_weights(located(backbone))


def backbone_fingerprints(backbones: Iterable[object]) -> dict[str, str]:
    """A hash of each that is not one of ours, so that DVC notices when its files change."""
    names = sorted({name for name in backbones if isinstance(name, str)})
    described = filter(None, map(describe_backbone, names))
    return {f"backbone {n}": digest(info.model_dump()) for n, info in enumerate(described)}
