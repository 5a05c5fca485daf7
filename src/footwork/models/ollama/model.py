"""The `ollama:` model."""

import re
from collections.abc import Callable
from typing import Any

from footwork._support.network import is_own
from footwork.core.errors import ModelError, ModelNotReady, SetupError
from footwork.core.model import Abilities, Delta, Model, Reply, Request, Usage
from footwork.models.http.endpoint import Endpoint
from footwork.models.http.failures import BROKEN_CALL, UNREACHABLE
from footwork.models.http.scores import LISTED, Scorer, by_token
from footwork.models.ollama.address import address
from footwork.models.ollama.wire import OllamaDraft, sent_message, sent_tool, usage_of
from footwork.models.secrecy import storable
from footwork.models.settings import Settings, overlaid, token_limit
from footwork.models.sizes import is_good_at_calls, is_small, parameters_in

DEFAULT_CONTEXT = 10240
_NO_PENALTIES = {"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}
"""A model may ship with any of these, and each discourages it from copying an id or a name."""


class Ollama(Model):
    def __init__(self, model: str, settings: Settings) -> None:
        if not model:
            raise SetupError("Name the model after the colon, as in ollama:llama3.2. `ollama list` shows yours.")
        advice = {
            UNREACHABLE: "It is not running there. Start it with `ollama serve`, or set OLLAMA_HOST to where it is.",
            404: f"The model is not pulled. Get it with `ollama pull {model}`.",
        }
        self._url = address(settings.get("base_url"))
        self._endpoint = Endpoint("Ollama", self._url, settings, advice, settings.get("api_key", ""))
        self._endpoint.reads_special_tokens = True
        self._model, self._settings = model, settings
        self._abilities: Abilities | None = None
        self._thinks = settings.get("thinking", False)
        self._scorer = Scorer(self._next_tokens)
        self.name, self.settings = f"ollama:{model}", storable(settings)

    async def open(self) -> Abilities:
        if not self._abilities:
            try:
                self._abilities = self._judge(await self._endpoint.fetch("/api/show", {"model": self._model}))
            except ModelError as error:
                raise ModelNotReady(str(error)) from None
        return self._abilities

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        if scored := await self._scorer.weigh(request):
            return scored
        body = await self._body(request)
        try:
            return await self._endpoint.reply("/api/generate" if request.raw else "/api/chat", body, OllamaDraft, emit)
        except ModelError as error:
            if not BROKEN_CALL.search(str(error)):
                raise
            return Reply("<tool_call>")  # An unfinished call, which earns the model a hint and another try.

    async def _next_tokens(self, request: Request) -> tuple[dict[str, float], Usage]:
        asked = await self._body(request) | {"stream": False, "logprobs": True, "top_logprobs": LISTED}
        body = await self._endpoint.fetch("/api/generate", asked)
        first, *_ = body.get("logprobs") or [{}]  # An older Ollama gives none.
        return by_token(first.get("top_logprobs")), usage_of(body)

    def _judge(self, shown: dict[str, Any]) -> Abilities:
        capabilities, facts = shown.get("capabilities") or ["completion"], shown.get("model_info") or {}
        if "completion" not in capabilities:
            raise SetupError(f"{self._model} does not write text. Choose a chat model, such as ollama:llama3.2.")
        if self._settings.get("thinking") and "thinking" not in capabilities:
            raise SetupError(f"{self._model} does not support thinking. Leave thinking out, or choose another model.")
        # Told not to think, such a model thinks all the same, and Ollama then passes the reasoning off as its reply.
        self._thinks = self._thinks or ("thinking" in capabilities and _always_thinks(shown))
        # Ollama quietly lowers the context to what the model was trained on.
        wanted = self._settings.get("context", DEFAULT_CONTEXT)
        trained = facts.get(f"{facts.get('general.architecture')}.context_length") or wanted
        return Abilities(
            native="tools" in capabilities,
            schema=True,
            raw=True,
            small=is_small(_parameters(shown)),
            good_at_calls=is_good_at_calls(facts.get("general.architecture"), _parameters(shown)),
            context=min(wanted, trained),
            serial=True,
            sees="vision" in capabilities,
            free=is_own(self._url) and not shown.get("remote_host"),  # Ollama may pass requests on to its cloud.
        )

    async def _body(self, request: Request) -> dict[str, Any]:
        context = (await self.open()).context or DEFAULT_CONTEXT
        thinking = self._thinks and not request.raw
        options: dict[str, Any] = {
            "num_ctx": context,  # The same in every request, as a change makes Ollama load the model again.
            "num_predict": token_limit(request.max_tokens or context // 4, thinking),
        }
        if not thinking:  # Models that think tend to loop without their own temperature and penalties.
            options |= {"temperature": 0, **_NO_PENALTIES}
        if "temperature" in self._settings:
            options["temperature"] = self._settings["temperature"]
        if request.stop:
            options["stop"] = list(request.stop)
        body: dict[str, Any] = {
            "model": self._model,
            "stream": True,
            "think": thinking,
            "options": options,
            # Left on, these two drop the start of a long prompt, task and all, without a word.
            "truncate": False,
            "shift": False,
        }
        if request.raw:
            body |= {"raw": True, "prompt": "".join(message.text for message in request.messages) + request.prefill}
        else:
            body["messages"] = [sent_message(message) for message in request.messages]
        if request.native and request.tools:
            body["tools"] = [sent_tool(spec) for spec in request.tools]
        elif request.schema:
            body["format"] = request.schema
        return overlaid(body, self._settings.get("extra", {}))


def _always_thinks(shown: dict[str, Any]) -> bool:
    """Whether it is a build that only thinks, or its template opens a block of reasoning and has no switch for that."""
    facts, template = shown.get("model_info") or {}, shown.get("template") or ""
    if "thinking" in str(facts.get("general.finetune")).lower() or facts.get("general.architecture") == "gptoss":
        return True
    return template.rfind("<think>") > template.rfind("</think>") and not re.search(
        r"\.Think\b|enable_thinking", template
    )


def _parameters(shown: dict[str, Any]) -> float:
    """How many parameters the model has, or 0 if Ollama does not say."""
    if count := (shown.get("model_info") or {}).get("general.parameter_count"):
        return float(count)
    return parameters_in((shown.get("details") or {}).get("parameter_size"))
