"""How the servers that speak Chat Completions differ."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

Fields = dict[str, Any]


@dataclass(frozen=True)
class Provider:
    title: str
    thinking: Callable[[bool], Fields]
    """The fields that turn thinking on or off."""
    hosts: tuple[str, ...] = ()
    """The ends of the host names that give this provider away."""
    limit_field: str = "max_tokens"
    most_stops: int = 4
    """Stop strings beyond this many are applied to the reply once it is here."""
    schema: bool = True
    context: int | None = None
    takes_temperature: bool = True
    thinks_unasked: bool = False
    reasoning_owed: str = ""
    """A field that every assistant message must have, if the model is to think and have tools."""
    foreign_call: Fields = field(default_factory=dict)
    """Fields that vouch for a call which another model made."""
    throttles_as_quota: bool = False
    """Its limit for a minute is reported in the words that others use for an empty balance."""
    says_why_it_stops: bool = False
    """So a stream that ends with no finish reason was cut short on its way, whatever its last line says."""
    raw_schema: Callable[[Fields], Fields] | None = None
    """If it can continue a document: the fields that hold what it writes there to a schema."""
    retired: dict[str, str] = field(default_factory=dict)
    """What to use instead of each model that is gone."""
    families: dict[str, Fields] = field(default_factory=dict)
    """What is different for the models whose names begin with each key."""


def _effort(on: str, off: str) -> Callable[[bool], Fields]:
    return lambda thinks: {"reasoning_effort": on if thinks else off}


def _typed(on: bool) -> Fields:
    return {"thinking": {"type": "enabled" if on else "disabled"}}


def _flag(on: bool) -> Fields:
    return {"enable_thinking": on}


def json_format(schema: Fields) -> Fields:
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}


COMPATIBLE = Provider("The server", lambda on: {"chat_template_kwargs": _flag(on)})
PROVIDERS = {
    # Its reasoning models refuse both `max_tokens` and `stop`.
    "openai": Provider(
        "OpenAI",
        _effort("medium", "none"),
        ("api.openai.com",),
        limit_field="max_completion_tokens",
        most_stops=0,
        says_why_it_stops=True,
    ),
    "deepseek": Provider(
        "DeepSeek",
        _typed,
        ("api.deepseek.com",),
        most_stops=16,
        schema=False,
        context=1_000_000,
        thinks_unasked=True,
        reasoning_owed="reasoning_content",
        retired={
            "deepseek-chat": "deepseek:deepseek-flash, with thinking=False (--no-thinking) to have it answer at once",
            "deepseek-reasoner": "deepseek:deepseek-flash, which thinks by default",
        },
        says_why_it_stops=True,
    ),
    "gemini": Provider(
        "Gemini",
        _effort("medium", "none"),
        ("generativelanguage.googleapis.com",),
        foreign_call={"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}},
        families={"gemini-3": {"thinking": _effort("medium", "low")}},  # It cannot stop.
    ),
    "qwen": Provider("DashScope", _flag, (".aliyuncs.com",), schema=False, throttles_as_quota=True),
    "kimi": Provider(
        "Kimi",
        _typed,
        ("api.moonshot.cn", "api.moonshot.ai"),
        schema=False,
        families={
            "kimi-k2.": {"takes_temperature": False},
            "kimi-k2.5": {"thinks_unasked": True, "reasoning_owed": "reasoning_content"},
            "kimi-k2.6": {"thinks_unasked": True, "reasoning_owed": "reasoning_content"},
            "kimi-k2.7": {"thinking": lambda _: {}},
            "kimi-k3": {"takes_temperature": False, "thinking": _effort("high", "low")},
        },
    ),
    "glm": Provider("GLM", _typed, ("open.bigmodel.cn", "api.z.ai"), most_stops=1, schema=False, thinks_unasked=True),
    "siliconflow": Provider("SiliconFlow", _flag, ("api.siliconflow.cn", "api.siliconflow.com"), schema=False),
    "openrouter": Provider("OpenRouter", lambda on: {"reasoning": {"enabled": on}}, ("openrouter.ai",)),
    "lmstudio": replace(COMPATIBLE, title="LM Studio"),
    "vllm": replace(COMPATIBLE, title="vLLM", most_stops=16, raw_schema=json_format),
    "llama-server": replace(
        COMPATIBLE, title="llama-server", most_stops=16, raw_schema=lambda schema: {"json_schema": schema}
    ),
}


def provider_at(url: str) -> Provider:
    host = urlsplit(url).hostname or ""
    return next((one for one in PROVIDERS.values() if host.endswith(one.hosts)), COMPATIBLE)


def for_model(provider: Provider, model: str) -> Provider:
    for start, changes in provider.families.items():
        provider = replace(provider, **changes) if model.startswith(start) else provider
    return provider
