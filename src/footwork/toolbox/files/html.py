"""The text of a web page, as Markdown, without what a reader does not see or would skip."""

import re
import warnings
from itertools import product
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from footwork.core.errors import Unreadable
from footwork.toolbox.files import marks

MOST_MEGABYTES = 5
_UNSEEN = "title, script, style, template, noscript, svg, annotation, iframe, nav, [role=navigation]"
_FOLDED = "[hidden=until-found], [role=tabpanel], [role=region]"
_MOST_SPANNED = 1000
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
        for element in [*page.select(_UNSEEN), *_hidden(page)]:
            element.extract()
        _fill_spans(page)
        for element in page.find_all(style=_STRIKING_STYLE):
            element.wrap(page.new_tag("del"))
        text = _Converter(address).convert_soup(page.main or page)
    except RecursionError as error:
        raise Unreadable("is nested too deeply. Save it as text.") from error
    text = re.sub(r"\n\s*\n", "\n\n", text).strip()
    return text if title in text[:500] else f"{title}\n\n{text}".strip()


def _hidden(page: BeautifulSoup) -> list[Tag]:
    """What is hidden for good, and not just until a reader clicks on a question or a tab."""
    controls = page.select("[aria-controls], [aria-expanded][href^='#']")
    opened = {name for one in controls for name in str(one.get("aria-controls") or one.get("href")).strip("#").split()}
    hidden = [*page.select("[hidden], [aria-hidden=true]"), *page.find_all(style=_HIDING_STYLE)]
    return [one for one in hidden if one.get("id") not in opened and not one.css.match(_FOLDED)]


def _fill_spans(page: BeautifulSoup) -> None:
    """Markdown has no cell that spans rows or columns, so each place that one covers gets its text."""
    room = MOST_MEGABYTES * 40_000  # For copies, as a few bytes can ask for many.
    for table in page.find_all("table"):
        covered: dict[tuple[int, int], str] = {}
        for number, row in enumerate(row for row in table.find_all("tr") if row.find_parent("table") is table):
            own, cells = row.find_all(["td", "th"], recursive=False)[::-1], list[Tag]()
            while own or (number, len(cells)) in covered:
                if (text := covered.pop((number, len(cells)), None)) is not None:
                    cells.append(page.new_tag("td", string=text))
                    continue
                cell, left = own.pop(), len(cells)
                rows, columns = _span(cell, "rowspan"), _span(cell, "colspan")
                if (room := room - rows * columns + 1) < 0:
                    raise Unreadable("has too many merged cells. Save its table as .xlsx.")
                places = list(product(range(number, number + rows), range(left, left + columns)))[1:]
                covered |= dict.fromkeys(places, cell.get_text()[:200]) if places else {}
                cells.append(cell)
            row.extend(cells)


def _span(cell: Tag, name: str) -> int:
    """It takes the attribute off the cell."""
    digits = re.match(r"\s*([1-9][0-9]{0,5})", str(cell.attrs.pop(name, "")))
    return min(int(digits[1]), _MOST_SPANNED) if digits else 1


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

    def convert_input(self, element: Tag, text: str, **_: Any) -> str:
        kind = str(element.get("type")).lower()
        if kind in ("checkbox", "radio"):
            return "[x] " if element.has_attr("checked") else "[ ] "
        return f"[{element['value']}]" if element.get("value") and kind not in ("hidden", "password") else ""

    def convert_select(self, element: Tag, text: str, **_: Any) -> str:
        chosen = element.select("option[selected]") or element.select("option")[: not element.has_attr("multiple")]
        return f"[{', '.join(one.get_text(strip=True) for one in chosen)}]"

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
