"""The pydantic base class of all settings, with readable validation errors."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from cilrepro.errors import UserError, unknown


class FrozenModel(BaseModel):
    """Immutable values that reject unknown keys. A field's docstring is its help text."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )

    @classmethod
    def names(cls) -> list[str]:
        """The keys as users type them."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def free_beside(cls, own: type["FrozenModel"]) -> bool:
        """False beside a method that has a setting of the same name, which stays the method's."""
        return not set(cls.names()) & set(own.names())

    @classmethod
    def pick(cls, values: dict[str, Any], where: str = "settings") -> Self:
        """Builds the model from its own keys in a run's flat settings, and ignores the rest."""
        return cls.parse({key: values[key] for key in cls.names() if key in values}, where)

    @classmethod
    def parse(cls, values: object, where: str) -> Self:
        """Validates user input. `where` names its source in the error message."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            lines = "\n".join(cls._explain(problem) for problem in error.errors())
            raise UserError(f"In {where}: {lines}") from None

    @classmethod
    def _explain(cls, problem: Mapping[str, Any]) -> str:
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            hint = " A method's settings go under 'settings'." if "settings" in cls.names() else ""
            return unknown("key", key, cls.names()) + hint
        if problem["type"] == "missing":
            return f"The key '{key}' is missing."
        if problem["type"] == "value_error":
            return f"{problem['ctx']['error']}".rstrip(".") + "."
        if not key:
            return "Expected lines of the form 'key: value'."
        form = f", as in [{problem['input']}]" if problem["type"] == "list_type" else ""
        field = cls.model_fields.get(str(problem["loc"][0]))
        meaning = f" ({field.description})" if field and field.description else ""
        return f"{key} is {problem['input']!r}. {problem['msg']}{form}.{meaning}"
