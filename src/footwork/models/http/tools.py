"""A tool as every hosted protocol describes it."""

import functools
import hashlib
import re
from collections.abc import Sequence
from typing import Any

from footwork.core.tools import ToolSpec


@functools.lru_cache(maxsize=1024)
def wire_name(name: str) -> str:
    """A name that every provider takes. It depends on `name` alone, so the history never changes under a cache."""
    if re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        return name
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", name))[:55] or "tool"
    return f"{readable}_{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"


def own_names(tools: Sequence[ToolSpec]) -> dict[str, str]:
    """By their names on the wire, for the tools that have another there."""
    return {wire: spec.name for spec in tools if (wire := wire_name(spec.name)) != spec.name}


def described(spec: ToolSpec, schema_field: str = "parameters") -> dict[str, Any]:
    name = wire_name(spec.name)
    description = spec.description if name == spec.name else f"{spec.name}: {spec.description}".removesuffix(": ")
    return {
        "name": name,
        "description": description,
        schema_field: {"type": "object", "properties": {}} | spec.parameters,
    }
