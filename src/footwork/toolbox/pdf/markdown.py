"""From parsed Markdown to pieces of text, each with its style."""

from collections.abc import Iterator
from dataclasses import replace

from markdown_it.tree import SyntaxTreeNode as Node

from footwork._support.markdown import CHINESE_BOLD, is_arithmetic
from footwork.toolbox.pdf.text import Span, Style


def spans(node: Node, style: Style) -> Iterator[Span]:
    """The text inside `node`, piece by piece with its style."""
    for child in node.children:
        match child.type:
            case "text":
                for index, part in enumerate(CHINESE_BOLD.split(child.content)):
                    yield Span(part, replace(style, bold=True) if index % 2 else style)
            case "softbreak" | "hardbreak":
                yield Span("\n", style)
            case "code_inline":
                yield Span(child.content, replace(style, code=True))
            case "em" | "strong" if is_arithmetic(child):
                yield from (Span(child.markup, style), *spans(child, style), Span(child.markup, style))
            case "em":
                yield from spans(child, replace(style, italic=True))
            case "strong":
                yield from spans(child, replace(style, bold=True))
            case "s":
                yield from spans(child, replace(style, struck=True))
            case "link" | "image":
                yield from _reference(child, style)
            case _:
                yield from spans(child, style)


def _reference(node: Node, style: Style) -> Iterator[Span]:
    """A link or an image, as its words and its address. Nothing is fetched, and nothing can be clicked."""
    label = list(spans(node, style))
    yield from label
    target = " ".join(str(node.attrs[key]) for key in ("href", "src", "title") if node.attrs.get(key))
    if target and target.removeprefix("mailto:") != "".join(span.text for span in label):
        yield Span(f" ({target})", style)
