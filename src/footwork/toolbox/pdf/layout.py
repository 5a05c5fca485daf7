"""Lay Markdown out as one long column of lines. A page can end after any line, so nothing is too tall to fit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from footwork._support.markdown import cells_in, parse
from footwork.toolbox.pdf.fonts import Fonts
from footwork.toolbox.pdf.markdown import spans
from footwork.toolbox.pdf.text import Run, Span, Style, measure, width_of, words, wrap

_BODY, _CODE, _CELL = Style(), Style(9, code=True), Style(9.5)
_HEADING_SIZES = {"h1": 20, "h2": 16, "h3": 13, "h4": 11.5, "h5": 10.5, "h6": 10.5}
_LEADING = 1.5
_GAP = 7
_PADDING = 4
_INDENT = 18
_RULE = 0.5
_NARROWEST_TEXT = 150
_NARROWEST_COLUMN = 24
_SHADE, _INK = 0.94, 0.65
_ALIGNMENTS = {"text-align:center": 0.5, "text-align:right": 1.0}


class Box(NamedTuple):
    """A grey rectangle as tall as its line: a background, a border or a rule."""

    left: float
    width: float
    grey: float


@dataclass
class Line:
    height: float
    texts: list[tuple[float, list[Run]]] = field(default_factory=list)
    """Runs, each list with the distance of its start from the left margin."""
    boxes: list[Box] = field(default_factory=list)
    keep_with_next: bool = False
    header: list["Line"] = field(default_factory=list)
    """What to repeat above this line if it opens a page."""


class Layout:
    def __init__(self, text: str, fonts: Fonts, width: float) -> None:
        self._text = re.sub(r"\r\n?", "\n", text)
        self._source = self._text.split("\n")
        self._fonts, self._right = fonts, width

    def lines(self) -> list[Line]:
        tree = parse(self._text)
        return self._blocks(tree, 0) if tree else self._code(self._text, 0)

    def _blocks(self, parent: Node, left: float) -> list[Line]:
        lines: list[Line] = []
        for node in parent.children:
            earlier = node.previous_sibling
            if earlier and not earlier.hidden:  # The paragraphs of a tight list are "hidden".
                lines.append(
                    Line(_GAP * (2 if node.type == "heading" else 1), keep_with_next=earlier.type == "heading")
                )
            lines += self._block(node, left)
        return lines or [Line(_BODY.size * _LEADING)]

    def _block(self, node: Node, left: float) -> list[Line]:
        match node.type:
            case "heading":
                style = Style(_HEADING_SIZES[node.tag], bold=True)
                return [replace(line, keep_with_next=True) for line in self._paragraph(spans(node, style), style, left)]
            case "bullet_list" | "ordered_list":
                return list(self._list(node, left))
            case "blockquote":
                return _boxed(self._blocks(node, self._indented(left, _INDENT)), Box(left + 2, 2.5, _INK))
            case "fence" | "code_block":
                # The first word after a fence names the language. More than that is text that must not be lost.
                opening = f"{node.info}\n" if len(node.info.split()) > 1 else ""
                return self._code(opening + node.content.removesuffix("\n"), left)
            case "table":
                return self._table(node, left)
            case "hr":
                return [Line(_GAP), self._rule(left, self._right), Line(_GAP)]
            case _:
                return self._paragraph(spans(node, _BODY), _BODY, left)

    def _paragraph(self, text: Iterable[Span], style: Style, left: float, inset: float = 0) -> list[Line]:
        wrapped = wrap(measure(text, self._fonts), self._right - left - 2 * inset)
        return [Line(style.size * _LEADING, [(left + inset, runs)]) for runs in wrapped]

    def _code(self, text: str, left: float) -> list[Line]:
        lines = self._paragraph([Span(text, _CODE)], _CODE, left, _PADDING)
        padded = [Line(_PADDING, keep_with_next=True), *lines, Line(_PADDING)]
        return _boxed(padded, Box(left, self._right - left, _SHADE))

    def _list(self, node: Node, left: float) -> Iterator[Line]:
        written = [item.info for item in node.children]
        # In Markdown, items that all have one number are counted from it. Other numbers may mean something.
        counted = range(start := int(node.attrs.get("start", 1)), start + len(written))
        numbers = zip(counted if len(set(written)) == 1 else written, node.children, strict=True)
        labels = [f"{number}{item.markup} " if node.type == "ordered_list" else "• " for number, item in numbers]
        markers = [wrap(measure([Span(label, _BODY)], self._fonts), self._right)[0] for label in labels]
        inner = self._indented(left, max(_INDENT, *map(width_of, markers)))
        for item, marker in zip(node.children, markers, strict=True):
            if item.previous_sibling and any(one.type == "paragraph" and not one.hidden for one in item.children):
                yield Line(_GAP / 2)
            lines = self._blocks(item, inner)
            first = next((line for line in lines if line.texts), lines[0])
            first.texts.insert(0, (inner - width_of(marker), marker))
            yield from lines

    def _table(self, node: Node, left: float) -> list[Line]:
        rows = [row for section in node.children for row in section.children]
        count, room = len(rows[0].children), self._right - left
        start, end = node.map or (0, 0)
        source = self._source[start:end]
        if count * _NARROWEST_COLUMN > room or any(cells_in(row) > count for row in source[2:]):
            return self._code("\n".join(source), left)
        cells = [
            [measure(spans(cell, replace(_CELL, bold=cell.type == "th")), self._fonts) for cell in row.children]
            for row in rows
        ]
        edges = [left]
        for width in _column_widths(list(zip(*cells, strict=True)), room):
            edges.append(edges[-1] + width)
        alignments = [_ALIGNMENTS.get(str(cell.attrs.get("style")), 0) for cell in rows[0].children]
        rule = self._rule(left, edges[-1])
        titles = _boxed(_row(cells[0], edges, alignments), Box(left, edges[-1] - left, _SHADE))
        header = [replace(line, keep_with_next=True) for line in (rule, *titles, rule)]
        body = [line for row in cells[1:] for line in (*_row(row, edges, alignments), rule)]
        return header + [replace(line, header=header) for line in body]

    def _indented(self, left: float, step: float) -> float:
        return min(left + step, self._right - _NARROWEST_TEXT)

    @staticmethod
    def _rule(left: float, right: float) -> Line:
        return Line(_RULE, boxes=[Box(left, right - left, _INK)])


def _row(cells: list[list[Run]], edges: list[float], alignments: list[float]) -> list[Line]:
    lines: list[Line] = []
    for cell, left, right, alignment in zip(cells, edges, edges[1:], alignments, strict=False):
        room = right - left - 2 * _PADDING
        for index, runs in enumerate(wrap(cell, room)):
            if index == len(lines):
                lines.append(Line(_CELL.size * _LEADING, keep_with_next=True))
            lines[index].texts.append((left + _PADDING + alignment * (room - width_of(runs)), runs))
    padded = [Line(_PADDING / 2, keep_with_next=True), *lines, Line(_PADDING / 2, keep_with_next=True)]
    return _boxed(padded, *(Box(edge - _RULE / 2, _RULE, _INK) for edge in edges))


def _column_widths(columns: list[tuple[list[Run], ...]], room: float) -> list[float]:
    """Each column gets its longest word, up to an equal share. What is left goes to those with most to wrap."""
    margin = 2 * _PADDING + 1
    wanted = [max(_NARROWEST_COLUMN, margin + max(map(width_of, cells))) for cells in columns]
    if sum(wanted) <= room:
        return wanted
    share = room / len(columns)
    longest = [max((width_of(word) for cell in cells for word in words(cell)), default=0) for cells in columns]
    # A short column is not squeezed for the sake of one with a huge cell.
    least = [
        want if want < share else min(share, max(word + margin, share / 2, _NARROWEST_COLUMN))
        for want, word in zip(wanted, longest, strict=True)
    ]
    lacking = [min(want, room) - have for want, have in zip(wanted, least, strict=True)]
    spare = (room - sum(least)) / (sum(lacking) or 1)
    return [have + spare * lack for have, lack in zip(least, lacking, strict=True)]


def _boxed(lines: list[Line], *boxes: Box) -> list[Line]:
    return [replace(line, boxes=[*boxes, *line.boxes]) for line in lines]
