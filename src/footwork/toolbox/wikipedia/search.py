"""Find the best page for a query, and say it in few words: a small model pays for each one."""

import re
from typing import TYPE_CHECKING, Any

from footwork.core.results import Result
from footwork.core.text import shorten, tokens

if TYPE_CHECKING:
    from footwork.toolbox.wikipedia.api import Api

SUMMARY_TOKENS = 200
OTHER_TITLES = 4
MEANINGS = 8
_ARTICLES = 0  # The namespace, as opposed to talk pages, files and the like.
# No title has these. The API would read "C#" as "C", and "A|B" as two titles.
_NOT_IN_TITLES = re.compile(r"[#|<>\[\]{}]")
_SENTENCE_END = re.compile(r"(?<=\w\w|.[)\"”])[.!?](?= )|[。！？]")
_SEARCH = {"list": "search", "srwhat": "text", "srlimit": str(MEANINGS + 1), "srprop": "", "srinfo": "suggestion"}
_READ = {
    "prop": "extracts|pageprops|info|redirects",
    "exintro": "1",
    "explaintext": "1",
    "ppprop": "disambiguation",
    "inprop": "varianttitles",
    "rdprop": "title",
    "rdlimit": "50",
    "redirects": "1",
    "converttitles": "1",
}

Json = dict[str, Any]


async def look_up(api: "Api", query: str, variant: str | None) -> str:
    # Requests are rationed, so the first one both searches and tries the query as a title.
    as_title = {} if _NOT_IN_TITLES.search(query) else _READ | {"titles": query}
    reply = await api.query(_SEARCH | {"srsearch": query} | as_title)
    suggestion = reply.get("searchinfo", {}).get("suggestion")
    hits = _titles(reply.get("search", []))
    hits.sort(key=lambda title: title.casefold() != query.casefold())
    # The search index can lag behind a deletion, so the second hit gets a chance too.
    for title in hits[:2]:
        if _article(reply):
            break
        hits.remove(title)
        reply = await api.query(_READ | {"titles": title})
    if not (page := _article(reply)):
        advice = f'Try "{suggestion}".' if suggestion else "Try a name alone, or other words."
        return Result(f'No page found for "{shorten(query, 60)}". {advice}', empty=True)

    aliases = [redirect["from"] for redirect in reply.get("redirects", [])]
    # MediaWiki's own search counts each redirect to a page as another hit.
    same_page = {page["title"], *aliases, *_titles(page.get("redirects", []))}
    others = [title for title in hits if title not in same_page]
    name = page.get("varianttitles", {}).get(variant, page["title"])
    if "disambiguation" in page.get("pageprops", {}):
        meanings = others or await _links(api, page["title"])
        if meanings:
            return f"{name} has several meanings. Look up one of: {'; '.join(meanings[:MEANINGS])}"
    heading = f"{name} (redirected from {aliases[0]})" if aliases else name
    summary = _opening(page.get("extract") or await _first_section(api, page["title"])) or "(This page has no summary.)"
    return f"{heading}: {summary}" + (f"\nOther pages: {'; '.join(others[:OTHER_TITLES])}" if others else "")


def _article(reply: Json) -> Json | None:
    pages = (page for page in reply.get("pages", []) if page.get("ns") == _ARTICLES and not page.get("missing"))
    return next(pages, None)


def _titles(entries: list[Json]) -> list[str]:
    return [entry["title"] for entry in entries if entry.get("ns") == _ARTICLES]


async def _links(api: "Api", title: str) -> list[str]:
    reply = await api.query({"titles": title, "prop": "links", "plnamespace": str(_ARTICLES), "pllimit": str(MEANINGS)})
    return _titles((_article(reply) or {}).get("links", []))


async def _first_section(api: "Api", title: str) -> str:
    """For a page that opens with a heading, and so has no introduction."""
    reply = await api.query({"titles": title, "prop": "extracts", "explaintext": "1", "exchars": "1200"})
    text = (_article(reply) or {}).get("extract", "").removesuffix("...").removesuffix("…")
    return re.sub(r"(?m)^==.*==$", "", text)


def _opening(text: str) -> str:
    """`text` on one line, cut after the last sentence that fits."""
    # Pronunciations are dropped from extracts, and leave their brackets behind.
    text = re.sub(r" \([ ;,]*\)|（[ ；，]*）", "", " ".join(text.split()))
    if tokens(text) <= SUMMARY_TOKENS:
        return text
    head = text[: len(text) * SUMMARY_TOKENS // tokens(text)]
    end = max((match.end() for match in _SENTENCE_END.finditer(head)), default=0)
    return head[:end] if end > len(head) // 3 else f"{head.rstrip()}…"
