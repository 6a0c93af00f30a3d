"""The one hash of tensors. Runs and checkpoints store it, so its value must never change."""

import hashlib
from collections.abc import Mapping

import torch
from torch import Tensor


def tensor_hash(tensors: Mapping[str, Tensor], prefix: str = "") -> str:
    """The SHA-256 of `prefix`, and of each tensor's name, type, shape and bits."""
    total = hashlib.sha256(prefix.encode())
    for name, tensor in sorted(tensors.items()):
        total.update(f"{name} {tensor.dtype} {list(tensor.shape)}".encode())
        if tensor.numel():
            total.update(tensor.cpu().contiguous().reshape(-1).view(torch.uint8).numpy().data)
    return total.hexdigest()
