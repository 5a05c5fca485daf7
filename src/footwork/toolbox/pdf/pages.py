"""Cut a column of lines into pages and draw them. Text goes straight to the canvas, past ReportLab's markup."""

import io
import threading
from collections.abc import Iterator
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from footwork.toolbox.pdf.fonts import Fonts, is_thin
from footwork.toolbox.pdf.layout import Layout, Line
from footwork.toolbox.pdf.text import Run

_MARGIN = 56
_WIDTH, _HEIGHT = A4[0] - 2 * _MARGIN, A4[1] - 2 * _MARGIN
_MOST_KEPT_TOGETHER = _HEIGHT / 3
_SLANT = 0.2
# ReportLab keeps fonts in globals, and a font serves one document at a time.
_REPORTLAB = threading.Lock()


def render(text: str, title: str, font: Path | None) -> tuple[bytes, list[str]]:
    """Markdown as a PDF, with notes on anything that could not be shown as it should be."""
    with _REPORTLAB:
        fonts = Fonts(font)
        pages = list(_paginate(Layout(text, fonts, _WIDTH).lines()))
        content = io.BytesIO()
        canvas = Canvas(content, pagesize=A4, pageCompression=True)
        canvas.setTitle(title)
        canvas.setAuthor("")
        canvas.setSubject("")
        canvas.setCreator("Footwork")
        for page in pages:
            _draw_page(canvas, page)
        canvas.save()
        return content.getvalue(), fonts.notes()


def _paginate(lines: list[Line]) -> Iterator[list[Line]]:
    page: list[Line] = []
    used = 0.0
    for group in _groups(lines):
        if used + _height(group) > _HEIGHT and any(line.texts or line.boxes for line in group):
            yield page
            header = group[0].header
            page = list(header) if _height(header) <= _MOST_KEPT_TOGETHER else []
            used = _height(page)
        page += group
        used += _height(group)
    yield page


def _groups(lines: list[Line]) -> Iterator[list[Line]]:
    """Lines that belong on one page, such as a heading and what follows it. Too tall a group goes line by line."""
    group: list[Line] = []
    for line in lines:
        group.append(line)
        if not line.keep_with_next or line is lines[-1]:
            yield from [group] if _height(group) <= _MOST_KEPT_TOGETHER else ([one] for one in group)
            group = []


def _height(lines: list[Line]) -> float:
    return sum(line.height for line in lines)


def _draw_page(canvas: Canvas, lines: list[Line]) -> None:
    bottom = _MARGIN + _HEIGHT
    for line in lines:
        bottom -= line.height
        for box in line.boxes:
            canvas.setFillGray(box.grey)
            canvas.rect(_MARGIN + box.left, bottom, box.width, line.height, stroke=0, fill=1)
        canvas.setFillGray(0)
        for left, runs in line.texts:
            for run in runs:
                _draw_run(canvas, run, _MARGIN + left, bottom + 0.28 * line.height)
                left += run.width
    canvas.showPage()


def _draw_run(canvas: Canvas, run: Run, x: float, y: float) -> None:
    # Bold is an outline and italic a slant, so both work in any font: Chinese ones seldom have such faces.
    style = run.style
    canvas.saveState()
    outline = style.size / 28 * (style.bold + is_thin(run.font))
    canvas.setLineWidth(outline or style.size / 28)
    text = canvas.beginText()
    text.setTextTransform(1, 0, _SLANT if style.italic else 0, 1, x, y)
    text.setFont(run.font, style.size)
    text.setTextRenderMode(2 if outline else 0)
    text.textOut(run.text)
    canvas.drawText(text)
    if style.struck:
        canvas.line(x, y + 0.3 * style.size, x + run.width, y + 0.3 * style.size)
    canvas.restoreState()
