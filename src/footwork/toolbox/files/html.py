"""The text of a web page, as Markdown, without what a reader does not see or would skip."""

import re
import warnings
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from footwork.toolbox.files import marks
from footwork.toolbox.files.pages import Unreadable

MOST_MEGABYTES = 5
_UNSEEN = "title, script, style, template, noscript, svg, iframe, nav, [role=navigation], [hidden], [aria-hidden=true]"
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def html_text(html: str, address: str = "") -> str:
    """With the page's `address`, its links are kept."""
    if len(html) > MOST_MEGABYTES * 1_000_000:
        raise Unreadable(f"is over {MOST_MEGABYTES} MB of HTML. Save the part that you need.")
    try:
        with warnings.catch_warnings(action="ignore"):  # It remarks on pages that look like XML or like a URL.
            page = BeautifulSoup(html, "lxml")
        title = page.title.get_text(strip=True) if page.title else ""
        for element in [*page.select(_UNSEEN), *page.find_all(style=_HIDING_STYLE)]:
            element.extract()
        text = _Converter(address).convert_soup(page.main or page)
    except RecursionError as error:
        raise Unreadable("is nested too deeply. Save it as text.") from error
    text = re.sub(r"\n\s*\n", "\n\n", text).strip()
    return text if title in text[:500] else f"{title}\n\n{text}".strip()


class _Converter(MarkdownConverter):
    def __init__(self, address: str) -> None:
        plain = {"escape_asterisks": False, "escape_underscores": False, "strip": ["b", "strong", "i", "em"]}
        super().__init__(heading_style="atx", bullets="-", table_infer_header=True, **plain)  # type: ignore[arg-type]
        self._address = address

    def convert_a(self, element: Tag, text: str, **_: Any) -> str:
        try:
            target = urljoin(self._address, str(element.get("href", ""))).partition("#")[0] if self._address else ""
        except ValueError:
            return text
        is_useful = text.strip() and target.startswith("http") and target != self._address
        return f"[{text}]({target})" if is_useful else text

    def convert_img(self, element: Tag, text: str, **_: Any) -> str:
        return f"[image: {element['alt']}]" if element.get("alt") else ""

    def convert_sup(self, element: Tag, text: str, **_: Any) -> str:
        return marks.raised(text)

    def convert_sub(self, element: Tag, text: str, **_: Any) -> str:
        return marks.lowered(text)

    def convert_del(self, element: Tag, text: str, **_: Any) -> str:
        return marks.struck(text)

    convert_s = convert_strike = convert_del
