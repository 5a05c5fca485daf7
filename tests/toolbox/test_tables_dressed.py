"""A generated table, dressed as people dress theirs, gives its own rows back or a note that names the cause."""

import csv
import datetime
import random
from decimal import Decimal
from pathlib import Path

import pytest
import xlsxwriter

from footwork.toolbox import tables_tool

NAMES = ["Oslo", "北京", "St. John's", 'The "Owl", Ltd', "Total Care", "two\nlines", "Dim Sum"]
CODES = ["{:03}", "10.20.{0}.1{0:02}", "2.4.{}", "A-{}", "+8613800138{:03}", "1234567890123{:05}", "3.{}"]
DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y", "%Y年%m月%d日", "%y/%m/%d"]
AMOUNTS = [
    lambda amount: f"{amount:.2f}",
    lambda amount: f"{amount.normalize():f}",
    lambda amount: f"¥{amount:,.2f}",
    lambda amount: f"{amount:,.2f} €".translate(str.maketrans(",.", ".,")),
    lambda amount: f"({-amount:,.2f})" if amount < 0 else f"{amount:,.2f}",
    lambda amount: f"{amount / 10000:f}万",
    lambda amount: f"{amount:,.2f}".replace(",", "\xa0"),
]
HEADER = ["name", "code", "day", "units", "amount"]


def generated(draw):
    code = draw.choice(CODES)
    return [
        [
            draw.choice(NAMES),
            code.format(number + 1),
            datetime.date(2026, draw.randint(1, 12), draw.randint(1, 28)),
            draw.randint(1, 40),
            Decimal(draw.randint(-50_000, 900_000)) / 100,
        ]
        for number in range(draw.choice([3, 6, 20, 700]))
    ]


def with_totals(draw, rows):
    def total(label, some):
        return [label, "", "", sum(row[3] for row in some), sum(row[4] for row in some)]

    dressed, size = [], draw.choice([len(rows), len(rows), 3])
    subtotal = draw.choice(["Subtotal", "小计", "", "Branch total"])
    for start in range(0, len(rows), size):
        dressed += rows[start : start + size]
        dressed += [total(subtotal, rows[start : start + size])] if size < len(rows) else []
        dressed += draw.choice([[], [], [[]]])
    label = draw.choice([None, "Total", "合计", "", "All"])
    dressed += [] if label is None else [total(label, rows)]
    title = draw.choice([[], [["Sales 2026"]], [["Sales"], ["Exported", "2026-05-01"], []]])
    return [*title, HEADER, *dressed, *draw.choice([[], [[], ["Source: the ledger"]]])]


def save_csv(draw, rows):
    day, amount, pad = draw.choice(DAYS), draw.choice(AMOUNTS), draw.choice(["", "", " ", "\xa0"])

    def typed(cell):
        text = cell.strftime(day) if isinstance(cell, datetime.date) else cell
        return f"{amount(cell) if isinstance(cell, Decimal) else text}{pad}"

    encoding = draw.choice(["utf-8", "utf-8-sig", "utf-16"])
    with Path("t.csv").open("w", encoding=encoding, newline="") as file:
        style = {"delimiter": draw.choice(",;\t|"), "quoting": draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])}
        csv.writer(file, lineterminator=draw.choice(["\n", "\r\n"]), **style).writerows(map(typed, row) for row in rows)


def save_xlsx(draw, rows):
    with xlsxwriter.Workbook("t.xlsx", {"default_date_format": "d/m/yy", "strings_to_formulas": False}) as book:
        sheet, top, left = book.add_worksheet(), draw.choice([0, 2]), draw.choice([0, 1])
        money = book.add_format({"num_format": draw.choice(["General", "#,##0.00", '"$"#,##0.00;("$"#,##0.00)'])})
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                sheet.write(top + number, left + at, cell, money if isinstance(cell, Decimal) else None)
        if draw.random() < 0.3:
            hidden = book.add_worksheet()
            hidden.write_row(0, 0, HEADER)
            hidden.write_row(1, 0, ["Old", "1", "2020-01-01", 1, 1])
            hidden.hide()


@pytest.mark.parametrize("seed", range(30))
def test_a_dressed_table_gives_its_rows_back(seed):
    draw = random.Random(seed)
    rows = generated(draw)
    draw.choice([save_csv, save_csv, save_xlsx])(draw, with_totals(draw, rows))
    result = tables_tool(max_rows=1000)("select name, code, least(day), units, least(amount) from t")
    found = [line.split(" | ") for line in result.split("\n")[1 : -len(result.notes) or None]]
    assert [(name, code, int(units), Decimal(amount)) for name, code, _, units, amount in found] == [
        (name.replace("\n", "\\n"), code, units, amount) for name, code, _, units, amount in rows
    ]
    has_doubt = any(note.code == "unclear_order" for note in result.notes)
    assert has_doubt or [row[2] for row in found] == [str(row[2]) for row in rows]
