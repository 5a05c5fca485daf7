"""What a column holds. It is converted only if every cell has one reading and nothing is lost, and else stays text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from footwork.core.findings import Finding
from footwork.core.text import shorten
from footwork.toolbox.sql.samples import literal
from footwork.toolbox.tables import cells
from footwork.toolbox.tables.cells import Number

MOST_DECIMALS = 9
"""With more it is DOUBLE, as a product of a few such columns would overflow DECIMAL."""


@dataclass(frozen=True)
class Column:
    name: str
    text: str
    """The SQL of its cell as written."""
    values: tuple[str, ...] = ()
    """A few hundred different cells."""
    type: str = "TEXT"
    value: str = ""
    """The SQL of its cell as a `type`, unless that is text."""
    unit: str = ""
    may_be_label: bool = False
    """Its cells, such as 3.10 or 9 kg, are converted only for a query that computes with them or sorts by them."""
    notes: tuple[Finding, ...] = ()
    """On the conversion."""
    doubt: Finding | None = None
    """Why it stays text, if it has digits."""

    @property
    def is_number(self) -> bool:
        return self.type in ("BIGINT", "DECIMAL", "DOUBLE")

    def finding(self, code: str, cell: str = "", **values: object) -> Finding:
        return Finding(code, {"column": self.name, "cell": literal(shorten(cell, 30)), **values})

    def doubted(self, code: str, cell: str = "", **values: object) -> "Column":
        return Column(self.name, self.text, self.values, doubt=self.finding(code, cell, **values))

    def mixing(self, cells: Iterable[str]) -> "Column":
        return self.doubted("mixed_units", cells=", ".join(literal(shorten(cell, 30)) for cell in [*cells][:4]))


def marks_of(examples: Sequence[str]) -> list[str]:
    """The decimal marks with which all of them are numbers."""
    filled = [cell for cell in examples if cell.casefold() not in cells.MISSING]
    return [mark for mark in ".," if filled and all(cells.number(cell, mark) for cell in filled)]


def usual_mark(columns: Iterable[Sequence[str]], separator: str) -> str | None:
    """The file's decimal mark, if its separator and the columns that surely have decimals agree on one."""
    shown = {"."} if separator == "," else set()
    for examples in columns:
        marks = marks_of(examples)
        numbers = (cells.number(cell, marks[0]) for cell in examples if len(marks) == 1)
        shown.update(marks if any(one and one.decimals for one in numbers) else ())
    if len(shown) > 1 or (not shown and separator == ";"):
        return None
    return shown.pop() if shown else "."


def typed(column: Column, examples: Sequence[str], mark: str | None, first: Callable[[str, str], list[str]]) -> Column:
    """`examples` has a cell of every form in the column, and `mark` settles a number such as 1,200.

    `first` gives some expressions, as text, for the first row that meets a condition.
    """
    filled = [cell for cell in examples if cell.casefold() not in cells.MISSING]
    if not filled:
        return column
    if marks := marks_of(filled):
        column = _as_numbers(column, filled, marks, mark)
    elif all(map(cells.date_formats, filled)):
        column = _as_dates(column, filled, first)
    elif all(map(cells.DURATION.fullmatch, filled)):
        is_short = all(cell.count(":") == 1 for cell in filled)  # 3:16 may be anything.
        value = f"try_cast({column.text} as interval)"
        note = column.finding("read_as", filled[0], value=f"{filled[0]}:00 (h:mm:ss)")
        column = replace(column, type="INTERVAL", value=value, may_be_label=is_short, notes=(note,) * is_short)
        if not is_short and (odd := next((cell for cell in filled if cell.count(":") == 1), None)):
            column = column.doubted("not_a_number", odd)
    else:
        return _as_text(column, filled)
    missing = [column.finding("counts_as_empty", cell) for cell in examples if cell.casefold() in cells.MISSING]
    if not (column.value and missing):
        return column
    value = f"case when regexp_matches({column.text}, '[0-9０-９]') then {column.value} end"
    return replace(column, value=value, notes=(*column.notes, missing[0]))


def number_sql(text: str, examples: Sequence[str], mark: str, kind: str) -> str:
    """Reads cells like `examples`. It only takes out characters, which is far quicker than a regular expression."""
    numbers = [found for cell in examples if (found := cells.number(cell, mark))]
    text = digits = _narrowed(text, examples)
    has_odd_sign = any(re.search(r"[(−]|-$", cells.narrow(cell)) for cell in examples)
    kept = f"0123456789{mark}" + "-" * (not has_odd_sign) + "eE+-" * any(one.exponent for one in numbers)
    for other in sorted({*cells.narrow("".join(examples))} - {*kept}):
        digits = f"replace({digits}, {literal(other)}, '')"
    digits = f"replace({digits}, ',', '.')" if mark == "," else digits
    value = f"try_cast({digits} as {kind})"
    if has_odd_sign:
        value = f"case when regexp_matches({text}, '(^|[^eE])[-−(]') then -abs({value}) else {value} end"
    if scales := sorted({one.scale for one in numbers if one.scale}):
        factors = " ".join(f"when contains({text}, '{scale}') then {cells.SCALES[scale]}" for scale in scales)
        value = f"({value}) * case {factors} else 1 end"
    return value


def _as_numbers(column: Column, filled: list[str], marks: list[str], usual: str | None) -> Column:
    unclear = [cell for cell in filled if len(marks) > 1 and re.search("[.,]", cells.narrow(cell))]
    if unclear and not usual:
        return column.doubted("unclear_mark", unclear[0])
    mark = usual if unclear and usual else marks[0]
    numbers = {cell: found for cell in filled if (found := cells.number(cell, mark))}
    units = {_unit(one): cell for cell, one in numbers.items() if cell != "0"}
    if has_currency := any(map(cells.CURRENCY.fullmatch, units)):
        units.pop("", None)  # People often put the currency in only some cells.
    if len(units) > 1:
        return column.mixing(units.values())
    unit = max(units, default="")
    decimals = max(len(one.decimals) for one in numbers.values())
    kind = f"DECIMAL(38,{decimals})" if decimals or any(one.scale for one in numbers.values()) else "BIGINT"
    if decimals > MOST_DECIMALS or any(one.exponent for one in numbers.values()):
        kind = "DOUBLE"
    may_be_label = not has_currency and unit not in cells.SCALES and _may_be_labels(list(numbers.values()))
    notes = [column.finding("unit", unit=unit)] if unit and unit not in cells.SCALES else []
    rescaled = [cell for cell, one in numbers.items() if one.scale or (may_be_label and one.decimals.endswith("0"))]
    for cell in [*rescaled, *(cell for cell in unclear if not numbers[cell].decimals)][:1]:
        notes.append(column.finding("read_as", cell, value=f"{numbers[cell].value:.15g}"))
    value = number_sql(column.text, filled, mark, kind)
    return replace(
        column, type=kind.partition("(")[0], value=value, unit=unit, may_be_label=may_be_label, notes=tuple(notes)
    )


def _unit(number: Number) -> str:
    return number.scale if number.scale in ("%", "‰") else number.unit


def _may_be_labels(numbers: list[Number]) -> bool:
    """Such as seat 12A, version 3.10 beside 3.9, +44, 192.168.100.101, or more digits than a DOUBLE has."""
    fractions = [one.decimals for one in numbers if one.decimals]
    is_uneven = len(set(map(len, fractions))) > 1 and any(one.endswith("0") for one in fractions)
    is_cut_up = not fractions and any(re.search("[. ]", one.whole) for one in numbers)
    is_dialled = not fractions and all(one.sign == "+" for one in numbers)
    return is_uneven or is_cut_up or is_dialled or any(one.unit or len(one.decimals) > 17 for one in numbers)


def _as_dates(column: Column, filled: list[str], first: Callable[[str, str], list[str]]) -> Column:
    """Each order of day, month and year is tried on every cell. Those that fit them all must agree."""
    formats = {cell: cells.date_formats(cell) for cell in filled}
    orders = [order for order in cells.ORDERS if all(order in some for some in formats.values())]
    readings = dict.fromkeys(
        _date_sql(column.text, {cell: formats[cell][order] for cell in filled}) for order in orders
    )
    has_digits = f"regexp_matches({column.text}, '[0-9０-９]')"
    misfits = {one: first(column.text, f"{one} is null and {has_digits}") for one in readings}
    if not (fitting := [one for one in readings if not misfits[one]]):
        return column.doubted("not_a_date", next(iter(misfits.values()), filled[-1:])[0])
    value = fitting[0]
    for other in fitting[1:]:
        if found := first(f"{column.text}, {value}::date, {other}::date", f"{value} != {other}"):
            return column.doubted("unclear_order", found[0], first=found[1], second=found[2])
    notes = []
    # A short year leaves the century open, and 2024.1.5 may be a version.
    for cell in [cell for cell in filled if re.search(r"%y|%Y\.", formats[cell][orders[0]])][:1]:
        [day] = first(f"{value}::date", f"{column.text} = {literal(cell)}")
        notes.append(column.finding("read_as", cell, value=day))
    kind = "TIMESTAMP" if any(":" in some[orders[0]] for some in formats.values()) else "DATE"
    return replace(column, type=kind, value=f"{value}::{kind}", notes=tuple(notes))


def _date_sql(text: str, formats: dict[str, str]) -> str:
    """`formats` are those of some cells. Two digits of a year are read as Excel reads them, as 1930 to 2029."""
    readings: dict[str, list[str]] = {}
    for cell, form in formats.items():
        value = f"try_strptime({_narrowed(text, [cell])}, {literal(form)})"
        value = f"({value} - to_years(100 * (year({value}) >= 2030)::int))" if "%y" in form else value
        readings.setdefault(value, []).append(cells.form_of(cell))
    cases = (
        f"when regexp_full_match({text}, {literal('|'.join(forms))}) then {one}" for one, forms in readings.items()
    )
    return f"(case {' '.join(cases)} end)" if len(readings) > 1 else next(iter(readings))


def _narrowed(text: str, examples: Sequence[str]) -> str:
    wide = "".join(sorted({one for cell in examples for one in cell if cells.narrow(one) != one}))
    return f"translate({text}, {literal(wide)}, {literal(cells.narrow(wide))})" if wide else text


def _as_text(column: Column, filled: list[str]) -> Column:
    """It names the first cell that is unlike the rest. A column of words needs no reason to be text."""
    if formula := next((cell for cell in filled if cell.startswith("=")), None):
        return column.doubted("unsaved_formula", formula)
    if not any(re.search(r"\d", cell) for cell in filled):
        return column
    if any(map(cells.date_formats, filled)):
        return column.doubted("not_a_date", next(cell for cell in filled if not cells.date_formats(cell)))
    misfits = ([cell for cell in filled if not cells.number(cell, mark)] for mark in ".,")
    return column.doubted("not_a_number", min(misfits, key=len)[0])
