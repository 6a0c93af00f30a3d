"""Stops a method that holds tensors which its `state_dict()` would not save."""

from collections.abc import Iterator

from torch import Tensor, nn

from cilrepro.errors import UserError
from cilrepro.pretrained.external import ExternalBackbone
from cilrepro.training.runner import Progress


def unsaved(method: nn.Module) -> list[str]:
    """The tensors and modules that `state_dict()` leaves out."""
    saved, own = method.state_dict(), vars(nn.Module())
    # A timm or .py backbone builds its constants, such as tables of positions, anew each time.
    external = [each for each in method.modules() if isinstance(each, ExternalBackbone)]
    rebuilt = {id(part) for each in external for part in (*each.modules(), *each.buffers())}
    names = [n for n, t in method.named_buffers() if n not in saved and id(t) not in rebuilt]
    for module in (each for each in method.modules() if id(each) not in rebuilt):
        names += [k for k, value in vars(module).items() if k not in own and _holds_state(value)]
    return names


def check_saved_state(method: nn.Module, steps: Iterator[Progress]) -> Iterator[Progress]:
    """Looks at each task's start, and at the end."""
    task = 0
    for now in steps:
        if now.task != task:
            task = now.task
            _refuse_unsaved(method)
        yield now
    _refuse_unsaved(method)


def _refuse_unsaved(method: nn.Module) -> None:
    if names := unsaved(method):
        raise UserError(
            f"The method's '{names[0]}' would be missing from its checkpoints and its model.\n"
            "In __init__, make a tensor with self.register_buffer(name, tensor), and a list of "
            "networks with nn.ModuleList."
        )


def _holds_state(value: object) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return any(map(_holds_state, value))
    return isinstance(value, Tensor | nn.Module)
