"""Tells segmentation masks from the images beside them."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from cilrepro.datasets.image_files import decode, is_jpeg_name
from cilrepro.errors import UserError

MASK = "(?:masks?|seg|segmentations?|gt|ground_?truth|annotations?|labels?|trimaps?)"
_AFFIX = re.compile(rf"[-_. ]{MASK}([-_ ]?\d+)?$|^{MASK}[-_]")
_MOST_COLOURS = 64


def masks_among(files: Collection[Path]) -> set[Path]:
    """Those like a_mask.png beside a.jpg, and masks/a.png beside images/a.jpg or a.jpg.

    a.png beside a.jpg, or masks/a.png beside any other folder's a.jpg, must also have few colours,
    since a class may well be called "mask".
    """
    present = {(str(file.parent).lower(), file.stem.lower()) for file in files}
    together = Counter((file.parent, file.stem) for file in files)
    cousins = Counter((file.parent.parent, file.stem) for file in files)

    def is_mask(file: Path) -> bool:
        stem, above = _AFFIX.sub("", file.stem.lower()), file.parent.parent
        folders = [file.parent] if stem != file.stem.lower() else []
        if in_masks := re.fullmatch(MASK, file.parent.name.lower()):
            folders += [above / name for name in ("", "images", "image", "imgs", "img")]
        if any((str(folder).lower(), stem) in present for folder in folders):
            return True
        twins = cousins[above, file.stem] if in_masks else together[file.parent, file.stem]
        return twins > 1 and not is_jpeg_name(file.name) and _has_few_colours(file)

    return set(filter(is_mask, files))


def _has_few_colours(file: Path) -> bool:
    try:
        return decode(file, str(file)).getcolors(_MOST_COLOURS) is not None
    except UserError:  # it is reported when the set is decoded
        return False
