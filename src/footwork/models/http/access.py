"""Find a service's address and key, and say what to do when one is wrong."""

import os
import re
from urllib.parse import urlsplit

from footwork.core.errors import SetupError
from footwork.models.http.failures import UNREACHABLE
from footwork.models.profiles import PROFILES, profile_of
from footwork.models.secrecy import key_from
from footwork.models.settings import Settings, is_url


class Access:
    def __init__(self, kind: str, model: str, settings: Settings) -> None:
        service = PROFILES[kind]
        moved = settings.get("base_url") or os.environ.get(service.url_variable, "").strip()
        if moved and not is_url(moved):
            raise SetupError(f"{service.url_variable} must be an address such as {service.url}. Correct or unset it.")
        parts = urlsplit(moved or service.url)
        self.url = parts._replace(path=re.sub(r"(/chat/completions|/responses|/messages)?/*$", "", parts.path)).geturl()
        self.model = model or service.default_model
        if not (self.model or service.is_local):
            raise SetupError(f"Name the model after the colon, as in {kind}:{service.example}.")
        self.profile = profile_of(kind, self.model, self.url)
        if self.profile.successor:
            raise SetupError(f"{self.profile.title} has discontinued {self.model}. Use {self.profile.successor}.")
        self._variable = next(filter(key_from, service.key_variables), service.key_variables[0])
        self.key = settings.get("api_key") or key_from(self._variable)
        self._where = "api_key" if "api_key" in settings else self._variable
        self._needs_key = not (service.is_local or (service.is_generic and moved) or "headers" in settings)
        self._service = service

    def require_key(self) -> None:
        if self._needs_key and not self.key:
            other = " For another server, give base_url (--base-url)." * self._service.is_generic
            raise SetupError(
                f"{self._service.title} needs a key. Put it in the environment variable {self._variable}.{other}"
            )

    @property
    def headers(self) -> dict[str, str]:
        if self._service.protocol == "messages":
            return {"anthropic-version": "2023-06-01"} | ({"x-api-key": self.key} if self.key else {})
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    @property
    def advice(self) -> dict[int, str]:
        return {
            UNREACHABLE: "Check the address, that the server is running, and any proxy in HTTPS_PROXY or HTTP_PROXY.",
            401: f"Check the key in {self._where}.",
            402: "The account has no balance left. Top it up, then resume the run.",
            403: f"Check that the key in {self._where} may use this model.",
            404: "Check the model's name, and the base URL, which often ends in /v1.",
        }
