"""Keep text that spells a special token, such as <|im_end|>, from becoming that token and forging a turn."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

_JOINER = "\u200b"
_MARKER = re.compile(r"[<\[].*[^\W\d].*[>\]]|<\|.*|.*\|>")
_BROKEN = re.compile(f"([<\\[]){_JOINER}")
_USUAL_STARTS = re.compile(r"<(?=[|｜]\S{1,40}>|(start|end)_of_turn>)|\[(?=/?(INST|TOOL_[A-Z]+)\])")


async def defuse(value: Any, pieces_of: Callable[[str], Awaitable[list[object]]]) -> Any:
    """`value` with an invisible break inside each special token in its strings. `pieces_of` is the tokenizer."""
    suspects: list[str] = []
    _map_strings(value, lambda text: suspects.append(text) if "<" in text or "[" in text else None)
    pieces = await pieces_of("\n".join(suspects)) if suspects else []
    markers = {piece for piece in pieces if isinstance(piece, str) and _MARKER.fullmatch(piece)}
    starts = "|".join(f"{re.escape(marker[0])}(?={re.escape(marker[1:])})" for marker in markers)
    return _broken(value, re.compile(starts)) if markers else value


def defuse_usual(value: Any) -> Any:
    """The same, for a server whose tokenizer is out of reach. It knows the forms that open models use."""
    return _broken(value, _USUAL_STARTS)


def mend(text: str) -> str:
    """Take the breaks out of text that the model copied."""
    return _BROKEN.sub(r"\1", text)


def _broken(value: Any, starts: re.Pattern[str]) -> Any:
    return _map_strings(value, lambda text: starts.sub(lambda start: start[0] + _JOINER, text))


def _map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
