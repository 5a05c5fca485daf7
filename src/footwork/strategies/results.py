"""Shorten tool results for a small model, as on a CPU every token read takes time."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from footwork.core.events import Finished
from footwork.core.rows import parsed
from footwork.core.text import as_json, clip, terms, tokens
from footwork.guard.sources import figures_in

MANY_ROWS = 8
"""Fewer rows keep their keys, as in an untrained model's examples. A table would save little there."""


def readable(result: str, table_from: int = MANY_ROWS) -> str:
    """A JSON result without its quotes, or as a table if it has enough rows. Other text is unchanged."""
    data = parsed(result)
    is_long = isinstance(data, list) and len(data) >= table_from
    return result if data is None else (is_long and _table(data)) or _unquoted(data)


def excerpt(text: str, about: str, budget: int) -> str:
    """The lines of `text` that fit in `budget` tokens. Those that share rare terms with `about` go first."""
    if tokens(text) <= budget:
        return text
    is_a_table = "\n" in text and all("|" in line for line in text.split("\n", 2)[:2])  # Its rows stay whole.
    lines = [line for line in re.split("\n" if is_a_table else r"\n|(?<=\. )|(?<=。)", text) if line.strip()]
    worth = _likeness(lines, about)
    ranked = sorted(range(len(lines)), key=lambda at: (at > 0, -worth[at]))  # The first line may be a heading.
    kept = {}
    for at in ranked:
        kept[at] = clip(lines[at], max(budget // 2, 16))
        budget -= tokens(kept[at])
        if budget < 16:
            break
    shown = [kept[at] for at in sorted(kept)]
    return "\n".join([*shown, f"[… only {len(kept)} of {len(lines)} lines are shown]"])


def source_of(answer: str, task: str, results: Iterable[Finished]) -> str | None:
    """The source to cite, as small models omit it: of the passages with the answer's figures, the most similar."""
    places, passages = list[str](), list[str]()
    for result in (one for one in results if one.sources):
        parts = re.split(rf"(?m)^({'|'.join(map(re.escape, result.sources))})\b", result.result)
        places += parts[1::2]
        passages += parts[2::2]
    figures = figures_in(answer, exactly=True) - figures_in(task)
    likeness = zip(passages, _likeness(passages, answer), strict=True)
    worth = [score if figures <= figures_in(passage) else 0 for passage, score in likeness]
    return places[worth.index(max(worth))] if any(worth) else None


def _likeness(texts: list[str], about: str) -> list[float]:
    """Score each text by the terms that it shares with `about`. Rarer terms count for more."""
    wanted = terms(about)
    shared = [wanted & terms(text) for text in texts]
    spread = Counter(term for some in shared for term in some)
    return [sum(1 / spread[term] for term in sorted(some)) for some in shared]


def _table(rows: list[Any]) -> str:
    """Render records with the same keys as a table with one header. Empty for any other data."""
    if not all(isinstance(row, dict) and row and list(row) == list(rows[0]) for row in rows):
        return ""
    lines = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    return "\n".join("|".join(line) for line in lines)


def _cell(value: Any) -> str:
    text = "" if value in (None, "") else _unquoted(value)
    return as_json(text) if "|" in text or "\n" in text else text


def _unquoted(data: Any, depth: int = 0) -> str:
    if depth > 20:
        return "…"
    if isinstance(data, dict):
        return "{" + ", ".join(f"{key}: {_unquoted(value, depth + 1)}" for key, value in data.items()) + "}"
    if isinstance(data, list):
        is_table = any(isinstance(item, dict) for item in data) and (depth == 0 or len(data) > 3)
        return "[" + (",\n" if is_table else ", ").join(_unquoted(item, depth + 1) for item in data) + "]"
    return data if isinstance(data, str) and data else json.dumps(data)
