"""The `local` model."""

import functools
import os
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import httpx2

from footwork._support.threads import in_thread
from footwork.core.errors import ContextOverflow, ModelError
from footwork.core.model import Abilities, Delta, Model, Progress, Reply, Request, Usage
from footwork.core.notation import json_rule
from footwork.models import markers
from footwork.models.http.failures import Failure, dropped
from footwork.models.http.streaming import Draft
from footwork.models.local import adapters, ggufs, prefixes
from footwork.models.local.engine import Engine, require_engine, shared_engine, unless_error
from footwork.models.local.machine import DEFAULT_CONTEXT
from footwork.models.local.scores import least_likely, weigh
from footwork.models.local.slots import Lease
from footwork.models.local.weights import default_spec, is_on_disk, locate
from footwork.models.openai.reply import ChatDraft
from footwork.models.openai.request import chat_body
from footwork.models.profiles import COMPATIBLE
from footwork.models.secrecy import storable
from footwork.models.settings import DEFAULT_TIMEOUT, Settings, overlaid
from footwork.models.sizes import is_good_at_calls, is_small

CHAT_TAGS = ("<think>", "<tool_call>")
"""A model that has a token for one of these is kept from writing it in a plain document."""


class Local(Model):
    _engine: Engine

    def __init__(self, weights: str, settings: Settings, parallel: int = 1) -> None:
        path = Path(os.path.expanduser(weights))  # noqa: PTH111 (It leaves a ~ alone that names nobody.)
        self._weights = str(path.resolve()) if weights and path.exists() else weights
        self._abilities: Abilities | None = None
        self._parallel = parallel
        self.name = f"local:{self._weights}".removesuffix(":")
        self._settings, self.settings = settings, storable(settings)

    @property
    def identity(self) -> str:
        """Changes whenever the same request might get another reply. Known once the model is open."""
        return self._engine.identity

    @property
    def adapter(self) -> str:
        """The same, for what an adapter adds to the requests that use it."""
        return self._engine.adapter

    @property
    def is_on_disk(self) -> bool:
        """Whether it opens with no download."""
        trained = adapters.read_record(Path(self._weights)) if self._weights else None
        return is_on_disk(trained.base if trained else self._weights)

    async def open(self) -> Abilities:
        if not self._abilities:
            require_engine()  # Before any download.
            trained = adapters.read_record(Path(self._weights)) if self._weights else None
            spec = trained.base if trained else self._weights or await default_spec()
            adapter = adapters.file_of(trained, Path(self._weights)) if trained else None
            weights, self._store = await locate(spec), prefixes.folder()
            context = self._settings.get("context", DEFAULT_CONTEXT)
            self._engine = await in_thread(
                lambda: shared_engine(weights, adapter, context, self._parallel, self._store)
            )
            async with self._engine.client() as client:
                facts = (await client.get("/v1/models")).json()["data"][0]["meta"]
                template = (await client.get("/props")).json()["chat_template_caps"]
                spellings = [await _tokens(client, tag) for tag in CHAT_TAGS]
                self._tags = [tokens[0]["id"] for tokens in spellings if len(tokens) == 1]
            self._abilities = Abilities(
                native=template["supports_tools"] and template["supports_tool_calls"],
                schema=True,
                grammar=True,
                raw=True,
                training=trained.training if trained else None,
                small=is_small(facts["n_params"]),
                good_at_calls=is_good_at_calls(ggufs.architecture(weights), facts["n_params"]),
                context=facts["n_ctx"],
                serial=self._engine.slots == 1,
                in_process=True,
                exact_name="" if self._weights else f"local:{spec}",
            )
        return self._abilities

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        seconds = self._settings.get("timeout", DEFAULT_TIMEOUT)

        def on_progress(progress: Progress) -> None:
            emit(Delta("", progress=progress))

        try:
            async with self._engine.lease(request, on_progress) as lease, self._engine.timeout(seconds):
                client = lease.client
                await lease.adapt(request.adapted)
                chat = await markers.defuse(self._chat(request), functools.partial(_pieces, client))
                prefill, options = chat.pop("prefill"), chat.pop("weigh")
                read = await prefixes.load(self._engine, lease, await _standing(client, chat, request), self._store)
                if options:
                    reply = await weigh(lease, await _prompt(client, chat, request) + prefill, options)
                else:
                    reply = await self._write(lease, request, chat, prefill, emit)
        except TimeoutError:
            raise ModelError(f"The local model had not replied after {seconds:g} s. Raise the timeout.") from None
        except Failure as failure:
            if failure.overflow:
                advice = "Shorten the task, or raise the context size."
                raise ContextOverflow(f"The prompt is too long: {str(failure).rstrip('.')}. {advice}") from None
            raise ModelError(f"The local engine failed: {failure}") from None
        return replace(reply, usage=replace(reply.usage, cached_tokens=max(reply.usage.cached_tokens - read, 0)))

    async def _write(
        self,
        lease: Lease,
        request: Request,
        chat: dict[str, Any],
        prefill: str,
        emit: Callable[[Delta], None],
    ) -> Reply:
        draft: Draft
        if request.native or any(message.calls for message in request.messages):
            # Only the chat endpoint knows each template's syntax for calls.
            path, body, draft = "/v1/chat/completions", chat, ChatDraft(request, self.name)
        else:
            prompt = await _prompt(lease.client, chat, request) + prefill
            path, body, draft = "/completion", self._completion(prompt, request), _CompletionDraft()
        return await lease.write(path, overlaid(body, self._settings.get("extra", {})), draft, emit, markers.mend)

    def _chat(self, request: Request) -> dict[str, Any]:
        thinking, temperature = self._settings.get("thinking", False), self._settings.get("temperature", 0)
        limited = replace(request, max_tokens=self._limit(request), schema=None)
        chat = chat_body(limited, COMPATIBLE, self.name, {"thinking": thinking, "temperature": temperature})
        return chat | {"prefill": request.prefill, "weigh": list(request.weigh)}

    def _completion(self, prompt: str, request: Request) -> dict[str, Any]:
        body = {
            "prompt": prompt,
            "stop": request.stop,
            "n_predict": self._limit(request),
            "temperature": self._settings.get("temperature", 0),
        }
        if request.raw:
            body["logit_bias"] = [[token, False] for token in self._tags]
        if grammar := request.grammar or (request.schema and f"start: {json_rule(request.schema)}"):
            body |= {"grammar": "%llguidance {}\n" + grammar, "n_probs": int(bool(request.grammar))}
        return body

    def _limit(self, request: Request) -> int:
        return request.max_tokens or self._settings.get("context", DEFAULT_CONTEXT) // 4


class _CompletionDraft:
    def __init__(self) -> None:
        self._text: list[str] = []
        self._last: dict[str, Any] = {}
        self._tokens: list[tuple[str, float]] = []

    def add(self, chunk: dict[str, Any]) -> list[Delta]:
        self._text.append(text := chunk["content"])
        self._last = chunk
        self._tokens += [(one["token"], one["logprob"]) for one in chunk.get("completion_probabilities", ())]
        return [Delta(text)] if text else []

    def finish(self) -> Reply:
        if not self._last.get("stop"):
            raise dropped()
        counts = self._last["timings"]
        usage = Usage(counts["cache_n"] + counts["prompt_n"], counts["predicted_n"], counts["cache_n"])
        cut_off = self._last["stop_type"] == "limit"
        return Reply("".join(self._text), cut_off=cut_off, usage=usage, scores=least_likely(self._tokens))


async def _tokens(client: httpx2.AsyncClient, text: str) -> list[dict[str, Any]]:
    asked = {"content": text, "parse_special": True, "with_pieces": True}
    return list(unless_error((await client.post("/tokenize", json=asked)).json())["tokens"])


async def _pieces(client: httpx2.AsyncClient, text: str) -> list[object]:
    return [token["piece"] for token in await _tokens(client, text)]


async def _prompt(client: httpx2.AsyncClient, chat: dict[str, Any], request: Request) -> str:
    return "".join(message["content"] for message in chat["messages"]) if request.raw else await _render(client, chat)


async def _render(client: httpx2.AsyncClient, chat: dict[str, Any]) -> str:
    """The prompt, by the model's own chat template."""
    return str(unless_error((await client.post("/apply-template", json=chat)).json())["prompt"])


async def _standing(client: httpx2.AsyncClient, chat: dict[str, Any], request: Request) -> list[str]:
    """The starts of the prompt that stay the same whatever the user says, shortest first."""
    standing = chat["messages"][: request.standing]
    if request.raw:
        return list(accumulate(message["content"] for message in standing))
    prompt = await _render(client, chat | {"messages": [*standing, {"role": "user", "content": "\ue000"}]})
    return ["".join(prompt.partition("\ue000")[0].rpartition("\n")[:2])]  # A line's end splits no token.
