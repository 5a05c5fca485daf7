"""Numbers that remember how they were written, for when 2.10 or +15550113 turns out to be meant as text."""

import json
from decimal import Decimal
from typing import Any

from footwork.core.text import as_json


class WrittenFloat(float):
    """A float that keeps its spelling, so that 1.50 is not shown as 1.5."""

    text: str


class WrittenInt(int):
    """An int that keeps its spelling."""

    text: str


def written(value: int | float, text: str) -> int | float:
    """`value`, carrying its original `text` if `repr` would write it differently."""
    if repr(value) == text:
        return value
    number = WrittenInt(value) if isinstance(value, int) else WrittenFloat(value)
    number.text = text
    return number


def text_of(number: int | float) -> str:
    """A number as it was written."""
    return str(getattr(number, "text", number))


def has_lost_digits(value: object) -> bool:
    """Whether it was written with more digits than a float can hold."""
    return isinstance(value, WrittenFloat) and Decimal(value.text) != Decimal(repr(value))


loads = json.JSONDecoder(parse_float=lambda text: written(float(text), text)).decode


def dumps(value: Any) -> str:
    """The inverse of `loads`: JSON with each float as it was originally written."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_json(key)}: {dumps(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(dumps, value)) + "]"
    return value.text if isinstance(value, WrittenFloat) else as_json(value)
