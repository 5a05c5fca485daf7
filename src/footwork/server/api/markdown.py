"""An answer as a tree of elements. The console builds its page from that, so no text is ever read as HTML."""

import functools
import re
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode as Node

from footwork._support.markdown import CHINESE_BOLD, cells_in, is_arithmetic, parse
from footwork.server.api.shapes import Element

LONGEST = 100_000
"""Characters. A longer answer is shown as it was written."""


@functools.lru_cache(maxsize=1024)  # A conversation's earlier answers go out again with each look at its run.
def formatted(text: str) -> list[Element | str]:
    tree = parse(text) if len(text) <= LONGEST else None
    return list(_inside(tree, text.splitlines())) if tree else [_preformatted(text)]


def _inside(parent: Node, lines: list[str]) -> Iterator[Element | str]:
    for node in parent.children:
        children = list(_inside(node, lines))
        match node.type:
            case "text":
                for at, part in enumerate(CHINESE_BOLD.split(node.content)):
                    yield Element(tag="strong", children=[part]) if at % 2 else part
            case "softbreak" | "hardbreak":
                yield Element(tag="br", children=[])
            case "code_inline":
                yield Element(tag="code", children=[node.content])
            case "fence" | "code_block":
                yield _preformatted(node.content.removesuffix("\n"))
            case "em" | "strong" if is_arithmetic(node):
                yield from (node.markup, *children, node.markup)
            case "link" | "image":
                yield from _reference(node, children)
            case "table" if _has_lost_cells(node, source := lines[slice(*node.map or (0, 0))]):
                yield _preformatted("\n".join(source))
            case "heading":  # The page's own headings come above it.
                yield Element(tag="h3" if node.tag in ("h1", "h2") else "h4", children=children)
            case _ if node.hidden or not node.tag:
                yield from children
            case _:
                yield Element(tag=node.tag, attributes=_attributes(node), children=children)


def _preformatted(text: str) -> Element:
    return Element(tag="pre", children=[text])


def _reference(node: Node, label: list[Element | str]) -> Iterator[Element | str]:
    """An image becomes a link: to load it would tell its address, and all that a model put there, to a stranger."""
    address = str(node.attrs.get("href") or node.attrs.get("src") or "")
    if re.match(r"https?://|mailto:", address, re.IGNORECASE):
        attributes = {"href": address, "title": address, "target": "_blank", "rel": "noopener noreferrer"}
        yield Element(tag="a", attributes=attributes, children=label or [address])
    else:
        yield from (*label, f" ({address})")


def _has_lost_cells(table: Node, source: list[str]) -> bool:
    columns = len(table.children[0].children[0].children)
    return any(cells_in(row) > columns for row in source[2:])


def _attributes(node: Node) -> dict[str, str]:
    if "style" in node.attrs:  # A cell's alignment. The page's policy allows no inline style.
        return {"class": str(node.attrs["style"]).removeprefix("text-align:")}
    return {"start": str(node.attrs["start"])} if "start" in node.attrs else {}
