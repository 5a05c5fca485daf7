"""A tool's result as the model reads it. On a CPU every token read takes time, so it is kept short."""

import json
import re
from collections import Counter
from typing import Any

from footwork.core.text import clip, terms, tokens


def readable(result: str) -> str:
    """JSON loses its quotes, and a list of objects gets a line for each. Other text stays as it is."""
    data = _parse(result)
    return result if data is None else _unquoted(data)


def excerpt(text: str, about: str, budget: int) -> str:
    """The lines of `text` that fit in `budget` tokens. Those that share rare terms with `about` go first."""
    if tokens(text) <= budget:
        return text
    lines = [line for line in re.split(r"\n|(?<=\. )|(?<=。)", text) if line.strip()]
    wanted = terms(about)
    shared = [wanted & terms(line) for line in lines]
    spread = Counter(term for some in shared for term in some)
    worth = [sum(1 / spread[term] for term in sorted(some)) for some in shared]
    ranked = sorted(range(len(lines)), key=lambda at: (at > 0, -worth[at]))  # The first line may be a heading.
    kept = {}
    for at in ranked:
        kept[at] = clip(lines[at], max(budget // 2, 16))
        budget -= tokens(kept[at])
        if budget < 16:
            break
    shown = [kept[at] for at in sorted(kept)]
    return "\n".join([*shown, f"[… only {len(kept)} of {len(lines)} lines are shown]"])


def _parse(result: str) -> Any:
    try:
        # Numbers stay as they were written.
        return json.loads(result, parse_float=str, parse_int=str) if result.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _unquoted(data: Any, depth: int = 0) -> str:
    if depth > 20:
        return "…"
    if isinstance(data, dict):
        return "{" + ", ".join(f"{key}: {_unquoted(value, depth + 1)}" for key, value in data.items()) + "}"
    if isinstance(data, list):
        is_table = any(isinstance(item, dict) for item in data) and (depth == 0 or len(data) > 3)
        return "[" + (",\n" if is_table else ", ").join(_unquoted(item, depth + 1) for item in data) + "]"
    return data if isinstance(data, str) and data else json.dumps(data)
