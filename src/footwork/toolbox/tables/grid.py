"""A sheet's rows below its header, as text in DuckDB, which does all the work that grows with the file."""

import os
import tempfile
import weakref
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import filterfalse, islice
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from footwork._support.sheets import Sheet
from footwork._support.sheets.workbooks import MOST_CELLS
from footwork.core.errors import Unreadable
from footwork.core.text import shorten
from footwork.toolbox.sql.samples import literal
from footwork.toolbox.tables import cells
from footwork.toolbox.tables.header import Header

SAMPLED_ROWS, SAMPLED_CELLS = 500, 20_000


class Grid:
    """A temporary copy in UTF-8, which is all that a query can reach. Its columns are c0, c1 and so on.

    Its rows count from 0, so a row's number in the file is `first_row` more.
    """

    def __init__(self, header: Header) -> None:
        self.first_row, self.width = header.first_row, len(header.names)
        descriptor, self.path = tempfile.mkstemp(".csv", "footwork-")
        os.close(descriptor)
        weakref.finalize(self, os.remove, self.path)
        self.height, self._separator, self._has_plain_lines = 0, ",", False
        self._untidy, self._rare = list[int](), set[str]()

    def rows(self, without: Collection[int]) -> str:
        """The SQL of its tidied rows, each with its number as `row`."""
        rows = f"(select *, row_number() over () - 1 as row from ({self._select()}))"
        return f"(from {rows} where not {among('row', without)})" if without else rows

    def _select(self) -> str:
        types = ", ".join(f"c{at}: 'VARCHAR'" for at in range(self.width))
        options = f"""delim = {literal(self._separator)}, quote = '"', escape = '"', new_line = '\\n', header = false"""
        options += f", auto_detect = false, null_padding = true, parallel = {self._has_plain_lines}"
        tidied = ", ".join(f"{cells.tidy_sql(f'c{at}')} as c{at}" for at in self._untidy)
        star = f"* replace ({tidied})" if tidied else "*"
        return f"select {star} from read_csv({literal(self.path)}, columns = {{{types}}}, {options})"

    @contextmanager
    def loaded(self, sheet: Sheet) -> Iterator["Cells"]:
        with (
            tempfile.TemporaryDirectory(prefix="footwork-") as spill,
            duckdb.connect(config={"memory_limit": "320MB", "temp_directory": spill, "threads": 2}) as db,
        ):
            try:
                self._load(db, sheet)
                yield Cells(db, self)
            except duckdb.Error as error:
                raise Unreadable(f"cannot be read ({shorten(str(error), 120)}). Split it.") from error

    def _load(self, db: duckdb.DuckDBPyConnection, sheet: Sheet) -> None:
        """DuckDB reads a file with a row on each line as it is. Any other goes through `Sheet.rows` first."""
        loaded = None
        if sheet.text_from:
            self._separator, self._has_plain_lines = sheet.separator, True
            self._copy(self._without_empty_lines(sheet.text_from(self.first_row)))
            with suppress(duckdb.Error):
                loaded = self._create(db)
        if loaded != self.height:
            self._separator, self._has_plain_lines = ",", False
            self._copy(self._lines(sheet))
            self.height = self._create(db)
        # Each check takes time, so it is made only if the file has its character. Joined by OR, they plan slowly.
        checks = [cells.UNTIDY[one].format("columns(*)") for one in {"", " "} | self._rare]
        found = [db.execute(f"select bool_or({check}) from cells").fetchall()[0] for check in checks]
        self._untidy = [at for at, flags in enumerate(zip(*found, strict=True)) if any(flags)]
        if self._untidy:
            self._create(db)

    def _create(self, db: duckdb.DuckDBPyConnection) -> int:
        """Returns the count of rows."""
        return int(db.execute(f"drop table if exists cells; create table cells as {self._select()}").fetchall()[0][0])

    def _copy(self, blocks: Iterable[str]) -> None:
        self.height = 0
        with open(self.path, "w", encoding="utf-8", errors="replace", newline="") as copy:  # noqa: PTH123
            for block in blocks:
                self.height += block.count("\n") if self._has_plain_lines else 1
                if self.height * self.width > MOST_CELLS:
                    raise Unreadable(f"has over {MOST_CELLS:,} cells. Split it, or load it into a database.")
                self._rare.update(one for one in "\t=" + "\n" * (not self._has_plain_lines) if one in block)
                copy.write(cells.as_seen(block))

    def _without_empty_lines(self, blocks: Iterable[str]) -> Iterator[str]:
        """DuckDB would pass over them, and the rows would lose their numbers."""
        for block in blocks:
            lines = "\n" + block.removesuffix("\n").removesuffix("\n```") + "\n"
            while "\n\n" in lines:
                lines = lines.replace("\n\n", '\n""\n')
            yield lines[1:]

    def _lines(self, sheet: Sheet) -> Iterator[str]:
        following = self.first_row
        for number, row in sheet.rows():
            if number < self.first_row:
                continue
            if any(map(str.strip, row[self.width :])):
                raise Unreadable(
                    f"at line {number} has more cells than its header. Put quotes around a cell that holds "
                    f"{sheet.separator!r}, or give the extra column a name."
                )
            yield from ['""\n'] * (number - following)
            kept = [] if row == ["```"] else row[: self.width]
            yield '"' + "\0".join(kept).replace('"', '""').replace("\0", '","') + '"\n'
            following = number + 1


class Cells:
    """The tidied grid, in the table `cells`, while it is being examined."""

    def __init__(self, db: duckdb.DuckDBPyConnection, grid: Grid) -> None:
        self._db, self.height, self.width = db, grid.height, grid.width
        self._left_out = set[int]()

    def fetch(self, query: str) -> list[Any]:
        return self._db.execute(query).fetchall()

    def blank_rows(self) -> set[int]:
        first_cell = f"coalesce({', '.join(f'c{at}' for at in range(self.width))})"
        return {row for (row,) in self.fetch(f"select rowid from cells where {first_cell} is null")}

    def first_and_last(self, count: int) -> list[int]:
        """The first row that is not left out, and the last `count`."""
        rows = range(self.height)
        is_out = self._left_out.__contains__
        return [*islice(filterfalse(is_out, rows), 1), *islice(filterfalse(is_out, reversed(rows)), count)]

    def leave_out(self, rows: Collection[int]) -> None:
        self._left_out.update(rows)
        self._db.execute(f"delete from cells where {among('rowid', rows)}")

    def sample(self) -> list[Sequence[str | None]]:
        """Each column's cells in rows from all over the sheet. The step is odd, as rows often alternate."""
        count = max(min(SAMPLED_ROWS, SAMPLED_CELLS // self.width), 1)
        step = self.height // count | 1 if self.height > count else 1
        rows = self.fetch(f"from cells where rowid < {count // 5} or rowid % {step} = 0 order by rowid")
        return list(zip(*rows, strict=True)) or [()] * self.width

    def figures(self, values: Sequence[str]) -> NDArray[np.float64]:
        """A column for each expression, with 0 for a row that is left out or has no number."""
        figures = np.zeros((self.height, len(values)))
        for at, value in enumerate(values):
            found = self._db.execute(f"select rowid, coalesce({value}, 0) as value from cells").fetchnumpy()
            figures[found["rowid"], at] = found["value"]
        return np.nan_to_num(figures, copy=False, posinf=0, neginf=0)

    def first(self, expressions: str, condition: str) -> list[str]:
        return [
            str(one) for row in self.fetch(f"select {expressions} from cells where {condition} limit 1") for one in row
        ]

    def other_forms(self, known: dict[int, list[str]]) -> list[tuple[int, str]]:
        """A cell of each further form in these columns, where `known` has the cells that were seen."""
        found = []
        columns = list(known)
        for start in range(0, len(columns), 50):
            some = columns[start : start + 50]
            forms = {at: literal("|".join(map(cells.form_of, known[at]))) for at in some}
            unseen = (f"case when not regexp_full_match(c{at}, {forms[at]}) then c{at} end as u{at}" for at in some)
            rows = f"select {', '.join(unseen)} from cells"
            found += self.fetch(
                f"select name[2:]::int, min(cell) from (unpivot ({rows}) on columns(*) into name name value cell) "
                "group by name, translate(cell, '23456789', '11111111') order by all"
            )
        return found


def among(column: str, rows: Iterable[int]) -> str:
    """The SQL condition. A long list is far quicker to parse as one text."""
    listed = ",".join(map(str, rows))
    return f"{column} in (select unnest(string_split('{listed}', ','))::bigint)" if listed else "false"
