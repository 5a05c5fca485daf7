"""Keep text that spells a special token, such as <|im_end|>, from becoming that token and forging a turn."""

import re
from collections.abc import Callable
from typing import Any

import httpx2

from footwork.models.local.engine import checked

_JOINER = "\u200b"
_MARKER = re.compile(r"[<\[].*[^\W\d].*[>\]]|<\|.*|.*\|>")
_BROKEN = re.compile(f"([<\\[]){_JOINER}")


async def defuse(client: httpx2.AsyncClient, value: Any) -> Any:
    """`value` with an invisible break inside each special token in its strings. The engine says which those are."""
    suspects: list[str] = []
    _map_strings(value, lambda text: suspects.append(text) if "<" in text or "[" in text else None)
    if not suspects:
        return value
    asked = {"content": "\n".join(suspects), "parse_special": True, "with_pieces": True}
    pieces = (token["piece"] for token in checked((await client.post("/tokenize", json=asked)).json())["tokens"])
    markers = {piece for piece in pieces if isinstance(piece, str) and _MARKER.fullmatch(piece)}
    if not markers:
        return value
    starts = re.compile("|".join(f"{re.escape(marker[0])}(?={re.escape(marker[1:])})" for marker in markers))
    return _map_strings(value, lambda text: starts.sub(lambda start: start[0] + _JOINER, text))


def mend(text: str) -> str:
    """Take the breaks out of text that the model copied."""
    return _BROKEN.sub(r"\1", text)


def _map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
