"""How the servers that speak Chat Completions differ."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Provider:
    title: str
    thinking: Callable[[bool], dict[str, Any]]
    """The fields that turn thinking on or off."""
    host: str = ""
    """The end of the host name that gives this provider away."""
    limit_field: str = "max_tokens"
    most_stops: int = 4
    """Stop strings beyond this many are applied to the reply once it is here."""
    schema: bool = True
    context: int | None = None
    thinks_unasked: bool = False
    reasoning_owed: str = ""
    """A field that every assistant message must have, if the model is to think and have tools."""
    foreign_call: dict[str, Any] = field(default_factory=dict)
    """Fields that vouch for a call which another model made."""
    retired: dict[str, str] = field(default_factory=dict)
    """What to use instead of each model that is gone."""


def _effort(on: bool) -> dict[str, Any]:
    return {"reasoning_effort": "medium" if on else "none"}


COMPATIBLE = Provider("The server", lambda on: {"chat_template_kwargs": {"enable_thinking": on}})
# Its reasoning models refuse both `max_tokens` and `stop`.
OPENAI = Provider("OpenAI", _effort, "api.openai.com", limit_field="max_completion_tokens", most_stops=0)
DEEPSEEK = Provider(
    "DeepSeek",
    lambda on: {"thinking": {"type": "enabled" if on else "disabled"}},
    "api.deepseek.com",
    most_stops=16,
    schema=False,
    context=1_000_000,
    thinks_unasked=True,
    reasoning_owed="reasoning_content",
    retired={
        "deepseek-chat": "deepseek:deepseek-flash, with thinking=False (--no-thinking) to have it answer at once",
        "deepseek-reasoner": "deepseek:deepseek-flash, which thinks by default",
    },
)
GEMINI = Provider(
    "Gemini",
    _effort,
    "generativelanguage.googleapis.com",
    foreign_call={"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}},
)
DASHSCOPE = Provider("DashScope", lambda on: {"enable_thinking": on}, ".aliyuncs.com", schema=False)


@dataclass(frozen=True)
class Service:
    """What the first part of a model's name stands for."""

    url: str
    key_variable: str
    provider: Provider | None = None
    """None if the address decides."""
    default_model: str = ""


SERVICES = {
    "openai": Service("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "deepseek": Service("https://api.deepseek.com", "DEEPSEEK_API_KEY", DEEPSEEK, "deepseek-flash"),
}


def provider_at(url: str) -> Provider:
    host = urlsplit(url).hostname or ""
    return next((one for one in (OPENAI, DEEPSEEK, GEMINI, DASHSCOPE) if host.endswith(one.host)), COMPATIBLE)
