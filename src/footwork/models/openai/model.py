"""The `openai:` and `deepseek` models."""

from collections.abc import Callable
from urllib.parse import urlsplit

from footwork.core.errors import SetupError
from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.models.http.endpoint import Endpoint
from footwork.models.http.failures import UNREACHABLE
from footwork.models.openai.providers import SERVICES, provider_at
from footwork.models.openai.reply import ChatDraft
from footwork.models.openai.request import chat_body
from footwork.models.secrecy import key_from, public_url, storable
from footwork.models.settings import Settings

PATH = "/chat/completions"


class ChatModel(Model):
    def __init__(self, kind: str, model: str, settings: Settings) -> None:
        service = SERVICES[kind]
        parts = urlsplit(settings.get("base_url", service.url))
        url = parts._replace(path=parts.path.rstrip("/").removesuffix(PATH)).geturl()
        self._provider = provider = service.provider or provider_at(url)
        self._model, self._settings = model or service.default_model, settings
        if not self._model:
            raise SetupError(f"Name the model after the colon, as in {kind}:gpt-4o.")
        if successor := provider.retired.get(self._model):
            raise SetupError(f"{provider.title} has discontinued {self._model}. Use {successor}.")
        variable = service.key_variable
        if not (key := key_from(variable)) and (service.provider or "base_url" not in settings):
            other = "" if service.provider else " For another server, give base_url (--base-url)."
            raise SetupError(f"{provider.title} needs a key. Put it in the environment variable {variable}.{other}")
        advice = {
            UNREACHABLE: "Check the address, that the server is running, and any proxy in HTTPS_PROXY or HTTP_PROXY.",
            401: f"Check the key in {variable}.",
            402: "The account has no balance left. Top it up, then resume the run.",
            403: f"Check that the key in {variable} may use this model.",
            404: "Check the model's name, and the base URL, which often ends in /v1.",
        }
        self._endpoint = Endpoint(provider.title, url, settings, advice, key)
        self.name, self.settings = f"{kind}:{model}".removesuffix(":"), storable(settings)
        # One address may front many makers' models, and a signature from one of them is an error to the next.
        self._origin = kind if service.provider else f"{self._model}@{urlsplit(public_url(url)).netloc}"

    async def open(self) -> Abilities:
        context = self._settings.get("context", self._provider.context)
        return Abilities(native=True, schema=self._provider.schema, context=context)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        body = {"model": self._model} | chat_body(request, self._provider, self._origin, self._settings)
        return await self._endpoint.reply(PATH, body, lambda: ChatDraft(request, self._origin), emit)
