"""Finds the features from which a method predicts, with no help from the method."""

from collections.abc import Callable
from contextlib import ExitStack

from torch import Tensor, nn

from cilrepro.core import FrozenNetwork, Method
from cilrepro.errors import UserError
from cilrepro.models.network import Network


def predict_with_features(method: Method, images: Tensor) -> tuple[Tensor, Tensor]:
    """The method's scores, and its features.

    They are what its `extract_features` returns, if it has one. Otherwise they are those of the
    one network that `predict` calls, or else the input of its one linear layer onto the classes.
    """
    from_networks: list[tuple[Tensor, Tensor]] = []
    into_heads: list[Tensor] = []
    with ExitStack() as undo:
        for module in method.modules():
            if isinstance(module, Network | FrozenNetwork):  # a compiled backbone calls no hook
                name = "features" if isinstance(module, Network) else "forward"
                noted = from_networks if isinstance(module, Network) else []
                vars(module)[name] = _once(getattr(module, name), noted)
                undo.callback(vars(module).pop, name)
            elif isinstance(module, nn.Linear) and module.out_features == method.setup.classes:
                hook = module.register_forward_pre_hook(lambda _, x: into_heads.extend(x))
                undo.callback(hook.remove)
        scores = method.predict(images)
        if hasattr(method, "extract_features"):
            return scores, method.extract_features(images).float()  # type: ignore[operator]
    found = [features for _, features in from_networks] or into_heads
    if len(found) != 1 or found[0].shape[:-1] != images.shape[:1]:
        cause = f"computes {len(found)} sets of features" if found[1:] else "shows no features"
        raise UserError(
            f"The predict of {type(method).__name__} {cause}. To say which to use, give the class "
            "a method extract_features(images) that returns a row for each image."
        )
    return scores, found[0].float()


def _once(
    function: Callable[[Tensor], Tensor], noted: list[tuple[Tensor, Tensor]]
) -> Callable[[Tensor], Tensor]:
    """Notes each call's images and features, and does not repeat the last call."""
    last: list[Tensor] = []

    def call(images: Tensor) -> Tensor:
        if not last or last[0] is not images:
            last[:] = images, function(images)
            noted.append((last[0], last[1]))
        return last[1]

    return call
