"""The `local` model."""

import asyncio
import json
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx2

from footwork.core.errors import ModelError
from footwork.core.model import Abilities, Delta, Reply, Request, Usage
from footwork.models.local import markers, prefixes
from footwork.models.local.encoder import Encoder, open_encoder
from footwork.models.local.engine import Engine, checked, shared_engine
from footwork.models.local.weights import locate
from footwork.models.settings import DEFAULT_TIMEOUT, Settings
from footwork.network import lines
from footwork.threads import in_thread

DEFAULT_CONTEXT = 4096
BATCH = 32
"""Tokens read between two looks at whether the request was cancelled. On a CPU, more is no faster."""


class Local:
    _engine: Engine

    def __init__(self, weights: str, settings: Settings) -> None:
        on_disk = weights and Path(weights).exists()
        self._weights = str(Path(weights).resolve()) if on_disk else weights
        self._abilities: Abilities | None = None
        self._encoder: Encoder | None = None
        self._encoder_sought = False
        self.name = f"local:{self._weights}".removesuffix(":")
        self.settings: dict[str, Any] = dict(settings)

    async def open(self) -> Abilities:
        if not self._abilities:
            weights, self._store = await locate(self._weights), prefixes.folder()
            options = {
                "n_ctx": self.settings.get("context", DEFAULT_CONTEXT),
                "n_batch": BATCH,
                "n_ubatch": BATCH,
                "slot_save_path": f"{self._store}{os.sep}",
            }
            self._engine = await in_thread(lambda: shared_engine(weights, **options))
            async with self._engine.turn() as client:
                facts = (await client.get("/v1/models")).json()["data"][0]["meta"]
            self._abilities = Abilities(
                schema=True, grammar=True, compare=True, small=facts["n_params"] < 5e9, context=facts["n_ctx"]
            )
        return self._abilities

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        if request.compare:
            return await self._compare(request)
        seconds = self.settings.get("timeout", DEFAULT_TIMEOUT)
        try:
            async with self._engine.turn() as client, asyncio.timeout(seconds):
                messages = [{"role": message.role, "content": message.text} for message in request.messages]
                chat = await markers.defuse(client, {"messages": messages, "prefill": request.prefill})
                prefill = chat.pop("prefill")
                chat["chat_template_kwargs"] = {"enable_thinking": self.settings.get("thinking", False)}
                prompt = await _render(client, chat)
                read = await prefixes.load(self._engine, client, await _standing(client, chat, request), self._store)
                reply = await self._complete(client, prompt + prefill, request, emit)
        except TimeoutError:
            raise ModelError(f"The local model had not replied after {seconds:g} s. Raise the timeout.") from None
        return replace(reply, usage=replace(reply.usage, cached_tokens=max(reply.usage.cached_tokens - read, 0)))

    async def _compare(self, request: Request) -> Reply:
        if not self._encoder_sought:
            self._encoder, self._encoder_sought = await open_encoder(), True
        return Reply(
            scores=await self._encoder.compare(request.messages[-1].text, request.compare) if self._encoder else ()
        )

    async def _complete(
        self, client: httpx2.AsyncClient, prompt: str, request: Request, emit: Callable[[Delta], None]
    ) -> Reply:
        body = {
            "prompt": prompt,
            "stream": True,
            "stop": request.stop,
            "n_predict": request.max_tokens or self.settings.get("context", DEFAULT_CONTEXT) // 4,
            "temperature": self.settings.get("temperature", 0),
        }
        if grammar := request.grammar or (request.schema and f"start: %json {json.dumps(request.schema)}"):
            body["grammar"] = "%llguidance {}\n" + grammar
        text = ""
        async with client.stream("POST", "/completion", json=body | self.settings.get("extra", {})) as response:
            if response.is_error:
                checked(json.loads(await response.aread()))
            async for line in lines(response):
                if line.startswith("data: "):
                    chunk = checked(json.loads(line[6:]))
                    if chunk["content"]:
                        text += chunk["content"]
                        emit(Delta(chunk["content"]))
                    if chunk.get("stop"):
                        counts = chunk["timings"]
                        usage = Usage(counts["cache_n"] + counts["prompt_n"], counts["predicted_n"], counts["cache_n"])
                        return Reply(markers.mend(text), cut_off=chunk["stop_type"] == "limit", usage=usage)
        raise ModelError("The local engine stopped in the middle of a reply.")


async def _render(client: httpx2.AsyncClient, chat: dict[str, Any]) -> str:
    """The prompt, by the model's own chat template."""
    return str(checked((await client.post("/apply-template", json=chat)).json())["prompt"])


async def _standing(client: httpx2.AsyncClient, chat: dict[str, Any], request: Request) -> str:
    """The start of the prompt that is the same whatever the user says, cut at a line's end to split no token."""
    standing = chat["messages"][: request.standing]
    prompt = await _render(client, chat | {"messages": [*standing, {"role": "user", "content": "\ue000"}]})
    return "".join(prompt.partition("\ue000")[0].rpartition("\n")[:2])
