"""The `anthropic:` model."""

from collections.abc import Callable
from urllib.parse import urlsplit

from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.models.anthropic.reply import MessageDraft
from footwork.models.anthropic.request import message_body
from footwork.models.http.access import Access
from footwork.models.http.endpoint import Endpoint
from footwork.models.secrecy import storable
from footwork.models.settings import Settings

CONTEXT = 200_000


class Anthropic(Model):
    def __init__(self, model: str, settings: Settings) -> None:
        access = Access("anthropic", model, settings)
        access.require_key()
        self._endpoint = Endpoint("Anthropic", access.url, settings, access.advice, headers=access.headers)
        # Its own clients take an address without the /v1, so users have both forms.
        self._path = "/messages" if urlsplit(access.url).path.endswith("/v1") else "/v1/messages"
        self._model, self._settings = model, settings
        self.name, self.settings = f"anthropic:{model}", storable(settings)

    async def open(self) -> Abilities:
        return Abilities(native=True, context=self._settings.get("context", CONTEXT))

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        body = {"model": self._model} | message_body(request, self.name, self._settings)
        return await self._endpoint.reply(self._path, body, lambda: MessageDraft(request, self.name), emit)
