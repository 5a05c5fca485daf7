"""Shorten a result to what bears on a task. On a CPU, every twenty tokens that a model reads cost a second."""

import json
import re
from typing import Any

from footwork.core.text import clip, tokens
from footwork.strategies.steps import words

CUT = "[…]"


def readable(result: str) -> str:
    """A JSON result as plain lines, which are shorter and easier for a small model. Any other result as it is."""
    try:
        return _lines(json.loads(result)) if result.startswith(("{", "[")) else result
    except (ValueError, RecursionError):
        return result


def _lines(data: Any, separator: str = "\n") -> str:
    if isinstance(data, dict):
        return ", ".join(f"{key.replace('_', ' ')}: {_lines(value, '; ')}" for key, value in data.items()) or "none"
    if isinstance(data, list):
        between = separator if any(isinstance(item, dict | list) for item in data) else ", "
        return between.join(_lines(item, "; ") for item in data) or "none"
    return data if isinstance(data, str) else json.dumps(data)


def excerpt(text: str, about: str, budget: int) -> str:
    """The sentences or lines that share the rarest words with `about`, in their order and with each gap marked."""
    if tokens(text) <= budget:
        return text
    pieces = [piece for piece in re.split(r"(?<=[.!?]) +|(?<=[。！？\n])", text) if piece.strip()]
    wanted = words.stems(about) | set(re.findall(r"\d{2,}", about))
    shared = [wanted & (words.stems(piece) | set(re.findall(r"\d{2,}", piece))) for piece in pieces]
    spread = {stem: sum(stem in stems for stems in shared) for stem in wanted}
    worth = [sum(1 / spread[stem] for stem in stems) for stems in shared]
    kept: set[int] = set()
    for at in sorted(range(len(pieces)), key=lambda at: -worth[at]):
        if (budget := budget - tokens(pieces[at])) < 0:
            break
        kept.add(at)
    if not kept:
        best = worth.index(max(worth))
        return f"{clip(pieces[best], budget + tokens(pieces[best]))} {CUT}"
    shown = [pieces[at] if at in kept else CUT for at in range(len(pieces)) if at in kept or at - 1 in kept or at == 0]
    return " ".join(shown).replace("\n ", "\n").strip()
