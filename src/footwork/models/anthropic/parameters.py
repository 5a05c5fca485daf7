"""Anthropic takes only ASCII names for a tool's parameters, so any other is translated in both directions."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from footwork.core.arguments import map_subschemas, subschemas
from footwork.core.tools import ToolSpec
from footwork.models.http.tools import wire_name


def wire_parameters(tools: Sequence[ToolSpec]) -> dict[str, str]:
    """The name on the wire of each parameter that needs another, at any depth."""
    names: dict[str, str] = {}
    schemas = [spec.parameters for spec in tools]
    while schemas:
        schema = schemas.pop()
        unfit = (name for name in schema.get("properties", ()) if not re.fullmatch(r"[\w.-]{1,64}", name, re.ASCII))
        names |= {name: wire_name(name, "field") for name in unfit}
        schemas += [part for part in subschemas(schema) if isinstance(part, dict)]
    return names


def renamed_schema(schema: Any, names: Mapping[str, str]) -> Any:
    """`schema` with these new names. Each description begins with the old one, as that carries the meaning."""
    if not (names and isinstance(schema, dict)):
        return schema
    schema = map_subschemas(schema, lambda part: renamed_schema(part, names))
    if properties := schema.get("properties"):
        for name in properties.keys() & names:
            described = f"{name}: {properties[name].get('description', '')}".removesuffix(": ")
            properties[name] = properties[name] | {"description": described}
        schema["properties"] = {names.get(name, name): part for name, part in properties.items()}
    if "required" in schema:
        schema["required"] = [names.get(name, name) for name in schema["required"]]
    return schema


def renamed_keys(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {names.get(key, key): renamed_keys(part, names) for key, part in value.items()}
    return [renamed_keys(item, names) for item in value] if isinstance(value, list) else value
