"""Gives a run its timm or .py backbone: to train from, or to load a stored model into."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from cilrepro.errors import UserError
from cilrepro.pretrained.source import BackboneSource, code_of
from cilrepro.store.folder import RunFolder
from cilrepro.store.method_copies import keep_backbone, trusted_backbone
from cilrepro.store.spec import RunSpec


def for_training(spec: RunSpec, images: Path) -> BackboneSource | None:
    return (
        BackboneSource(spec.backbone, feature_cache=feature_cache(images))
        if spec.backbone
        else None
    )


def for_stored_model(
    spec: RunSpec, folder: RunFolder, file: str | PathLike[str] | None = None
) -> BackboneSource | None:
    """Needs neither the network nor the original weights. `file` is one that the user trusts."""
    info = spec.backbone
    if file is not None and not (info and info.code):
        raise UserError(f"The backbone of {folder.path} is not a Python file. Leave {file} out.")
    if info is None or info.code is None:
        return BackboneSource(info, pretrained=False) if info else None
    source = trusted_backbone(info.name, folder) if file is None else Path(file).expanduser()
    if not source.is_file() or code_of(source) != info.code:
        raise UserError(
            f"{source} is not the backbone's file that {folder.path} was trained with. "
            "Name the copy in that run's folder."
        )
    return BackboneSource(info, pretrained=False, file=source)


def for_extension(
    spec: RunSpec, earlier: RunFolder, images: Path, file: str | PathLike[str] | None = None
) -> BackboneSource | None:
    """A method that trains may start a new network, and then needs the original weights."""
    stored = for_stored_model(spec, earlier, file)
    return stored and replace(
        stored, pretrained=not spec.frozen, feature_cache=feature_cache(images)
    )


def keep_backbone_files(source: BackboneSource | None, folder: RunFolder) -> None:
    if source and source.info.code:
        keep_backbone(source.file or source.locate(), source.info.name, folder)


def feature_cache(images: Path) -> Path:
    """Frozen networks' features are kept beside the folder of prepared images."""
    return images.parent / "features"
