"""The backbones that our own recipes name. Planning a run on one of them downloads nothing."""

from cilrepro.weights.info import TIMM, BackboneInfo


def _augreg(architecture: str, sha256: str) -> BackboneInfo:
    """Steiner et al.'s vision transformers, trained on ImageNet-21k. Apache-2.0."""
    return BackboneInfo(
        name=f"{TIMM}{architecture}.augreg_in21k",
        weights=sha256,
        architecture=architecture,
        arguments={"num_classes": 21843, "global_pool": "token", "img_size": 224},
        size=224,
        mean=(0.5, 0.5, 0.5),
        std=(0.5, 0.5, 0.5),
        crop_pct=0.9,
    )


VIT_SMALL = _augreg(
    "vit_small_patch16_224", "63a99b748a5685b179446b88068c779b1378017d091eaa4cf07c4a58ed32a76d"
)
VIT_BASE = _augreg(
    "vit_base_patch16_224", "2d31bb5597c720912f8ea5e4f1de73909a6911798d78ae5d1b9d63a955fed049"
)
PINNED = {info.name: info for info in (VIT_SMALL, VIT_BASE)}
