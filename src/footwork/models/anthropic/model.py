"""The `anthropic:` model."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote, urlsplit

from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.models.anthropic.reply import MessageDraft
from footwork.models.anthropic.request import message_body
from footwork.models.http.access import Access
from footwork.models.http.endpoint import Endpoint
from footwork.models.http.failures import RequestRejected
from footwork.models.http.pauses import whole_reply
from footwork.models.prices import priced
from footwork.models.secrecy import storable
from footwork.models.settings import Settings
from footwork.models.sizes import is_small, parameters_named

_STALE_THINKING = re.compile(r"invalid \W?(signature|data)|different conversation|cannot be modified", re.IGNORECASE)


class Anthropic(Model):
    def __init__(self, model: str, settings: Settings) -> None:
        access = Access("anthropic", model, settings)
        access.require_key()
        self._endpoint = Endpoint("Anthropic", access.url, settings, access.advice, headers=access.headers)
        # Its own clients take an address without the /v1, so users have both forms.
        self._root = "" if urlsplit(access.url).path.endswith("/v1") else "/v1"
        self._model, self._settings, self._profile = model, settings, access.profile
        self._context, self._url = settings.get("context"), access.url
        self.name, self.settings = f"anthropic:{model}", storable(settings)

    async def open(self) -> Abilities:
        if not self._context:
            told = (await self._endpoint.look(f"{self._root}/models/{quote(self._model)}")).get("max_input_tokens")
            self._context = told if isinstance(told, int) and told > 0 else self._profile.context
        small = is_small(parameters_named(self._model))  # Other makers' servers speak this protocol too.
        return Abilities(native=True, small=small, good_at_calls=small, context=self._context, sees=self._profile.sees)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        ask = functools.partial(self._ask, emit=emit)
        try:
            return priced(await whole_reply(ask, request, self.name), self._model, self._url)
        except RequestRejected as error:
            if not _STALE_THINKING.search(str(error)):
                raise
        # A thinking block is signed together with the prompt before it, which a new brief or condensing changes.
        # The reply records that the old blocks were left out, so that later requests leave them out too.
        without = functools.partial(ask, thinking_from=len(request.messages))
        reply = priced(await whole_reply(without, request, self.name), self._model, self._url)
        return replace(reply, extra={self.name: reply.extra.get(self.name, {}) | {"restarts_thinking": True}})

    async def _ask(self, request: Request, emit: Callable[[Delta], None], thinking_from: int = 0) -> Reply:
        body = {"model": self._model} | message_body(request, self._profile, self.name, self._settings, thinking_from)
        return await self._endpoint.reply(
            f"{self._root}/messages", body, lambda: MessageDraft(request, self.name), emit
        )
