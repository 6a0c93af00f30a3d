"""Tensors in safetensors files, with a JSON header and a checksum of both."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from cilrepro.models.tensor_hash import tensor_hash


class Damaged(Exception):
    """A stored file is not what was written."""

    def warn(self, remedy: str) -> None:
        print(f"{self} {remedy}", file=sys.stderr, flush=True)


def serialise(tensors: Mapping[str, Tensor], header: object) -> bytes:
    # One metadata key only: safetensors writes several in a random order.
    return save(_on_host(tensors), metadata={"cilrepro": json.dumps(header)})


def serialise_checked(tensors: Mapping[str, Tensor], header: dict[str, Any]) -> bytes:
    copies = _on_host(tensors)
    checked = header | {"checksum": _checksum(copies, header)}
    return save(copies, metadata={"cilrepro": json.dumps(checked)})


def read_checked(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """Raises `Damaged`."""
    try:
        with safe_open(path, framework="pt") as file:
            names = file.keys()
            tensors = {name: file.get_tensor(name).clone() for name in names}
            header = json.loads(file.metadata()["cilrepro"])
    except (SafetensorError, ValueError, LookupError, TypeError):
        raise Damaged(f"{path} is cut or damaged.") from None
    if header.pop("checksum", None) != _checksum(tensors, header):
        raise Damaged(f"{path} is damaged: its checksum is wrong.")
    return tensors, header


def _on_host(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """safetensors wants contiguous tensors that share no memory."""
    return {name: t.detach().to("cpu", copy=True).contiguous() for name, t in tensors.items()}


def _checksum(tensors: Mapping[str, Tensor], header: dict[str, Any]) -> str:
    return tensor_hash(tensors, json.dumps(header, sort_keys=True))
