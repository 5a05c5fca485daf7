"""The settings that every real model takes."""

from collections.abc import Callable
from typing import Any, TypedDict, cast

from footwork.core.errors import SetupError


class Settings(TypedDict, total=False):
    base_url: str
    timeout: float
    """Seconds for one reply, from the first attempt to the last token."""
    temperature: float
    context: int
    """Tokens of prompt and reply together."""
    thinking: bool
    extra: dict[str, Any]
    """Fields added to each request's body as they are."""


DEFAULT_TIMEOUT = 600.0


def checked(settings: Settings) -> Settings:
    """`settings` without the ones that are None, or a `SetupError` for one that cannot be right."""
    given: Any = {key: value for key, value in settings.items() if value is not None}
    rules: dict[str, tuple[str, Callable[[Any], bool]]] = {
        "base_url": (
            "an address such as http://localhost:8000/v1",
            lambda value: value.startswith(("http:", "https:")),
        ),
        "timeout": ("a number of seconds above 0", lambda value: value > 0),
        "temperature": ("a number from 0 to 2", lambda value: 0 <= value <= 2),
        "context": ("a whole number of tokens, 256 or more", lambda value: isinstance(value, int) and value >= 256),
        "thinking": ("true or false", lambda value: isinstance(value, bool)),
        "extra": ("a JSON object", lambda value: isinstance(value, dict)),
    }
    for key, value in given.items():
        if key not in rules:
            raise SetupError(f"There is no setting {key!r}. A model's settings are: {', '.join(rules)}.")
        wanted, holds = rules[key]
        try:
            fits = holds(value)
        except (TypeError, AttributeError):
            fits = False
        if not fits:
            raise SetupError(f"{key} must be {wanted}.")
    return cast(Settings, given)
