"""Write tools and calls in Python syntax, which is the shortest form that every model knows."""

import json
from collections.abc import Mapping
from typing import Any

from footwork.core.arguments import Schema, alternatives
from footwork.core.text import as_json, shorten
from footwork.core.tools import ToolSpec

_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None", "object": "dict"}


def signature(spec: ToolSpec) -> str:
    """Such as `forecast(city: str, days: int = 1)`."""
    parts = []
    for name, schema in spec.properties.items():
        default = "" if name in spec.required else f" = {as_json(schema['default']) if 'default' in schema else None}"
        parts.append(f"{name}: {type_name(schema)}{default}")
    return f"{spec.name}({', '.join(parts)})"


def describe(spec: ToolSpec, *, brief: bool = False) -> str:
    """The signature and the description. Unless it is to be `brief`, each described parameter gets a line."""
    lines = [f"{signature(spec)}: {shorten(spec.description, 100 if brief else 600)}".removesuffix(": ")]
    described = {name: one["description"] for name, one in spec.properties.items() if "description" in one}
    lines += [f"  {name}: {shorten(str(text), 300)}" for name, text in described.items() if not brief]
    return "\n".join(lines)


def type_name(schema: Schema) -> str:
    """A schema's type in Python's notation, such as list[str]."""
    names: list[str] = []
    for form in alternatives(schema):
        if "enum" in form:
            names += map(as_json, form["enum"])
        elif form.get("type") == "array":
            names.append(f"list[{type_name(form.get('items', {}))}]")
        elif form.get("properties"):
            fields = (f"{as_json(name)}: {type_name(part)}" for name, part in form["properties"].items())
            names.append("{" + ", ".join(fields) + "}")
        else:
            names.append(_TYPES.get(form.get("type", ""), "Any"))
    return " | ".join(names)


def json_rule(schema: Schema) -> str:
    """The schema as a rule of a Lark grammar, for llguidance.

    White space is fixed, or a model may emit it forever. `lenient` keeps llguidance from rejecting the whole grammar
    for one unknown keyword.
    """
    layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}
    return f"%json {json.dumps(schema | {'x-guidance': layout})}"


def call_text(name: str, arguments: Mapping[str, Any]) -> str:
    """A call in Python's notation, such as refund(order="A-17")."""
    return f"{name}({', '.join(f'{key}={as_json(value)}' for key, value in arguments.items())})"


def call_shown(name: str, arguments: Mapping[str, Any]) -> str:
    """Format a call for a person. A lone multi-line `code` argument is shown as a block."""
    if list(arguments) != ["code"] or "\n" not in (code := str(arguments["code"]).strip("\n")):
        return call_text(name, arguments)
    return "\n".join([f"{name}(code=", *(f"| {line}" for line in code.splitlines()), ")"])
