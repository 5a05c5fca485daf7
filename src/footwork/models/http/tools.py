"""A tool as every hosted protocol describes it."""

import functools
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from footwork.core.model import Message, NativeCall
from footwork.core.tools import ToolSpec


@functools.lru_cache(maxsize=1024)
def wire_name(name: str, kind: str = "tool") -> str:
    """A name that every provider takes. It depends on `name` alone, so the history never changes under a cache."""
    if re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        return name
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", name))[:55] or kind
    return f"{readable}_{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"


def own_names(tools: Sequence[ToolSpec]) -> dict[str, str]:
    """By their names on the wire, for the tools that have another there."""
    return {wire: spec.name for spec in tools if (wire := wire_name(spec.name)) != spec.name}


def with_distinct_ids(messages: Sequence[Message]) -> Sequence[Message]:
    """Give a new id to a call that has an earlier one's. Some servers reuse theirs, and others refuse that."""
    ids = [call.id for message in messages for call in message.calls]
    if len(set(ids)) == len(ids):
        return messages
    uses, renamed = Counter[str](), list[Message]()

    def latest(call: NativeCall) -> NativeCall:
        if uses[call.id] < 2:
            return call
        return replace(call, id=hashlib.sha256(f"{call.id} {uses[call.id]}".encode()).hexdigest()[:9])

    for message in messages:
        uses.update(call.id for call in message.calls)
        answers = message.answers and latest(message.answers)
        renamed.append(replace(message, calls=tuple(map(latest, message.calls)), answers=answers))
    return renamed


def described(spec: ToolSpec, schema_field: str = "parameters") -> dict[str, Any]:
    name = wire_name(spec.name)
    description = spec.description if name == spec.name else f"{spec.name}: {spec.description}".removesuffix(": ")
    return {
        "name": name,
        "description": description,
        schema_field: {"type": "object", "properties": {}} | spec.parameters,
    }
