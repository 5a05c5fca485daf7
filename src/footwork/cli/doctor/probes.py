"""What `footwork doctor` can reach. No probe asks a model for anything, so none costs money."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable
from contextlib import aclosing
from urllib.parse import urlsplit

import httpx2

from footwork._support.network import client_for
from footwork.cli.doctor.findings import Finding, Level
from footwork.cli.options import RunFlags
from footwork.core.errors import FootworkError, SetupError
from footwork.models.http.access import Access
from footwork.models.local import hub, weights
from footwork.models.ollama.address import address
from footwork.models.profiles import PROFILES
from footwork.models.secrecy import key_from, public_url
from footwork.models.settings import Settings
from footwork.toolbox.wikipedia.editions import edition_for
from footwork.toolbox.wikipedia.tool import DEFAULT_URL, api_url

PATIENCE = 5
"""Seconds for each server. All are asked at once."""


async def reach(flags: RunFlags, download: str | None) -> list[Finding]:
    """`download` is the repository that the chosen model has yet to come from."""
    kind, _, name = (flags.model or "local").partition(":")
    probes = [
        _attempt("model hub", _hub(download), "problem" if download else "gap"),
        _attempt("ollama", _ollama(flags.base_url, name), "problem")
        if kind == "ollama"
        else _attempt("ollama", _ollama(None, "")),
        *(
            _attempt(one, _service(one, flags.settings()), "problem") if one == kind else _attempt(one, _key(one))
            for one, service in PROFILES.items()
            if one in (kind, "openai", "deepseek")
            or (not service.is_generic and os.environ.get(service.key_variables[0]))
        ),
    ]
    if flags.tools is None or "wikipedia" in flags.tools:
        probes.append(_attempt("wikipedia", _wikipedia()))
    return await asyncio.gather(*probes)


async def _attempt(subject: str, probe: Awaitable[str], otherwise: Level = "gap") -> Finding:
    try:
        return Finding(subject, "ok", await probe)
    except FootworkError as error:
        return Finding(subject, otherwise, str(error))


async def _hub(download: str | None) -> str:
    wanted = [download] if download else []
    if download in (None, weights.DEFAULT.id):
        wanted += [one.id for one in weights.FALLBACKS]
    *preferred, last = wanted
    for repository in preferred:
        with contextlib.suppress(hub.Refused):
            await hub.list_files(repository)
            return f"it offers {repository}"
    await hub.list_files(last)
    return f"it offers {last}"


async def _ollama(base_url: str | None, model: str) -> str:
    url, advice = address(base_url), "To use it, start `ollama serve`, or set OLLAMA_HOST to where it is."
    response = await _get(url, "/api/tags", advice)
    try:
        pulled = [str(one["name"]) for one in response.json()["models"] or ()]
    except (ValueError, LookupError, TypeError):
        raise SetupError(f"What answers at {public_url(url)} is not Ollama. {advice}") from None
    if model and not {model.lower(), f"{model.lower()}:latest"} & {one.lower() for one in pulled}:
        raise SetupError(f"{model} is not pulled. Get it with `ollama pull {model}`.")
    return f"{public_url(url)} has {', '.join(pulled) or 'no models'}"


async def _service(kind: str, settings: Settings) -> str:
    access = Access(kind, "any", settings)
    access.require_key()
    url, headers = access.url, access.headers | settings.get("headers", {})
    response = await _get(url, "/models", "Check the address, the server, and any proxy in HTTPS_PROXY.", headers)
    if response.status_code in (401, 403):
        raise SetupError(f"{public_url(url)} refuses the key. {access.advice[401]}")
    if response.is_server_error:
        raise SetupError(f"{public_url(url)} fails with HTTP {response.status_code}. Try again later.")
    doubt = "" if response.is_success else ", but lists no models; the address often ends in /v1"
    return f"{public_url(url)} answers{doubt}"


async def _key(kind: str) -> str:
    """A key is sent only to the model that is chosen, as it may be meant for some other address."""
    if not key_from(variable := PROFILES[kind].key_variables[0]):
        raise SetupError(f"There is no key. To use it, set {variable}.")
    return f"{variable} is set"


async def _wikipedia() -> str:
    from footwork.toolbox.wikipedia.api import Api

    base, language, contact = (os.environ.get(f"FOOTWORK_WIKIPEDIA_{one}") for one in ("URL", "LANGUAGE", "CONTACT"))
    url = api_url(base or DEFAULT_URL, edition_for("", language).language)
    try:
        async with aclosing(Api(url, contact, None)) as api, asyncio.timeout(PATIENCE):
            await api.query({"meta": "siteinfo"})
    except (FootworkError, TimeoutError):  # The tool's own errors are advice to a model.
        advice = "Set HTTPS_PROXY to a proxy, or FOOTWORK_WIKIPEDIA_URL to a mirror."
        raise SetupError(f"{public_url(url)} does not answer as a wiki. {advice}") from None
    return f"{public_url(url)} answers"


async def _get(url: str, path: str, advice: str, headers: dict[str, str] | None = None) -> httpx2.Response:
    parts = urlsplit(url)
    whole = parts._replace(path=parts.path.rstrip("/") + path).geturl()
    try:
        async with client_for(url) as client, asyncio.timeout(PATIENCE):
            return await client.get(whole, headers=headers)
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
        raise SetupError(f"{public_url(url)} cannot be reached ({type(error).__name__}). {advice}") from None
