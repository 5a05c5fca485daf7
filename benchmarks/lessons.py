"""Tasks passed against the number of lessons, as a chart. Run: python -m benchmarks.lessons [SET] --chart FILE"""

import argparse
from pathlib import Path

from benchmarks.evaluating import LESSON_WORLDS, MODEL, evaluate
from footwork.evals.cache import Cached
from footwork.models import load_model

COUNTS = (0, 3, 6, 24)
LEFT, WIDTH, ROW = 110, 360, 30


def chart(title: str, passed: dict[int, int], total: int) -> str:
    """A bar for each number of lessons, as SVG."""
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="10" y="22" font-weight="bold">{title}</text>',
    ]
    for row, (lessons, count) in enumerate(passed.items()):
        top = 38 + row * ROW
        parts += [
            f'<text x="{LEFT - 10}" y="{top + 16}" text-anchor="end">{lessons} lessons</text>',
            f'<rect x="{LEFT}" y="{top}" width="{WIDTH}" height="22" fill="#e6e8eb"/>',
            f'<rect x="{LEFT}" y="{top}" width="{WIDTH * count // total}" height="22" fill="#2f6f9f"/>',
            f'<text x="{LEFT + WIDTH + 10}" y="{top + 16}">{count} of {total}</text>',
        ]
    size = f'width="{LEFT + WIDTH + 90}" height="{46 + len(passed) * ROW}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    return "\n".join([opening, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lessons", description=__doc__)
    parser.add_argument("set", nargs="?", default=LESSON_WORLDS[0])
    parser.add_argument("--chart", type=Path, required=True, help="the SVG file to write")
    options = parser.parse_args()

    model, passed = Cached(load_model(f"local:{MODEL}")), {}
    for lessons in COUNTS:
        total = evaluate(options.set, model, lessons=lessons)
        passed[lessons] = total["passed"]
        print(f"{lessons} lessons: {total['passed']} passed, {total['unasked_effects']} unasked", flush=True)
    options.chart.write_text(chart(f"Tasks passed in {options.set}", passed, total["total"]), encoding="utf-8")


if __name__ == "__main__":
    main()
