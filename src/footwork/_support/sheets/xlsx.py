"""What an .xlsx file says beside its values: number formats, hidden rows and columns, and formulas."""

import re
from functools import cache
from typing import Any
from zipfile import ZipFile

from lxml import etree

from footwork._support.sheets.formats import shown
from footwork._support.sheets.sheet import Sheet, UnsavedFormula

_BUILT_IN = {"2": "0.00", "4": "0.00", "9": "0%", "10": "0.00%"}
"""Of the formats that a file names only by number, those that change how a number reads."""
_SUMMING = re.compile(r"(?<![A-Z.])(SUM|SUBTOTAL|AGGREGATE|AVERAGE)\(")
_REFERENCE = re.compile(r"(?<![A-Za-z_])\$?([A-Z]{1,3})\$?\d+(?![\w(])")
_SAFELY: dict[str, Any] = {"resolve_entities": False, "no_network": True}


class Markup:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        targets = {one.get("Id"): one.get("Target") for one in self._all("xl/_rels/workbook.xml.rels", "Relationship")}
        self._parts = {
            sheet.get("name"): "xl/" + targets[value].removeprefix("/").removeprefix("xl/")
            for sheet in self._all("xl/workbook.xml", "sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in targets
        }
        own = self._all("xl/styles.xml", "numFmts/{*}numFmt")
        codes = _BUILT_IN | {one.get("numFmtId"): one.get("formatCode") for one in own}
        styles = self._all("xl/styles.xml", "cellXfs/{*}xf")
        self._formats = {str(at): codes.get(style.get("numFmtId"), "") for at, style in enumerate(styles)}

    def apply(self, sheet: Sheet, grid: list[list[Any]]) -> None:
        """Mark `sheet`, and put text in `grid` for each formatted number and each formula with no saved value."""
        number, is_filtered, shared_sums = 0, False, set[str]()
        with self._archive.open(self._parts[sheet.name]) as part:
            for _, element in etree.iterparse(part, tag=("{*}row", "{*}col", "{*}filterColumn"), **_SAFELY):
                is_hidden = element.get("hidden") in ("1", "true")
                if element.tag.endswith("filterColumn"):
                    is_filtered = True
                elif element.tag.endswith("col") and is_hidden:
                    last = min(int(element.get("max")), len(grid[0]))
                    sheet.hidden_columns.update(range(int(element.get("min")) - 1, last))
                elif element.tag.endswith("row"):
                    number = int(element.get("r", number + 1))
                    if number <= len(grid) and self._read_row(element, grid[number - 1], shared_sums):
                        sheet.summing_rows.add(number)
                    if number <= len(grid) and is_hidden:
                        is_grouped = element.get("outlineLevel", "0") != "0"
                        (sheet.folded_rows if is_grouped else sheet.hidden_rows).add(number)
                element.clear()
        if is_filtered:
            sheet.folded_rows, sheet.hidden_rows = sheet.folded_rows | sheet.hidden_rows, set()

    def _read_row(self, row: Any, values: list[Any], shared_sums: set[str]) -> bool:
        """Returns whether it has a formula that sums up its own column."""
        at, is_summing = -1, False
        for cell in row.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            at = _column(letters) if letters else at + 1
            if at >= len(values):
                break
            if (code := self._formats.get(cell.get("s", "0"))) and type(values[at]) in (int, float):
                values[at] = shown(values[at], code)
            if len(cell) and cell[0].tag[-2:] in ("}f", "f"):
                formula, group = cell[0].text or "", cell[0].get("si")
                if group in shared_sums or _sums_column(formula, letters):
                    is_summing = True
                    shared_sums.update([group] if group else [])
                if values[at] == "" and cell.get("t") != "str":
                    values[at] = UnsavedFormula(f"={formula}")
        return is_summing

    def _all(self, part: str, path: str) -> list[Any]:
        if part not in self._archive.namelist():
            return []
        return list(etree.fromstring(self._archive.read(part), etree.XMLParser(**_SAFELY)).iterfind(f".//{{*}}{path}"))


def _sums_column(formula: str, letters: str) -> bool:
    if not _SUMMING.search(formula) or "!" in formula:
        return False
    columns = set(_REFERENCE.findall(formula))
    return columns == {letters} if columns else formula.startswith("SUBTOTAL(")  # A table's total names its column.


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1
