"""What a column holds. It is numbers or dates only if every cell can be read as one, and in only one way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from footwork.core.text import shorten
from footwork.toolbox.sql.samples import MOST_CHOICES, as_comment
from footwork.toolbox.tables.cells import DATES, MISSING, NUMBERS, Notation, currency_of

_NOTATIONS = NUMBERS | DATES
_MOST_DECIMALS = 6
_SHAPE = str.maketrans("23456789", "11111111")
_EXAMINED = 500
"""Distinct cells of a text column, from which to tell whether it was meant to hold numbers or dates."""


@dataclass(frozen=True)
class Column:
    name: str
    type: str = "TEXT"
    notation: Notation | None = None
    pattern: str = ""
    """What each cell matches in its plain form."""
    remark: str = ""
    doubt: str = ""
    values: tuple[str, ...] = ()
    """Of a text column, the first few hundred different ones."""

    @property
    def is_date(self) -> bool:
        return self.type in ("DATE", "TIMESTAMP")

    def plain(self, cell: str) -> str:
        return (self.notation(cell) or "") if self.notation else cell


class Survey:
    """Takes a column's cells, some at a time, and keeps only what is needed to judge it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._fitting = dict(_NOTATIONS)
        self._seen: dict[str, None] = {}
        self._odd = self._ambiguous = ""
        self._currencies: set[str] = set()
        self._whole, self._decimals = Counter[str](), Counter[str]()
        """The most digits before and after the mark, in each notation."""
        self._has_values = self._has_percent = self._has_time = False

    def add(self, cells: Iterable[str]) -> None:
        distinct = [cell for cell in dict.fromkeys(cells) if cell]
        self._seen.update(dict.fromkeys(distinct[: max(_EXAMINED - len(self._seen), 0)]))
        # Reading is slow, and numbers that differ only in their digits all read alike. Dates do not.
        shapes = set[str]()
        for cell in distinct if self._fitting else ():
            shape = cell.translate(_SHAPE)
            if shape not in shapes and cell.casefold() not in MISSING:
                self._read(cell)
                shapes.update([shape] if self._fitting.keys().isdisjoint(DATES) and "e" not in cell.lower() else [])

    @property
    def decimal_mark(self) -> str | None:
        """The notation of its numbers, if they allow only one."""
        return next(iter(self._fitting)) if len(self._fitting) == 1 and self._fitting.keys() <= NUMBERS.keys() else None

    def column(self, usual_mark: str | None) -> Column:
        """`usual_mark` settles a number such as 1,200."""
        if not (self._has_values and self._fitting):
            return self._as_text(self._misfit())
        if len(self._currencies) > 1:
            return self._as_text(f"it mixes {' and '.join(sorted(self._currencies))}")
        name = next(iter(self._fitting))
        if self._ambiguous and len(self._fitting) > 1:
            if name in DATES:
                return self._as_text(f"{self._ambiguous!r} may have the day or the month first")
            if not usual_mark:
                return self._as_text(f"the mark in {self._ambiguous!r} may set off decimals or thousands")
            name = usual_mark
        notation = self._fitting[name]
        samples = [plain for cell in list(self._seen)[:3] if (plain := notation(cell))]
        if name in DATES:
            pattern = r"\d{4}-\d\d-\d\d" + r"( \d\d:\d\d:\d\d)?" * self._has_time
            return Column(
                self.name, "TIMESTAMP" if self._has_time else "DATE", notation, pattern, as_comment(samples[:1])
            )
        remark = (
            "/* 0.15 stands for 15% */" if self._has_percent else "".join(f"/* in {one} */" for one in self._currencies)
        )
        kind, pattern = _number_form(self._whole[name], self._decimals[name])
        return Column(self.name, kind, notation, pattern, remark)

    def _read(self, cell: str) -> None:
        readings = {name: plain for name, notation in self._fitting.items() if (plain := notation(cell))}
        if len(readings) < len(self._fitting):
            self._fitting = {name: self._fitting[name] for name in readings}
            self._odd = cell
        self._has_values = True
        if len(set(readings.values())) > 1:
            self._ambiguous = self._ambiguous or cell
        for name, plain in readings.items():
            whole, _, decimals = plain.partition(".")
            self._whole[name] = max(self._whole[name], len(whole))
            self._decimals[name] = max(self._decimals[name], len(decimals))
            self._has_time |= " " in plain
        if readings and cell not in readings.values():
            self._currencies.update(filter(None, [currency_of(cell)]))
            self._has_percent |= cell.endswith(("%", "％"))

    def _misfit(self) -> str:
        """Why it is text, if much of it is numbers or dates. Codes such as 007 are text as a matter of course."""
        filled = [cell for cell in self._seen if cell.casefold() not in MISSING]
        for word, notations in (("number", NUMBERS), ("date", DATES)):
            fitting = sum(any(notation(cell) for notation in notations.values()) for cell in filled)
            if filled and fitting * 3 >= len(filled) and not self._odd.lstrip("+").isdigit():
                return f"{shorten(self._odd, 24)!r} is not a {word} like the others"
        return ""

    def _as_text(self, cause: str) -> Column:
        remark = as_comment(list(self._seen)[: MOST_CHOICES + 1]) or "/* empty */"
        doubt = cause and f"{self.name} is text, because {cause}."
        return Column(self.name, remark=remark, doubt=doubt, values=tuple(self._seen))


def _number_form(whole: int, decimals: int) -> tuple[str, str]:
    """The type and the pattern. Decimals add up exactly, so they are used wherever they have room."""
    if decimals > _MOST_DECIMALS or whole + decimals > 16:
        return "DOUBLE", r"-?(0|[1-9]\d*)(\.\d+)?"
    pattern = rf"-?(0|[1-9]\d{{0,{15 - decimals}}})"
    return (f"DECIMAL(18,{decimals})", rf"{pattern}(\.\d{{1,{decimals}}})?") if decimals else ("BIGINT", pattern)


def judged(surveys: Sequence[Survey], separator: str) -> list[Column]:
    """Where a column leaves the decimal mark open, the others tell, or else a separator that is not a semicolon."""
    marks = {survey.decimal_mark for survey in surveys} - {None}
    usual = None if len(marks) > 1 else marks.pop() if marks else None if separator == ";" else "point"
    return [survey.column(usual) for survey in surveys]
