"""Tells segmentation masks from the images beside them."""

import re
from collections.abc import Collection
from pathlib import Path

MASK = "(?:masks?|seg|segmentations?|gt|annotations?)"
_AFFIX = re.compile(rf"[-_. ]{MASK}([-_ ]?\d+)?$|^{MASK}[-_]")


def masks_among(files: Collection[Path]) -> set[Path]:
    """Those like a_mask.png beside a.jpg, and masks/a.png beside images/a.jpg or a.jpg."""
    present = {(str(file.parent).lower(), file.stem.lower()) for file in files}

    def is_mask(file: Path) -> bool:
        stem, above = _AFFIX.sub("", file.stem.lower()), file.parent.parent
        folders = [file.parent] if stem != file.stem.lower() else []
        if re.fullmatch(MASK, file.parent.name.lower()):
            folders += [above / name for name in ("", "images", "image", "imgs", "img")]
        return any((str(folder).lower(), stem) in present for folder in folders)

    return set(filter(is_mask, files))
