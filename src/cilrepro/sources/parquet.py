"""Parquet shards as the Hugging Face hub lays out an image-classification set."""

import io
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from cilrepro.errors import UserError
from cilrepro.sources.images import ImageSet, Split


def read_parquet(train: list[Path], test: list[Path]) -> ImageSet:
    """Decodes the shards of both splits. Labels are matched across shards by class name."""
    classes: list[str] = []
    images: list[np.ndarray] = []
    labels: list[int] = []
    for shard in train + test:
        table, names = _open(shard)
        classes = classes or names
        if odd := set(names) ^ set(classes):
            raise UserError(f"{shard} and {train[0]} disagree on the class '{min(odd)}'.")
        relabel = {label: classes.index(name) for label, name in enumerate(names)}
        for row, (cell, label) in enumerate(zip(*table.to_pydict().values(), strict=True)):
            where = f"{shard}, row {row + 1}"
            if label not in relabel:
                raise UserError(f"{where}: the label {label} names no class.")
            labels.append(relabel[label])
            images.append(_decode(cell, where))
            if images[-1].shape != images[0].shape:
                raise UserError(f"{where}: all images must have the size of the first one.")
    cut = sum(pq.read_metadata(shard).num_rows for shard in train)
    pixels, targets = np.array(images), np.array(labels)
    return ImageSet(classes, Split(pixels[:cut], targets[:cut]), Split(pixels[cut:], targets[cut:]))


def _open(shard: Path) -> tuple[pa.Table, list[str]]:
    """The image and label columns of a shard, and its class names."""
    try:
        features = json.loads(pq.read_schema(shard).metadata[b"huggingface"])["info"]["features"]
        images = [name for name, feature in features.items() if feature.get("_type") == "Image"]
        labels = [name for name in ("fine_label", "label") if name in features]
        return pq.read_table(shard, columns=[images[0], labels[0]]), features[labels[0]]["names"]
    except pa.ArrowException as error:
        raise UserError(f"{shard} is not a whole Parquet file ({error}). Fetch it again.") from None
    except (LookupError, TypeError):
        raise UserError(
            f"{shard} is not in the Hugging Face layout. Its 'huggingface' metadata must "
            "describe an Image column, and a 'label' or 'fine_label' column with class names."
        ) from None


def _decode(cell: dict[str, bytes], where: str) -> np.ndarray:
    try:
        return np.asarray(Image.open(io.BytesIO(cell["bytes"])).convert("RGB"))
    except (OSError, TypeError, Image.DecompressionBombError):
        raise UserError(f"{where}: the image cannot be decoded. Fetch the shard again.") from None
