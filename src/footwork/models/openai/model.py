"""The models behind OpenAI's protocols: Chat Completions, and Responses."""

import contextlib
import functools
from collections.abc import Callable
from urllib.parse import urlsplit

from footwork._support.network import is_own
from footwork.core.errors import ModelError, ModelNotReady, SetupError
from footwork.core.model import Abilities, Delta, Model, Reply, Request, Usage
from footwork.models.http.access import Access
from footwork.models.http.endpoint import Endpoint
from footwork.models.http.pauses import whole_reply
from footwork.models.http.scores import LISTED, Scorer
from footwork.models.openai.reply import ChatDraft, listed_tokens, usage_of
from footwork.models.openai.request import chat_body, document_body
from footwork.models.openai.responses import ResponseDraft, response_body
from footwork.models.openai.served import Served, ask_what_is_served
from footwork.models.prices import priced
from footwork.models.profiles import PROFILES, profile_of
from footwork.models.secrecy import public_url, storable
from footwork.models.settings import Settings
from footwork.models.sizes import is_small, parameters_named


class ChatModel(Model):
    def __init__(self, kind: str, model: str, settings: Settings) -> None:
        access = Access(kind, model, settings)
        access.require_key()
        self._kind, self._service, self._profile = kind, PROFILES[kind], access.profile
        self._model, self._settings, self._url = access.model, settings, access.url
        self._endpoint = Endpoint(self._profile.title, access.url, settings, access.advice, access.key)
        self._endpoint.throttles_as_quota = self._profile.throttles_as_quota
        self._endpoint.reads_special_tokens = self._service.is_local
        self.name, self.settings = f"{kind}:{model}".removesuffix(":"), storable(settings)
        # One address may front many makers' models, and a signature from one of them is an error to the next.
        self._origin = kind if kind == "deepseek" else f"{self._model}@{urlsplit(public_url(access.url)).netloc}"
        self._uses_responses = self._profile.protocol == "responses"
        self._abilities: Abilities | None = None
        self._scorer = Scorer(self._next_tokens)

    async def open(self) -> Abilities:
        if not self._abilities:
            served, is_local = await self._served(), self._service.is_local
            self._model = self._model or served.name
            small = is_small(served.parameters or parameters_named(self._model))
            self._abilities = Abilities(
                native=served.has_tools or not is_local,
                schema=self._profile.schema,
                small=small,
                good_at_calls=small and not is_local,  # Other servers may not take the schemas of `steps`.
                raw=self._profile.raw_schema_field is not None,
                context=self._settings.get("context", served.context or self._profile.context),
                sees=self._profile.sees,
                free=is_own(self._url) and (is_local or served.parameters > 0),
            )
        return self._abilities

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        return priced(await self._reply(request, emit), self._model, self._url)

    async def _reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        named, origin = {"model": self._model}, self._origin
        draft = functools.partial(ChatDraft, request, origin, needs_reason=self._profile.says_why_it_stops)
        if scored := await self._scorer.weigh(request):
            return scored
        if request.raw:
            body = named | document_body(request, self._profile, self._settings, (await self.open()).context)
            return await self._endpoint.reply("/completions", body, draft, emit)
        if not self._uses_responses:
            body = named | chat_body(request, self._profile, origin, self._settings)
            try:
                return await self._endpoint.reply("/chat/completions", body, draft, emit)
            except ModelError as error:
                # A model that needs the other protocol says so, which spares us a list of their names.
                if "v1/responses" not in str(error):
                    raise
                self._uses_responses = True
        origin, profile = f"responses:{origin}", profile_of("openai-responses", self._model, self._url)

        async def respond(asked: Request) -> Reply:
            body = named | response_body(asked, profile, origin, self._settings)
            return await self._endpoint.reply("/responses", body, lambda: ResponseDraft(asked, origin), emit)

        return await whole_reply(respond, request, origin)

    async def _next_tokens(self, request: Request) -> tuple[dict[str, float], Usage]:
        asked = document_body(request, self._profile, self._settings, None)
        asked.pop("stream_options", None)
        asked |= {"model": self._model, "stream": False, "logprobs": LISTED}
        body = await self._endpoint.fetch("/completions", asked)
        return listed_tokens(body), usage_of(body.get("usage") or {})

    async def _served(self) -> Served:
        if self._service.is_local:
            try:
                served = await ask_what_is_served(self._endpoint, self._kind, self._model)
            except ModelError as error:
                raise ModelNotReady(str(error)) from None
            if not (self._model or served.name):
                raise SetupError(f"{self._service.title} has no model loaded. Load one, or use {self._kind}:NAME.")
            return served
        if self._service.is_generic and is_own(self._url):
            with contextlib.suppress(ModelError):  # Any server may be here, and the run will tell if none is.
                return await ask_what_is_served(self._endpoint, self._kind, self._model)
        return Served()
