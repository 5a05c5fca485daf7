"""SQLite takes a name in double quotes for text if there is no such column, so a misspelt one gives made-up rows."""

import difflib
import re
from collections.abc import Collection

_TOKEN = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^]]*\]|--[^\n]*|/\*.*?\*/|\w+|\|\||\S""", re.DOTALL)
_BEFORE_TEXT = {"=", "<", ">", "||", "like", "glob", "match", "then", "else", "between", "escape"}


def with_strict_names(statement: str, columns: Collection[str]) -> str:
    """With backticks, which only ever hold a name, wherever the quotes cannot well be meant for text."""
    previous: list[str] = []
    openers: list[str] = []

    def strict(token: re.Match[str]) -> str:
        text, before = token[0], previous[-1] if previous else ""
        is_bound = before == "and" and previous[-3:-2] == ["between"]
        is_listed = bool(openers) and (before == "," or (before == "(" and openers[-1] in ("in", "date", "datetime")))
        previous.append(text.lower())
        if text == "(":
            openers.append(before)
        elif openers and text.lower() in (")", "select"):
            openers[-1:] = [] if text == ")" else ["select"]
        if not (text.startswith('"') and len(text) > 2):
            return text
        name = text[1:-1].replace('""', '"')
        may_be_text = before in _BEFORE_TEXT or is_bound or (is_listed and openers[-1] != "select") or name[0] == "%"
        if may_be_text and not difflib.get_close_matches(name.lower(), columns, 1, 0.85):
            return text
        return "`" + name.replace("`", "``") + "`"

    return _TOKEN.sub(strict, statement)
