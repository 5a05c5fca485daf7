"""What each model accepts, as data: a row for each service, and in it the ways that its models differ."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from urllib.parse import urlsplit

from footwork.models.settings import REASONING_TOKENS

Fields = dict[str, Any]


@dataclass(frozen=True)
class Profile:
    """Where a model is served, and what a request to it may hold."""

    title: str
    url: str = ""
    key_variables: tuple[str, ...] = ()
    url_variable: str = ""
    hosts: tuple[str, ...] = ()
    """The ends of the host names that give this service away."""
    example: str = "NAME"
    """A model's name, for messages."""
    default_model: str = ""
    is_local: bool = False
    """It needs no key, and says what it serves."""
    is_generic: bool = False
    """With another address, it is another maker's server, which may need no key."""
    protocol: Literal["chat", "responses", "messages"] = "chat"

    thinking_on: Fields = field(default_factory=lambda: {"chat_template_kwargs": {"enable_thinking": True}})
    thinking_off: Fields = field(default_factory=lambda: {"chat_template_kwargs": {"enable_thinking": False}})
    """For a model that cannot stop, the fields that ask for the least."""
    thinks: Literal["if asked", "by default", "always"] = "if asked"
    takes_temperature: Literal["always", "unless thinking", "never"] = "always"
    limit_field: str = "max_tokens"
    most_stops: int = 4
    """Stop strings beyond this many are applied to the reply once it is here."""
    schema: bool = True
    sees: bool = False
    """It takes pictures."""
    raw_schema_field: Literal["response_format", "json_schema"] | None = None
    """If it can continue a document: the field that holds what it writes there to a schema."""
    context: int | None = None
    required_reasoning_field: str = ""
    """A field that every assistant message must have, if the model is to think and have tools."""
    foreign_call: Fields = field(default_factory=dict)
    """Fields that vouch for a call which another model made."""
    throttles_as_quota: bool = False
    """Its limit for a minute is reported in the words that others use for an empty balance."""
    says_why_it_stops: bool = False
    """So a stream that ends with no finish reason was cut short on its way, whatever its last line says."""
    successor: str = ""
    """What to use instead, if the model is discontinued."""
    models: dict[str, Fields] = field(default_factory=dict)
    """What differs for the models whose names begin with each pattern. A later match overrides an earlier one."""

    def will_think(self, wanted: bool | None) -> bool:
        """Whether the model thinks, given the `thinking` setting."""
        return self.thinks == "always" or (self.thinks == "by default" if wanted is None else wanted)

    def sampling(self, thinking: bool | None, temperature: float | None) -> Fields:
        """The fields for these two settings, as far as the model takes them."""
        fields = {} if thinking is None else self.thinking_on if thinking else self.thinking_off
        refused_by = ("never", "unless thinking") if self.will_think(thinking) else ("never",)
        if temperature is None or self.takes_temperature in refused_by:
            return dict(fields)
        return fields | {"temperature": temperature}


def _effort(on: str, off: str) -> Fields:
    return {"thinking_on": {"reasoning_effort": on}, "thinking_off": {"reasoning_effort": off}}


def _typed(on: str = "enabled", off: str = "disabled", **when_on: object) -> Fields:
    return {"thinking_on": {"thinking": {"type": on, **when_on}}, "thinking_off": {"thinking": {"type": off}}}


_FLAG: Fields = {"thinking_on": {"enable_thinking": True}, "thinking_off": {"enable_thinking": False}}
_NO_SWITCH: Fields = {"thinking_on": {}, "thinking_off": {}}

COMPATIBLE = Profile("The server")
_OPENAI = Profile(
    "OpenAI",
    "https://api.openai.com/v1",
    ("OPENAI_API_KEY",),
    "OPENAI_BASE_URL",
    hosts=("api.openai.com", ".openai.azure.com"),
    example="gpt-4o",
    is_generic=True,
    **_effort("medium", "none"),
    takes_temperature="unless thinking",
    limit_field="max_completion_tokens",
    most_stops=0,
    says_why_it_stops=True,
    models={
        r"gpt-(4o|4\.|4-turbo|[5-9])|chatgpt|o[1-9](?!-mini)|o4-mini": {"sees": True},
        r"gpt-[5-9]|o\d": {**_effort("medium", "low"), "thinks": "always"},
        r"gpt-5\.[1-4]": {**_effort("medium", "none"), "thinks": "if asked"},
        r"gpt-(5\.[56]|6-sol|6-luna|6\.1-terra)": {**_effort("medium", "none"), "thinks": "by default"},
        r"gpt-5\.1-codex": {**_effort("medium", "low"), "thinks": "always"},
        r"gpt-[\d.]+-(pro|chat)": {**_NO_SWITCH, "thinks": "always"},
        r"gpt-[34]|gpt-5-chat|chatgpt": {**_NO_SWITCH, "thinks": "if asked", "takes_temperature": "always"},
    },
)
PROFILES = {
    "openai": _OPENAI,
    "openai-responses": replace(_OPENAI, protocol="responses"),
    "anthropic": Profile(
        "Anthropic",
        "https://api.anthropic.com/v1",
        ("ANTHROPIC_API_KEY",),
        is_generic=True,
        protocol="messages",
        sees=True,
        **_typed("adaptive"),
        context=200_000,
        models={
            # The newest models come first, so that one which is not listed yet is taken to be like them.
            r"claude-": {
                **_typed("adaptive", display="summarized"),
                "thinking_off": {"output_config": {"effort": "low"}},
                "thinks": "always",
                "takes_temperature": "never",
            },
            r"claude-sonnet-5-5": {"thinking_off": {"thinking": {"type": "between_tools"}}},
            r"claude-(haiku-5-5|(opus|sonnet)-5(?!-\d\b))": {
                **_typed("adaptive", display="summarized"),
                "thinks": "by default",
            },
            r"claude-(3|\w+-4)": {
                **_typed(budget_tokens=REASONING_TOKENS),
                "thinks": "if asked",
                "takes_temperature": "unless thinking",
            },
            r"claude-\w+-4-[678]\b": _typed("adaptive", display="summarized"),
            r"claude-opus-4-[78]\b": {"takes_temperature": "never"},
        },
    ),
    "deepseek": Profile(
        "DeepSeek",
        "https://api.deepseek.com",
        ("DEEPSEEK_API_KEY",),
        hosts=("api.deepseek.com",),
        default_model="deepseek-flash",
        **_typed(),
        thinks="by default",
        most_stops=16,
        schema=False,
        context=1_000_000,
        required_reasoning_field="reasoning_content",
        says_why_it_stops=True,
        models={
            r"deepseek-chat$": {
                "successor": "deepseek:deepseek-flash, with thinking=False (--no-thinking) to have it answer at once"
            },
            r"deepseek-reasoner$": {"successor": "deepseek:deepseek-flash, which thinks by default"},
        },
    ),
    "qwen": Profile(
        "DashScope",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        ("DASHSCOPE_API_KEY",),
        hosts=(".aliyuncs.com",),
        example="qwen-plus",
        **_FLAG,
        schema=False,
        throttles_as_quota=True,
        models={r"qvq|qwen.*-(vl|omni)": {"sees": True}},
    ),
    "kimi": Profile(
        "Kimi",
        "https://api.moonshot.cn/v1",
        ("MOONSHOT_API_KEY",),
        hosts=("api.moonshot.cn", "api.moonshot.ai"),
        example="kimi-k3",
        **_typed(),
        schema=False,
        models={
            r"kimi-k(2\.[56]|3)|.*-vision": {"sees": True},
            r"kimi-k(2\.|3)": {"takes_temperature": "never"},
            r"kimi-k2\.[56]": {"thinks": "by default", "required_reasoning_field": "reasoning_content"},
            r"kimi-k2\.7": {**_NO_SWITCH, "thinks": "always"},
            r"kimi-k3": {**_effort("high", "low"), "thinks": "always"},
        },
    ),
    "glm": Profile(
        "GLM",
        "https://open.bigmodel.cn/api/paas/v4",
        ("ZAI_API_KEY", "ZHIPUAI_API_KEY"),
        hosts=("open.bigmodel.cn", "api.z.ai"),
        example="glm-4.6",
        **_typed(),
        thinks="by default",
        most_stops=1,
        schema=False,
        models={
            r"glm-[\d.]+v": {"sees": True},
            r"glm-5\.3": {"thinking_off": {"reasoning_effort": "low"}, "thinks": "always"},
        },
    ),
    "siliconflow": Profile(
        "SiliconFlow",
        "https://api.siliconflow.cn/v1",
        ("SILICONFLOW_API_KEY",),
        hosts=("api.siliconflow.cn", "api.siliconflow.com"),
        example="Qwen/Qwen3-8B",
        **_FLAG,
        schema=False,
    ),
    "openrouter": Profile(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        ("OPENROUTER_API_KEY",),
        hosts=("openrouter.ai",),
        example="OWNER/NAME",
        thinking_on={"reasoning": {"enabled": True}},
        thinking_off={"reasoning": {"enabled": False}},
    ),
    "gemini": Profile(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ("GEMINI_API_KEY",),
        hosts=("generativelanguage.googleapis.com",),
        **_effort("medium", "low"),
        thinks="always",
        sees=True,
        foreign_call={"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}},
        models={r"gemini-2\.\d-flash": {**_effort("medium", "none"), "thinks": "by default"}},
    ),
    "lmstudio": Profile("LM Studio", "http://localhost:1234/v1", ("LM_API_TOKEN",), is_local=True),
    "vllm": Profile(
        "vLLM",
        "http://localhost:8000/v1",
        ("VLLM_API_KEY",),
        is_local=True,
        most_stops=16,
        raw_schema_field="response_format",
    ),
    "llama-server": Profile(
        "llama-server",
        "http://localhost:8080/v1",
        ("LLAMA_API_KEY",),
        is_local=True,
        most_stops=16,
        raw_schema_field="json_schema",
    ),
}


def profile_of(kind: str, model: str, url: str) -> Profile:
    """The profile of the model that is named `kind:model` and served at `url`."""
    profile = _behind(url, model) if kind == "openai" else PROFILES[kind]
    for pattern, changes in profile.models.items():
        if re.match(pattern, model, re.IGNORECASE):
            profile = replace(profile, **changes)
    return profile


def _behind(url: str, model: str) -> Profile:
    """The service that `openai:` reaches at an address. A proxy for OpenAI's own models is known by their names."""
    host = urlsplit(url).hostname or ""
    if known := next((one for one in PROFILES.values() if host.endswith(one.hosts)), None):
        return known
    if any(re.match(pattern, model) for pattern in _OPENAI.models):
        return replace(_OPENAI, title=COMPATIBLE.title, says_why_it_stops=False)
    return COMPATIBLE
