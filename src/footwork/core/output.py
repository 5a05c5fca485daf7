"""The type of an agent's answer."""

from typing import Any

from footwork.core.arguments import inline_refs
from footwork.core.errors import SetupError
from footwork.core.signatures import backport_typed_dicts
from footwork.core.text import shorten, well_formed


class OutputType:
    """Validates and parses a typed answer."""

    def __init__(self, kind: Any) -> None:
        from pydantic import TypeAdapter

        advice = "Give a type, such as a pydantic model, a dataclass or list[str]."
        if not isinstance(kind, type) and type(kind).__module__ not in ("typing", "types", "typing_extensions"):
            raise SetupError(f"output={shorten(repr(kind), 60)} is not a type. {advice}")
        self._name = getattr(kind, "__name__", str(kind))
        try:
            self._adapter: TypeAdapter[Any] = TypeAdapter(backport_typed_dicts(kind))
            self.schema = inline_refs(self._adapter.json_schema()) or {"description": "Any value."}
        except Exception as error:
            raise SetupError(f"A model cannot write a {self._name}, as it has no JSON schema. {advice}") from error

    def check(self, text: str) -> str:
        """What is wrong with this JSON, worded for a model. Empty if it is valid."""
        from pydantic import ValidationError

        try:
            self._adapter.validate_json(text)
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, one['loc']))}: {one['msg']}".removeprefix(": ") for one in error.errors()[:5]
            )
            return well_formed(shorten("; ".join(faults), 600))
        except Exception as error:  # A validator is the user's code, and may raise anything.
            return well_formed(shorten(f"{type(error).__name__}: {error}", 600))
        return ""

    def read(self, text: str) -> Any:
        try:
            return self._adapter.validate_json(text)
        except ValueError as error:
            raise SetupError(
                f"This run's output is not a valid {self._name}: {self.check(text)}. "
                "An agent with no output= gives it as plain data."
            ) from error
