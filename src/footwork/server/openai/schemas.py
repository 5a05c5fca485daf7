"""Take in a client's JSON schemas. The core trusts a schema's form, as it usually comes from a function."""

import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from footwork.core.arguments import Schema, inline_refs, map_subschemas, resolve, subschemas
from footwork.core.text import shorten, well_formed
from footwork.core.tools import Tool, ToolSpec
from footwork.server.errors import ApiError
from footwork.server.openai import wire

MAX_PARTS, MAX_DEPTH = 5000, 40
"""For one schema, with its references written out. A few references can stand for billions of parts."""
_FORMS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["enum", "anyOf", "oneOf", "allOf", "prefixItems"], list),
    **dict.fromkeys(["description", "format", "pattern", "$ref"], str),
    **dict.fromkeys(["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"], (int, float)),
    **dict.fromkeys(["properties", "patternProperties", "dependentSchemas"], dict),
    "type": (str, list),
}


def tool_specs(tools: Iterable[wire.FunctionTool], read_only: Collection[str]) -> dict[str, ToolSpec]:
    specs: dict[str, ToolSpec] = {}
    for function in (one.function for one in tools):
        if not re.fullmatch(r"[\w-]{1,64}", function.name) or function.name in specs:
            rule = "Each needs a name of its own, of up to 64 letters, digits, _ and -."
            raise ApiError(400, "invalid_request", f"No tool can be {shorten(function.name, 80)!r}. {rule}", "tools")
        # pydantic-ai wraps a docstring's first lines in a tag once it has a section on what is returned.
        said = re.sub(r"(?s)\A<summary>(.*?)</summary>.*", r"\1", well_formed(function.description or ""))
        schema = read_schema(function.parameters or {}, "tools", function.name)
        described = {"name": function.name, "description": said, "parameters": schema}
        specs[function.name] = Tool.from_json(described, read_only=function.name in read_only).spec
    return specs


def read_schema(schema: Schema, param: str, name: str = "") -> Schema:
    try:
        schema = json.loads(well_formed(json.dumps(schema, ensure_ascii=False, allow_nan=False)))
        _count(schema, schema, (), 0)
        return _plain(inline_refs(schema))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        message = f"The JSON schema of {name or param} cannot be used: {shorten(str(error), 200)}. Mend it."
        raise ApiError(400, "invalid_request", message, param) from error


def _plain(schema: Any) -> Schema:
    """The schema as Footwork would have made it of the same function, so that a strategy reads the two alike."""
    if not isinstance(schema, dict):
        return {}
    plain = {key: value for key, value in schema.items() if value not in (None, []) or key == "const"}
    plain = map_subschemas(plain, _plain)
    return plain.pop("anyOf")[0] | plain if len(plain.get("anyOf", ())) == 1 else plain


def _count(schema: Any, root: Schema, inside: tuple[str, ...], depth: int) -> int:
    """How many parts there are. Raises `ValueError` for too many, or for one that is malformed."""
    if isinstance(schema, bool):
        return 1
    if not isinstance(schema, dict):
        raise ValueError(f"{json.dumps(schema)} is not a schema object")
    for key, form in _FORMS.items():
        if schema.get(key) is not None and not isinstance(schema[key], form):
            raise ValueError(f"{key} cannot be {json.dumps(schema[key])}")
    if not all(isinstance(word, str) for key in ("required", "type") for word in _listed(schema.get(key))):
        raise ValueError("required and type hold only strings")
    parts = subschemas(schema)
    if (ref := schema.get("$ref")) and ref not in inside:
        parts, inside = [*parts, _target(ref, root)], (*inside, ref)
    total = 1
    for part in parts:
        if depth > MAX_DEPTH or (total := total + _count(part, root, inside, depth + 1)) > MAX_PARTS:
            raise ValueError(f"it has over {MAX_PARTS:,} parts or {MAX_DEPTH} levels")
    return total


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _target(ref: str, root: Schema) -> Schema:
    found = resolve(ref, root)
    if found is None:
        raise ValueError(f"{ref} is not in it")
    return found
