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
_UNSEEN = (
    "title, script, style, template, noscript, svg, annotation, iframe, nav, "
    "[role=navigation], [hidden], [aria-hidden=true]"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_STRIKING_STYLE = re.compile("line-through", re.IGNORECASE)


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
        _fill_spans(page)
        for element in page.find_all(style=_STRIKING_STYLE):
            element.wrap(page.new_tag("del"))
        text = _Converter(address).convert_soup(page.main or page)
    except RecursionError as error:
        raise Unreadable("is nested too deeply. Save it as text.") from error
    text = re.sub(r"\n\s*\n", "\n\n", text).strip()
    return text if title in text[:500] else f"{title}\n\n{text}".strip()


def _fill_spans(page: BeautifulSoup) -> None:
    """Markdown has no cell that spans rows, and without one the next row's cells would move left."""
    for table in page.find_all("table"):
        pending: dict[int, tuple[Tag, int]] = {}
        for row in (row for row in table.find_all("tr") if row.find_parent("table") is table):
            cells = row.find_all(["td", "th"], recursive=False)
            for at, (above, _) in sorted(pending.items()):
                cells.insert(at, page.new_tag("td", string=above.get_text()[:200]))
            pending = {at: (above, left - 1) for at, (above, left) in pending.items() if left > 1}
            spans = ((at, cell, str(cell.get("rowspan", ""))) for at, cell in enumerate(cells[:60]))
            pending |= {at: (cell, int(span) - 1) for at, cell, span in spans if re.fullmatch(r"[2-9]|[1-9]\d", span)}
            row.extend(cells)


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

    def convert_mfrac(self, element: Tag, text: str, **_: Any) -> str:
        return f"({'/'.join(map(marks.grouped, self._parts(element)))})"

    def convert_msup(self, element: Tag, text: str, **_: Any) -> str:
        return "".join(marks.raised(part) if at else part for at, part in enumerate(self._parts(element)))

    def convert_msub(self, element: Tag, text: str, **_: Any) -> str:
        return "".join(marks.lowered(part) if at else part for at, part in enumerate(self._parts(element)))

    def convert_msqrt(self, element: Tag, text: str, **_: Any) -> str:
        return f"√({text})"

    def _parts(self, element: Tag) -> list[str]:
        return [part.get_text(strip=True) for part in element.find_all(recursive=False)]
