"""Tell the totals and the notes among a sheet's rows from its data."""

import re
from bisect import bisect
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footwork.core.errors import Unreadable
from footwork.toolbox.sql.samples import literal
from footwork.toolbox.tables import cells
from footwork.toolbox.tables.columns import number_sql
from footwork.toolbox.tables.grid import Cells, among

MENTIONS_TOTAL = r"(?i)total|^sum\b|^summe|^gesamt|^average|^mean\b|[合总總小共] *[计計]|汇总|总和|^平均"
NAMES_TOTAL = re.compile(
    r"(?i)((?P<sure>(grand|sub)[ -]?totals?|[合总小共總] *[计計]|汇总)|totals?|sum|summe|gesamt|总和"
    r"|(?P<average>average|mean|平均值?))[:：]?"
)
BEYOND_CHANCE = 5
"""So many digits of a row do not equal the sums of other rows by accident."""
_MOST_EXAMINED, _MOST_NOTES, _MOST_GROUPS, _MOST_TRIED = 8, 10, 20, 300
Figures = NDArray[np.float64]


@dataclass
class Totals:
    """Rows of the grid, each with its first cell."""

    left_out: dict[int, str] = field(default_factory=dict)
    differing: dict[int, str] = field(default_factory=dict)
    """Those left out that are not the sum of their parts."""
    doubtful: dict[int, str] = field(default_factory=dict)
    """They may be totals, and are counted."""
    headers: list[int] = field(default_factory=list)
    sums: dict[int, float] = field(default_factory=dict)
    """Of the rows that are counted, for the columns of numbers."""


class _Group(NamedTuple):
    """For each column, the sum of some rows, and how many of them have a figure there."""

    sums: Figures
    counts: Figures


class _Match(NamedTuple):
    """How far a row's figures are the sums of a group."""

    digits: int
    is_whole: bool
    """All of its figures are."""
    has_parts: bool
    """A sum has several parts. One figure may well equal another."""

    @property
    def is_sum(self) -> bool:
        return self.is_whole and self.has_parts

    @property
    def is_sure(self) -> bool:
        return self.digits >= BEYOND_CHANCE and self.has_parts


@dataclass
class _Candidate:
    """A row that is first or among the last, lacks a label, or has a word or a formula of a total."""

    row: int
    cells: list[str]
    gaps: int
    """How many of the labels that most rows have it lacks."""
    has_formula: bool

    def __post_init__(self) -> None:
        filled = [cell for cell in self.cells if cell.casefold() not in cells.MISSING]
        self.title = next(iter(filled), "")
        self.labels = [cell for cell in filled if not cells.is_figure(cell) and not cell.startswith("=")]
        self.has_figures = len(self.labels) < len(filled)
        self.name = next(filter(None, map(NAMES_TOTAL.fullmatch, self.labels)), None)
        self.is_marked = any(len(cell) < 45 and re.search(MENTIONS_TOTAL, cell) for cell in self.labels)


def totals_of(grid: Cells, header: Sequence[str], summing: Collection[int], blank: set[int], first_row: int) -> Totals:
    """`summing` are the rows that have a formula for it, and `blank` those that are empty or hidden."""
    sample = grid.sample()
    measures = _measures(sample)
    labels = [at for at in range(grid.width) if not at or at not in measures][:_MOST_EXAMINED]
    usual = [at for at in labels if sum(map(bool, sample[at])) * 2 >= len(sample[at]) > 0]
    examined = sorted({*labels, *measures})

    def judged(rows: Iterable[int]) -> Totals:
        shown = ", ".join(f"coalesce(c{at}, '')" for at in examined)
        totals, candidates = Totals(), list[_Candidate]()
        for row, *texts in grid.fetch(f"select rowid, {shown} from cells where {among('rowid', rows)} order by 1"):
            if texts != [header[at] for at in examined]:
                gaps = sum(not text for at, text in zip(examined, texts, strict=True) if at in usual)
                candidates.append(_Candidate(row, texts, gaps, row in summing))
            elif candidates and candidates[-1].row >= row - 2 and _is_heading(candidates[-1]):
                raise Unreadable(f"has a second table, from row {candidates[-1].row + first_row}. Give each a sheet.")
            else:
                totals.headers.append(row)
        _take_notes(candidates, blank, totals)
        figures = grid.figures(list(measures.values()))
        figures[[*totals.left_out, *totals.headers]] = 0
        _take_totals(candidates, figures, totals)
        totals.sums = dict(zip(measures, figures.sum(0).tolist(), strict=True))
        return totals

    # A total that has its word among ids or dates has a gap among the words, if there are any.
    worded = [at for at in labels if not all(cell[0].isdigit() for cell in sample[at] if cell)]
    likely, possible = _suspects(grid, labels, worded if set(worded) & set(usual) else labels, usual, header)
    likely += [*summing, *grid.first_and_last(_MOST_NOTES + 3)]
    # Many rows may lack a label, or have the word in a name. The first few hundred show whether any are totals.
    totals = judged([*likely, *possible[:_MOST_TRIED]])
    has_more = len(possible) > _MOST_TRIED and len(totals.left_out.keys() & possible[:_MOST_TRIED]) > 2
    return judged([*likely, *possible]) if has_more else totals


def _suspects(
    grid: Cells, labels: list[int], searched: list[int], usual: list[int], header: Sequence[str]
) -> tuple[list[int], list[int]]:
    """The rows that are likely to be totals, notes or a repeated header, and those that just may be."""

    def matches(columns: list[int], pattern: str) -> str:
        return " or ".join(f"regexp_matches(c{at}, {literal(pattern)})" for at in columns)

    has_gap = " or ".join([*(f"c{at} is null" for at in usual), "false"])
    is_header = next((f"c{at} = {literal(name)}" for at, name in enumerate(header) if name), "false")
    is_named = matches(labels, f"^(?:{NAMES_TOTAL.pattern})$")
    is_likely = f"{is_header} or {is_named} or (({has_gap}) and ({matches(labels, MENTIONS_TOTAL)}))"
    is_possible = f"{is_header} or {has_gap} or {matches(searched, MENTIONS_TOTAL)}"
    rows = grid.fetch(f"select rowid, {is_likely} from cells where {is_possible} order by 1")
    return [row for row, is_likely in rows if is_likely], [row for row, is_likely in rows if not is_likely]


def matched_digits(values: Figures, sums: Figures) -> int:
    """How many digits the values that equal their sums have, not counting zeros at the ends."""
    return sum(len(f"{abs(value):.12g}".replace(".", "").strip("0")) for value in values[_equal(values, sums)])


def _measures(sample: list[Sequence[str | None]]) -> dict[int, str]:
    """The SQL of the last few columns that are mostly numbers. A first column of numbers is as a rule an id."""
    measures: dict[int, str] = {}
    for at in reversed(range(len(sample))):
        filled = cells.one_of_each_form(cell for cell in sample[at] if cell and cell.casefold() not in cells.MISSING)
        numbers = {mark: [cell for cell in filled if cells.number(cell, mark)] for mark in ".,"}
        mark = max(numbers, key=lambda one: len(numbers[one]))
        if numbers[mark] and len(numbers[mark]) * 2 >= len(filled) and (at or not measures):
            measures[at] = number_sql(f"c{at}", numbers[mark], mark, "DOUBLE")
        if len(measures) == _MOST_EXAMINED:
            break
    return measures


def _is_heading(row: _Candidate) -> bool:
    return len(row.cells) > 1 and not (row.has_figures or row.is_marked) and sum(map(bool, row.cells)) == 1


def _take_notes(candidates: list[_Candidate], blank: set[int], totals: Totals) -> None:
    """Notes are the last rows, if they have a few words and no figures, and stand below a gap or a total."""
    start = None
    for at in reversed(range(1, len(candidates))[-_MOST_NOTES:]):
        one, above = candidates[at], candidates[at - 1]
        is_full = len(one.labels) == len(one.cells) or (len(one.labels) > 1 and not one.gaps)
        if one.has_figures or one.has_formula or is_full or any(map(cells.date_formats, one.labels[:1])):
            break
        if one.row - 1 in blank or (above.has_figures and (above.name or above.has_formula or not above.labels)):
            start = at
    if start:
        totals.left_out.update((one.row, one.title) for one in candidates[start:])
        del candidates[start:]


def _take_totals(candidates: list[_Candidate], figures: Figures, totals: Totals) -> None:
    """Each is held against the rows since the top or since an earlier total, and against those below it."""
    running, position = _group(figures[:0]), 0
    starts = [running]  # What had been counted where each open group began.
    ends = [one.row for one in candidates if one.is_marked or one.gaps or one.has_formula] + [len(figures)]
    largest, has_bare_data = abs(figures).max(0, initial=0), False
    for index, one in enumerate(candidates):
        passed, values = _group(figures[position : one.row]), figures[one.row].copy()
        running, position = _Group(running.sums + passed.sums, running.counts + passed.counts), one.row
        if not (one.has_figures or one.has_formula):
            continue
        depths = [0, *range(len(starts))[1:][-_MOST_GROUPS:]]
        groups = [(_Group(running.sums - starts[at].sums, running.counts - starts[at].counts), at) for at in depths]
        groups.append((_group(figures[one.row + 1 : ends[bisect(ends, one.row)]]), len(starts) - 1))
        parts, depth = max(groups, key=lambda pair: (matched_digits(values, pair[0].sums), pair[0].counts.sum()))
        match = _match(values, parts)
        is_largest = bool((abs(values) >= largest)[values != 0].any())
        later = candidates[index + 1 : index + 4]
        if one.is_marked:
            is_near = running.counts.max(initial=0) > 1 and np.allclose(values, running.sums, rtol=0.05)
            is_total = _is_marked_total(one, match, is_last=len(later) < 3, is_largest=is_largest, is_near=is_near)
        elif one.gaps and not one.labels:
            # The last rows may be a total that adds up only in part, and averages below that.
            is_last = len(later) < 3 and not any(row.labels for row in later)
            ends_table = is_last and (match.has_parts or candidates[index - 1].row in totals.left_out)
            is_subtotal = match.is_whole and (match.has_parts or one.gaps > 1) and not has_bare_data
            is_total = match.is_sure or ends_table or is_subtotal
        else:
            is_total = len(one.labels) <= 1 and (match.is_sure or (match.is_sum and one.gaps > 0 and match.digits > 2))
        if is_total or one.has_formula:
            totals.left_out[one.row] = one.labels[0] if one.labels else ""
            if one.is_marked and values.any() and not match.digits and not (one.name and one.name["average"]):
                totals.differing[one.row] = totals.left_out[one.row]
            figures[one.row] = 0
            starts[depth + 1 if match.digits else len(starts) :] = [running]
        else:
            has_bare_data |= not one.labels
            if one.name or (one.is_marked and is_largest) or (match.is_sum and (one.gaps or match.digits > 2)):
                totals.doubtful[one.row] = one.title


def _is_marked_total(row: _Candidate, match: _Match, *, is_last: bool, is_largest: bool, is_near: bool) -> bool:
    """A word such as "total" may be part of a name, so the row must also add up, lack its labels or end the table."""
    if match.is_sum or match.is_sure or (row.name and match.digits):
        return True
    if len(row.labels) > 1:
        return False
    if row.name and (row.name["sure"] or (is_last and row.name["average"])):
        return True
    return row.gaps > 0 or (is_last and is_largest and (is_near or row.name is not None))


def _match(values: Figures, parts: _Group) -> _Match:
    equal, digits = _equal(values, parts.sums), matched_digits(values, parts.sums)
    return _Match(
        digits, digits > 0 and bool(equal[values != 0].all()), bool((parts.counts > 1)[equal & (values != 0)].any())
    )


def _group(rows: Figures) -> _Group:
    return _Group(rows.sum(0), (rows != 0).sum(0))


def _equal(values: Figures, sums: Figures) -> NDArray[np.bool_]:
    return abs(values - sums) <= 1e-6 + abs(sums) * 1e-11
