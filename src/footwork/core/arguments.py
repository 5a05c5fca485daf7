"""Check a call's arguments against the tool's JSON schema, converting only where the schema says to."""

import ast
import contextlib
import json
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import unquote

from footwork.core.errors import ToolError
from footwork.core.numbers import WrittenFloat, WrittenInt, has_lost_digits, text_of
from footwork.core.text import shorten, well_formed

Schema = dict[str, Any]
MAX_DEPTH = 32

_NAMES = {"integer": "a whole number", "boolean": "true or false", "array": "a list", "object": "an object"}
_LEFT_OUT = ("title", "$defs", "definitions", "$schema", "discriminator")
_OF_ITEMS = ("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "contentSchema")
_OF_KEYS = ("additionalProperties", "unevaluatedProperties", "propertyNames")
_SUBSCHEMAS = {*_OF_ITEMS, *_OF_KEYS, "anyOf", "oneOf", "allOf", "not", "if", "then", "else"}
_NAMED_SUBSCHEMAS = {"properties", "patternProperties", "dependentSchemas"}
_TIMES = {"date": "2031-03-14", "date-time": "2031-03-14T09:30:00", "time": "09:30:00"}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?")
_BOUNDS: dict[str, tuple[Callable[[Any, Any], bool], str]] = {
    "minimum": (operator.ge, "at least {}"),
    "maximum": (operator.le, "at most {}"),
    "exclusiveMinimum": (operator.gt, "more than {}"),
    "exclusiveMaximum": (operator.lt, "less than {}"),
}
_SIZES: dict[type, tuple[str, str, str]] = {
    str: ("minLength", "maxLength", "characters"),
    list: ("minItems", "maxItems", "items"),
}


class BadArguments(ToolError):
    """Arguments that do not fit the schema. The message says which is wrong, and what it should be."""

    def __init__(self, message: str, path: str = "") -> None:
        super().__init__(message)
        self.path = path
        """The first wrong argument, such as `guests[0].name`."""


def coerce(schema: Schema, arguments: Mapping[str, Any]) -> tuple[dict[str, Any], tuple[str, ...]]:
    """Return the arguments in the schema's types, and the names of those that the tool does not take."""
    ignored: list[str] = []
    return _object(schema, arguments, "", ignored, 0), tuple(ignored)


def inline_refs(schema: Schema) -> Schema:
    """Inline every `$ref` and drop the titles, as Ollama and grammars do not follow references."""

    def walk(node: Any, inside: tuple[str, ...]) -> Any:
        if not isinstance(node, dict):
            return node
        if isinstance(ref := node.get("$ref"), str):
            target = resolve(ref, schema) or {}
            if ref in inside:  # A type that contains itself is left open from its second level.
                return {"type": target["type"]} if "type" in target else {}
            return walk(target | {key: value for key, value in node.items() if key != "$ref"}, (*inside, ref))
        flat = {key: value for key, value in node.items() if key not in _LEFT_OUT}
        if not is_finite(flat.get("default")):
            del flat["default"]
        return _normalized(map_subschemas(flat, lambda part: walk(part, inside)))

    return dict(walk(schema, ()))


def map_subschemas(schema: Schema, change: Callable[[Any], Any]) -> Schema:
    """A copy of `schema` with `change` applied to each schema directly inside it."""
    changed = dict(schema)
    for key, value in schema.items():
        if key in _NAMED_SUBSCHEMAS and isinstance(value, dict):
            changed[key] = {name: change(part) for name, part in value.items()}
        elif key in _SUBSCHEMAS and isinstance(value, dict | list):
            changed[key] = change(value) if isinstance(value, dict) else [change(part) for part in value]
    return changed


def subschemas(schema: Schema) -> list[Any]:
    """The schemas directly inside this one."""
    found: list[Any] = []
    map_subschemas(schema, found.append)
    return found


def is_finite(value: object) -> bool:
    """Whether `value` contains no infinity or NaN. JSON has neither, so a schema cannot have one as a default."""
    if isinstance(value, dict | list):
        return all(map(is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def resolve(ref: str, root: Schema) -> Schema | None:
    """The part of `root` that a JSON pointer leads to."""
    start, *path = ref.split("/")
    found: Any = root if start == "#" else None
    for key in (unquote(part).replace("~1", "/").replace("~0", "~") for part in path):
        parts = {str(at): part for at, part in enumerate(found)} if isinstance(found, list) else found
        found = parts.get(key) if isinstance(parts, dict) else None
    return found if isinstance(found, dict) else None


def as_parameters(schema: Schema) -> Schema:
    """Merge a top-level oneOf or anyOf into one object schema, as providers accept neither at the root."""
    forms = [form for form in schema.get("oneOf") or schema.get("anyOf") or () if isinstance(form, dict)]
    merged: Schema = {"type": "object", "properties": {}}
    merged |= {key: schema[key] for key in schema if key not in ("oneOf", "anyOf")}
    properties = dict(merged["properties"])
    for name in dict.fromkeys(name for form in forms for name in form.get("properties", {})):
        parts = [form["properties"][name] for form in forms if name in form.get("properties", {})]
        properties.setdefault(name, parts[0] if all(part == parts[0] for part in parts) else {"anyOf": parts})
    if always := [name for name in properties if forms and all(name in form.get("required", ()) for form in forms)]:
        merged["required"] = list(dict.fromkeys([*merged.get("required", ()), *always]))
    return merged | {"properties": properties}


def validate(schema: Schema, arguments: dict[str, Any]) -> None:
    """Validate arguments against a whole third-party schema. `coerce` checks only the common keywords."""
    from jsonschema import Draft202012Validator, exceptions

    try:
        # Authors often write oneOf for anyOf, so matching several alternatives is allowed.
        errors = [
            one
            for one in Draft202012Validator(schema).iter_errors(arguments)
            if one.context or one.validator != "oneOf"
        ]
    except Exception:  # The schema is invalid or in another dialect, so leave validation to the tool.
        return
    if error := exceptions.best_match(errors):
        raise BadArguments(f"{'.'.join(map(str, error.absolute_path)) or 'arguments'}: {shorten(error.message, 300)}")


def _normalized(schema: Schema) -> Schema:
    """Normalize one level of a third-party schema to the few forms that the strategies read."""
    schema = dict(schema)
    if isinstance(schema.get("items"), list):  # A tuple, before draft 2020-12.
        schema["prefixItems"] = schema.pop("items")
    if not isinstance(schema.get("items", {}), dict):
        del schema["items"]
    if not isinstance(schema.get("required", []), list):
        del schema["required"]
    if isinstance(named := schema.get("properties"), dict):
        allowed = {name: part for name, part in named.items() if part is not False}
        schema["properties"] = {name: part if isinstance(part, dict) else {} for name, part in allowed.items()}
    if schema.get("nullable") is True and isinstance(schema.get("type"), str):  # OpenAPI's way.
        schema["type"] = [schema["type"], "null"]
        del schema["nullable"]
    for part in schema.pop("allOf", []):
        if isinstance(part, dict):
            schema = _merged(part, schema)
    return schema


def _merged(first: Schema, second: Schema) -> Schema:
    """Merge two schemas' keywords and properties. The second wins where they differ."""
    joined = {key: first.get(key, {}) | second.get(key, {}) for key in ("properties", "patternProperties")}
    joined["required"] = list(dict.fromkeys([*first.get("required", []), *second.get("required", [])]))
    return first | second | {key: value for key, value in joined.items() if value}


def shape(schema: Any) -> Any:
    """`schema` without its descriptions, which can be reworded without changing what a call means."""
    if isinstance(schema, dict):
        return {key: shape(part) for key, part in schema.items() if key != "description" or not isinstance(part, str)}
    return [shape(part) for part in schema] if isinstance(schema, list) else schema


def alternatives(schema: Schema | bool) -> list[Schema]:
    """The forms that a value may take, each with one `type` at most."""
    if not isinstance(schema, dict):
        return [{}]
    rest = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [_merged(rest, form) for option in options for form in alternatives(option)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    return [schema | {"enum": [schema["const"]]} if "const" in schema else schema]


def _value(schema: Schema, value: Any, path: str, ignored: list[str], depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise BadArguments(f"{shorten(path, 40)} is nested more than {MAX_DEPTH} levels deep")
    first: BadArguments | None = None
    # Try the value's own type first, so that `int | str` leaves "007" a string.
    own_type = "string" if has_lost_digits(value) else _type_of(value)
    fitting: list[tuple[list[str], Any]] = []
    for form in sorted(alternatives(schema), key=lambda form: form.get("type") != own_type):
        extra: list[str] = []
        try:
            result = _one_form(form, value, path, extra, depth)
        except BadArguments as error:
            first = first or error
            continue
        if not extra:
            return result
        fitting.append((extra, result))
    if not fitting:
        raise first or BadArguments(f"{path} takes no value")
    extra, result = min(fitting, key=lambda one: len(one[0]))  # The form that keeps the most of an object's keys.
    ignored += extra
    return result


def _one_form(schema: Schema, given: Any, path: str, ignored: list[str], depth: int) -> Any:
    def wrong(wanted: str) -> BadArguments:
        return BadArguments(f"{path} must be {wanted}, not {shorten(repr(given), 60)}", path)

    kind = schema.get("type")
    value = _convert(kind, given)
    found = _type_of(value)
    if "enum" in schema:
        for fold in (lambda item: (_type_of(item), item), lambda item: str(item).strip().casefold()):
            if len(same := [option for option in schema["enum"] if fold(option) == fold(value)]) == 1:
                return same[0]
        raise wrong("one of " + ", ".join(json.dumps(option, ensure_ascii=False) for option in schema["enum"]))
    if found is None or (kind not in (None, found) and (kind, found) != ("number", "integer")):
        raise wrong(_NAMES.get(str(kind), f"a {kind or 'JSON value'}"))
    if found in ("integer", "number"):
        for key, (holds, wanted) in _BOUNDS.items():
            if _type_of(schema.get(key)) in ("integer", "number") and not holds(value, schema[key]):
                raise wrong(wanted.format(schema[key]))
    if type(value) in _SIZES:
        least, most, unit = _SIZES[type(value)]
        if len(value) < schema.get(least, 0):
            raise wrong(f"at least {schema[least]} {unit} long")
        if len(value) > schema.get(most, math.inf):
            raise wrong(f"at most {schema[most]} {unit} long")
    if found == "string":
        # A bare number would be read as seconds since 1970.
        if schema.get("format") in _TIMES and _NUMBER.fullmatch(value.strip()):
            raise wrong(f"written like {_TIMES[schema['format']]}")
        with contextlib.suppress(re.error):  # A pattern in another dialect is left to the tool.
            if "pattern" in schema and not re.search(schema["pattern"], value):
                raise wrong(f"text that matches {schema['pattern']}")
        return well_formed(value)
    if found == "array":
        fixed = schema.get("prefixItems", [])
        return [
            _value(fixed[at] if at < len(fixed) else schema.get("items", {}), item, f"{path}[{at}]", ignored, depth + 1)
            for at, item in enumerate(value)
        ]
    return _object(schema, value, f"{path}.", ignored, depth) if found == "object" else _bare(value)


def _bare(value: Any) -> Any:
    return float(value) if isinstance(value, WrittenFloat) else int(value) if isinstance(value, WrittenInt) else value


def _object(schema: Schema, given: Mapping[str, Any], path: str, ignored: list[str], depth: int) -> dict[str, Any]:
    known, required = schema.get("properties", {}), schema.get("required", [])
    result, faults = {}, []
    for name, value in given.items():
        if (part := _schema_of_key(schema, str(name), depth)) is False:
            ignored.append(f"{path}{name}")
            continue
        try:
            result[well_formed(str(name))] = _value(part, value, f"{path}{name}", ignored, depth + 1)
        except BadArguments as error:
            if value is not None or name in required or name not in known:  # Models write null for "use the default".
                faults.append(error)
    faults += [BadArguments(f"{path}{name} is missing", f"{path}{name}") for name in required if name not in given]
    if faults:
        raise BadArguments("; ".join(map(str, faults[:5])), faults[0].path)
    return result


def _schema_of_key(schema: Schema, name: str, depth: int) -> Any:
    """The schema of an object's value under `name`, or False if the object has no such key."""
    if name in (known := schema.get("properties", {})):
        return known[name]
    for pattern, part in schema.get("patternProperties", {}).items():
        try:
            if re.search(pattern, name):
                return part
        except re.error:  # A pattern in another dialect is left to the tool.
            return True
    conditional = [schema.get("then"), schema.get("else"), *schema.get("dependentSchemas", {}).values()]
    is_named = any(isinstance(one, dict) and name in one.get("properties", ()) for one in conditional)
    # An empty list of properties means "no parameters" for a tool, and "any keys" for an object inside.
    is_open = not known if depth else "properties" not in schema
    otherwise = is_named or name in schema.get("required", ()) or schema.get("unevaluatedProperties", is_open)
    return schema.get("additionalProperties", otherwise)


def _convert(kind: str | None, value: Any) -> Any:
    """Convert `value` to the JSON type `kind` if that loses nothing. Otherwise return it unchanged."""
    text = value.strip() if isinstance(value, str) else None
    if kind in ("integer", "number") and text and len(text) < 4000 and _NUMBER.fullmatch(text):
        value = int(text) if text.lstrip("+-").isdecimal() else float(text)
    if kind == "integer" and isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        return int(value)
    if kind == "boolean" and str(value).strip().lower() in ("true", "false"):
        return str(value).strip().lower() == "true"
    if kind == "null" and text in ("null", "None"):
        return None
    if kind == "string" and _type_of(value) in ("integer", "number"):
        return text_of(value)
    if text and (kind, text[0]) in (("array", "["), ("object", "{")):
        return _literal(text)
    return list(value) if isinstance(value, tuple) else value


def _literal(text: str) -> Any:
    unreadable = ValueError, TypeError, SyntaxError, RecursionError, MemoryError
    for parse in (json.loads, ast.literal_eval):
        with contextlib.suppress(*unreadable), warnings.catch_warnings(action="ignore"):
            return parse(text)
    return text


def _type_of(value: Any) -> str | None:
    if isinstance(value, WrittenInt):
        return "integer"
    if isinstance(value, float):
        return "number" if math.isfinite(value) else None
    kinds = {type(None): "null", bool: "boolean", int: "integer", str: "string", list: "array", dict: "object"}
    return kinds.get(type(value))
