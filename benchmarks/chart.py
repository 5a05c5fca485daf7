"""Panels of horizontal bars, side by side, as SVG."""

from collections.abc import Mapping
from html import escape

LABELS, PANEL, ROW = 150, 270, 30


def bars(panels: Mapping[str, Mapping[str, float]]) -> str:
    """Every panel has the same rows. Footwork's are coloured."""
    names = list(next(iter(panels.values())))
    shapes = [_text(LABELS - 12, 62 + ROW * row, name, 'text-anchor="end"') for row, name in enumerate(names)]
    for column, (title, values) in enumerate(panels.items()):
        left = LABELS + PANEL * column
        shapes.append(_text(left, 30, title, 'font-weight="600"'))
        for row, (name, value) in enumerate(values.items()):
            width, colour = 210 * value / max(values.values()), "#1f6f5c" if "Footwork" in name else "#9aa3ab"
            shapes.append(f'<rect x="{left}" y="{47 + ROW * row}" width="{width:.0f}" height="20" fill="{colour}"/>')
            shapes.append(_text(left + width + 6, 62 + ROW * row, f"{value:g}"))
    size = f'width="{LABELS + PANEL * len(panels)}" height="{56 + ROW * len(names)}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#1c2126">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"])


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(text)}</text>'
