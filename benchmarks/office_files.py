"""Write the workbooks, documents and databases of the folders that `benchmarks.questions` asks about."""

import csv
import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import xlsxwriter
from docx import Document
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate


def days(rng: random.Random, first: date, span: int, count: int) -> list[date]:
    return sorted(first + timedelta(rng.randrange(span)) for _ in range(count))


def sheet(book: xlsxwriter.Workbook, name: str, above: list[str], header: str, rows: list, total: str = "", sums=()):
    """Add a sheet: title lines, a header split on "|", the rows, and a row that sums the columns in `sums`."""
    page, bold = book.add_worksheet(name), book.add_format({"bold": True})
    page.set_column(0, 12, 18)
    page.write_column(0, 0, above, bold)
    page.write_row(len(above), 0, header.split("|"), bold)
    first, end = len(above) + 1, len(above) + 1 + len(rows)
    for number, row in enumerate(rows, first):
        page.write_row(number, 0, row)
    page.write(end, 0, total, bold)
    for column in sums:
        letter, value = chr(ord("A") + column), round(sum(row[column] for row in rows), 2)
        page.write_formula(end, column, f"=SUM({letter}{first + 1}:{letter}{end})", bold, value)
    return page


def document(path: Path, text: str) -> None:
    """Write a title and one paragraph a line, in the format that the suffix names."""
    title, *lines = (line.strip() for line in text.strip().splitlines())
    if path.suffix == ".docx":
        file = Document()
        file.add_heading(title, 1)
        for line in lines:
            file.add_paragraph(line)
        file.save(str(path))
    elif path.suffix == ".pdf":
        styles = getSampleStyleSheet()
        story = [Paragraph(title, styles["Title"]), *(Paragraph(line, styles["BodyText"]) for line in lines)]
        SimpleDocTemplate(str(path), invariant=True).build(story)
    else:
        heading = f"# {title}" if path.suffix == ".md" else title
        path.write_text("\n\n".join([heading, *lines]) + "\n", encoding="utf-8")


def table(folder: Path, name: str, columns: str, rows: list) -> None:
    """Add a table to records.db, with an `id` column that numbers the rows from 1."""
    with closing(sqlite3.connect(folder / "records.db")) as db, db:
        db.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns})")
        db.executemany(f"INSERT INTO {name} VALUES (NULL{', ?' * len(rows[0])})", rows)


def export(path: Path, header: str, rows: list) -> None:
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows([header.split("|"), *rows])
