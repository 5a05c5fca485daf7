"""Draw a chart of stacked bars as SVG."""

from collections.abc import Mapping

COLOURS = ("#2a6f97", "#e9a23b", "#7a9e5c")
WIDTH, LEFT, ROW = 480, 100, 34


def stacked_bars(title: str, bars: Mapping[str, Mapping[str, int]], whole: int) -> str:
    """One bar for each label. Its parts have the same names in each, and a full bar stands for `whole`."""
    shapes = [_text(10, 22, title, weight="bold")]
    for row, (label, parts) in enumerate(bars.items()):
        x, y = LEFT, 40 + row * ROW
        shapes += [_text(10, y + 17, label), _box(x, y, WIDTH, 24, "#e6e6e6")]
        for colour, count in zip(COLOURS, parts.values(), strict=True):
            width = round(WIDTH * count / whole)
            shapes += [_box(x, y, width, 24, colour), _text(x + 3, y + 17, count or "", colour="white")]
            x += width
        shapes.append(_text(LEFT + WIDTH + 8, y + 17, f"{sum(parts.values())} of {whole}"))
    y = 44 + len(bars) * ROW
    for place, (colour, name) in enumerate(zip(COLOURS, next(iter(bars.values())), strict=True)):
        shapes += [_box(LEFT + place * 130, y, 12, 12, colour), _text(LEFT + place * 130 + 18, y + 11, name)]
    width, height = LEFT + WIDTH + 80, y + 24
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif">'
    return "\n".join([opening, _box(0, 0, width, height, "white"), *shapes, "</svg>\n"])


def _box(x: int, y: int, width: int, height: int, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'


def _text(x: int, y: int, text: object, colour: str = "black", weight: str = "normal") -> str:
    return f'<text x="{x}" y="{y}" font-size="13" font-weight="{weight}" fill="{colour}">{text}</text>'
