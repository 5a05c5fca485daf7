"""The wikipedia tool and its settings."""

import os
import re
from collections.abc import Coroutine
from contextlib import aclosing
from typing import Any
from urllib.parse import urlsplit

from footwork.core.errors import SetupError, ToolError
from footwork.core.text import well_formed
from footwork.core.tools import Tool
from footwork.toolbox.wikipedia.editions import edition_for, language_code
from footwork.toolbox.wikipedia.search import look_up

DEFAULT_URL = "https://{language}.wikipedia.org/w/api.php"
_LONGEST_QUERY = 300  # Wikipedia's own limit.
_WRAPPED = re.compile(r"""["'“‘《「]([^"“”《》「」]*)["'”’》」]""")


def wikipedia_tool(
    language: str | None = None, contact: str | None = None, base_url: str | None = None
) -> Tool[..., Coroutine[Any, Any, str]]:
    """A tool that gives the summary of the best page for a query, and the titles of a few more.

    `language` is a code such as "de" or "zh-tw"; by default it follows the query's script. `contact` is your email
    or site, for which Wikimedia allows more requests. `base_url` is the `api.php` of a mirror or another wiki.
    Without them the tool uses FOOTWORK_WIKIPEDIA_LANGUAGE, _CONTACT and _URL, as they are at the time of the call.
    """
    # A mistake in an argument shows now, and not in the middle of a run.
    api_url(base_url or DEFAULT_URL, language_code(language or "en"))

    async def wikipedia(query: str) -> str:
        """Look up a person, place or thing on Wikipedia."""
        from footwork.toolbox.wikipedia.api import Api

        query = _tidy(query)
        edition = edition_for(query, language or _setting("LANGUAGE"))
        url = api_url(base_url or _setting("URL") or DEFAULT_URL, edition.language)
        async with aclosing(Api(url, contact or _setting("CONTACT"), edition.variant)) as api:
            return await look_up(api, query, edition.variant)

    return Tool(wikipedia, read_only=True)


def api_url(base_url: str, language: str) -> str:
    """The address of `api.php`, given that or only its folder or host."""
    url = base_url.strip().replace("{language}", language).rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if not usable:
        raise SetupError("base_url or FOOTWORK_WIKIPEDIA_URL must be like https://wiki.example.org/w/api.php.")
    return url if parts.path.endswith(".php") else parts._replace(path=f"{parts.path or '/w'}/api.php").geturl()


def _setting(name: str) -> str:
    return os.environ.get(f"FOOTWORK_WIKIPEDIA_{name}", "").strip()


def _tidy(query: str) -> str:
    """Without the quotes that models put around names, which would spoil both the title and the search."""
    query = " ".join(re.sub(r"[\x00-\x1f]", " ", well_formed(query)).split())
    if wrapped := _WRAPPED.fullmatch(query):
        query = wrapped[1].strip()
    if not query:
        raise ToolError("query is empty. Give the name to look up.")
    return query[:_LONGEST_QUERY]
