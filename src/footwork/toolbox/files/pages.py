"""What every kind of document becomes: numbered pages of text."""

from collections.abc import Callable
from typing import NamedTuple

from footwork._support.pictures import has_ocr
from footwork.core.errors import ToolError

_NO_TEXT = "This page has no text." + ("" if has_ocr() else " If it is a scan, reading it takes the ocr extra.")


class Pages(NamedTuple):
    total: int
    text: Callable[[int], str]
    """The text of a page, counting from 1."""


def page_of(title: str, pages: Pages, number: int, more: str = "Continues") -> str:
    if not 1 <= number <= pages.total:
        raise ToolError(f"{title} has no page {number}. Ask for a page from 1 to {pages.total}.")
    onward = f"\n({more} on page {number + 1}.)" if number < pages.total else ""
    return f"{title}, page {number} of {pages.total}:\n{pages.text(number) or _NO_TEXT}{onward}"


def paginate(text: str, page_tokens: int) -> Pages:
    """`text` cut at line ends where it can be, else after a sentence or a word."""
    size = page_tokens * 3  # In bytes, as `tokens` reckons.
    text = text.strip("\n").rstrip()
    pages, start = [], 0
    while start < len(text):
        page = text[start : start + size].encode()[:size].decode(errors="ignore")
        if start + len(page) < len(text):
            ends = (page.rfind(mark, len(page) // 2) + len(mark) for mark in ("\n", "。", ". ", " "))
            page = page[: next((end for end in ends if end > len(page) // 2), len(page))]
        start += len(page)
        if page.strip():
            pages.append(page.strip("\n"))
    return Pages(len(pages), lambda number: pages[number - 1])
