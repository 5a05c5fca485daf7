"""A sheet as a table: which of its rows count, what its columns hold, and what the user should know of both."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from footwork._support.sheets import Sheet
from footwork.core.findings import Finding
from footwork.core.text import shorten
from footwork.core.wording import Language, say
from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.samples import literal
from footwork.toolbox.tables import cells
from footwork.toolbox.tables.columns import Column, marks_of, typed, usual_mark
from footwork.toolbox.tables.grid import Cells, Grid, among
from footwork.toolbox.tables.header import Header, header_of
from footwork.toolbox.tables.totals import MENTIONS_TOTAL, matched_digits, totals_of

SHEET = "sheet"


class Table:
    def __init__(self, sheet: Sheet) -> None:
        header = header_of(sheet)
        self.name, self._grid = sheet.name, Grid(header)
        self.paths = [self._grid.path]
        self._copies = {f"c{at}": self._in_grid(rows) for at, rows in sheet.merged_copies.items()}
        with self._grid.loaded(sheet) as grid:
            blank = grid.blank_rows()
            hidden, folded = self._in_grid(sheet.hidden_rows) - blank, self._in_grid(sheet.folded_rows) - blank
            grid.leave_out(blank | hidden)
            summing = self._in_grid(sheet.summing_rows)
            totals = totals_of(grid, header.cells, summing, blank, header.first_row)
            grid.leave_out([*totals.headers, *totals.left_out])
            self.columns = _columns(grid, header, sheet)
        self.sums, self._unseen = totals.sums, blank | hidden
        self._left_out = self._unseen | {*totals.headers, *totals.left_out}
        rows = {
            "left_out_totals": totals.left_out,
            "total_differs": totals.differing,
            "maybe_total": totals.doubtful,
            "hidden_rows": dict.fromkeys(hidden, ""),
            "folded_rows": dict.fromkeys(folded, ""),
        }
        self.notes = [Finding(code, {"rows": self._named(some)}) for code, some in rows.items() if some]
        self.notes += _notes_on_layout(header, sheet)

    def select(self, query: Query, as_text: Iterable[str] = ()) -> str:
        """The SQL of its rows for this query. The columns `as_text` are not converted."""
        computed, summed, values = query.taken_for_values(), query.summed(), []
        for column in self.columns:
            name = column.name.casefold()
            is_converted = column.value and name not in as_text and (name in computed or not column.may_be_label)
            value = column.value if is_converted else column.text if column.values else "null"
            if name in summed and (copies := self._copies.get(column.text)):
                value = f"case when not {among('row', copies)} then {value} end"
            values.append(f"{value} as {quoted(column.name)}")
        return f"select {', '.join(values)} from {self._grid.rows(self._left_out)}"

    def select_as_written(self) -> str:
        values = ", ".join(f"{one.text} as {quoted(one.name)}" for one in self.columns)
        return f"select {values}, row + {self._grid.first_row} as row_number from {self._grid.rows(self._unseen)}"

    def _in_grid(self, numbers: Iterable[int]) -> set[int]:
        return {number - self._grid.first_row for number in numbers if number >= self._grid.first_row}

    def _named(self, rows: Mapping[int, str]) -> dict[str, str]:
        """The first few, in each language."""
        labels = {row + self._grid.first_row: shorten(rows[row], 24) for row in sorted(rows)[:3]}

        def named(language: Language) -> str:
            some = [say("row", language, number=row) + (label and f" ({label})") for row, label in labels.items()]
            return ", ".join(some + [say("more_calls", language, count=len(rows) - 3)] * (len(rows) > 3))

        return {"en": named("en"), "zh": named("zh")}


class Stack:
    """A workbook's sheets one under the other, where all have the same columns, as with a sheet for each month."""

    def __init__(self, sheets: Sequence[Table]) -> None:
        digits = {one: _digits_of_sum(one, sheets) for one in sheets}
        totals = [one for one in sheets if digits[one] > 2 or re.search(MENTIONS_TOTAL, one.name)]
        totals = totals if len(totals) < len(sheets) else []
        self.parts = [one for one in sheets if one not in totals]
        self.paths = [path for one in self.parts for path in one.paths]
        names = tuple(one.name for one in self.parts)
        self.columns = [*map(_joined, zip(*(one.columns for one in self.parts), strict=True)), Column(SHEET, "", names)]
        self.notes = [Finding("stacked", {"names": shorten(", ".join(names), 200)})]
        self.notes += [Finding("total_sheet", {"name": one.name}) for one in totals]
        self.notes += [Finding("maybe_total_sheet", {"name": one.name}) for one in self.parts if digits[one]]
        self.notes += [_on_sheet(note, one.name) for one in self.parts for note in one.notes]

    def select(self, query: Query) -> str:
        as_text = {one.name.casefold() for one in self.columns if not one.value or one.may_be_label}
        as_text -= {one.name.casefold() for one in self.columns if one.value} & query.taken_for_values()
        return self._union([one.select(query, as_text) for one in self.parts])

    def select_as_written(self) -> str:
        return self._union([one.select_as_written() for one in self.parts])

    def _union(self, selects: list[str]) -> str:
        pairs = zip(self.parts, selects, strict=True)
        return " union all ".join(f"select *, {literal(one.name)} as {SHEET} from ({select})" for one, select in pairs)

    @staticmethod
    def suits(sheets: Sequence[Table]) -> bool:
        layouts = {tuple(one.name.casefold() for one in sheet.columns) for sheet in sheets}
        return len(layouts) == 1 and SHEET not in layouts.pop()


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _columns(grid: Cells, header: Header, sheet: Sheet) -> list[Column]:
    """The sample shows which columns are text. In the others, DuckDB finds a cell of every form that it lacks."""
    sample = {at: list(dict.fromkeys(filter(None, some))) for at, some in enumerate(grid.sample())}
    examples = {at: cells.one_of_each_form(some) for at, some in sample.items()}
    for at, cell in grid.other_forms({at: some for at, some in examples.items() if all(map(_may_convert, some))}):
        examples[at].append(cell)
    usual = usual_mark(examples.values(), sheet.separator)
    columns = []
    for at, name in enumerate(header.names):
        if at in sheet.hidden_columns or not (examples[at] or header.cells[at]):
            continue
        is_stored = at in sheet.decimal_columns
        column = Column(name, f"c{at}", tuple(dict.fromkeys([*sample[at], *examples[at][:50]])))
        column = typed(column, examples[at], "." if is_stored else usual, grid.first)
        if is_stored and marks_of(examples[at]) == [","]:
            column = column.doubted("unclear_mark", examples[at][0])
        if column.is_number and max(sheet.merged_copies.get(at, [0])) >= header.first_row:
            column = replace(column, notes=(*column.notes, column.finding("merged")))
        columns.append(column)
    return columns


def _may_convert(cell: str) -> bool:
    is_number = cells.number(cell, ".") or cells.number(cell, ",")
    return bool(is_number or cell.casefold() in cells.MISSING or cells.date_formats(cell) or cells.DURATION.match(cell))


def _notes_on_layout(header: Header, sheet: Sheet) -> list[Finding]:
    hidden = [name for at, name in enumerate(header.names) if at in sheet.hidden_columns and header.cells[at]]
    notes = [Finding("above_header", {"text": line}) for line in header.above[:3] + header.above[3:][-3:]]
    notes += [Finding("hidden_columns", {"names": shorten(", ".join(hidden), 120)})] if hidden else []
    notes += [] if any(header.cells) else [Finding("no_header")]
    return notes + ([Finding("no_formats")] if sheet.lacks_formats else [])


def _digits_of_sum(sheet: Table, sheets: Sequence[Table]) -> int:
    """How many digits of its sums equal those of all the other sheets together."""
    parts = {at: [one.sums[at] for one in sheets if one is not sheet and one.sums.get(at)] for at in sheet.sums}
    columns = [at for at, some in parts.items() if len(some) > 1]
    return matched_digits(np.array([sheet.sums[at] for at in columns]), np.array([sum(parts[at]) for at in columns]))


def _joined(parts: Sequence[Column]) -> Column:
    """One column from that of each sheet. It is text unless they all agree."""
    filled = [one for one in parts if one.values] or [parts[0]]
    values = tuple(dict.fromkeys(value for one in parts for value in one.values))
    column = replace(filled[0], values=values, notes=tuple(note for one in parts for note in one.notes))
    if doubtful := [one for one in filled if one.doubt]:
        return replace(doubtful[0], values=values)
    if len(units := {one.unit: one.values[0] for one in filled if one.values}) > 1:
        return column.mixing(units.values())
    if len({"number" if one.is_number else one.type.replace("TIMESTAMP", "DATE") for one in filled}) > 1:
        return column.doubted("mixed_sheets")
    return replace(column, may_be_label=any(one.may_be_label for one in filled))


def _on_sheet(note: Finding, sheet: str) -> Finding:
    if rows := note.values.get("rows"):
        return Finding(note.code, {"rows": {language: f"{sheet}: {text}" for language, text in rows.items()}})
    return Finding(note.code, {"text": f"{note.values['text']} ({sheet})"}) if "text" in note.values else note
