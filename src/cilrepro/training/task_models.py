"""The setting that keeps the model of each task's end."""

from typing import Any, Self

from cilrepro.core import Method
from cilrepro.settings import FrozenModel


class KeepSettings(FrozenModel):
    keep_tasks: bool = False
    """Keeps the model of each task's end, for `cilrepro inspect` and `load_model(task=N)`."""

    @classmethod
    def of(cls, kind: type[Method], settings: dict[str, Any]) -> Self:
        return cls.pick(settings) if cls.free_beside(kind.Settings) else cls()
