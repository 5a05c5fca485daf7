"""A call as it was written, and the two notations that every dialect shares: a JSON object and `name(…)`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from footwork.reading.names import Names
from footwork.reading.values import CutOff, Malformed, Scanner

NAME_KEYS = ("name", "tool", "tool_name", "action", "function", "function_name", "recipient_name", "工具", "行动")
ARGUMENT_KEYS = (
    *("arguments", "parameters", "args", "params", "kwargs", "__arg1", "参数", "行动输入"),
    *("input", "action_input", "tool_input", "tool_args", "tool_arguments", "function_args"),
)
CALL_COST = 50
"""What a call takes from the scanner's budget, which therefore also bounds the number of calls."""

_WRAPPER_KEYS = ("tool_calls", "tool_call", "function_call", "function", "tool_uses", "calls", "action")
_ASIDE_KEYS = {"id", "type", "index", "call_id", "tool_call_id", "thought", "reasoning", "role", "content"}
_IDENTIFIER = re.compile(r"[\w.-]{1,64}")
_NAMED = re.compile(rf"""["'“]?\b(?:{"|".join(NAME_KEYS)})["'”]?\s*[:：]\s*["'“]([\w.-]+)""")
_PYTHON_CALL = re.compile(r"(\[\s*)?(print\()?([^\W\d][\w.-]{0,99}+)[ \t]?(?=[(（])")
_BETWEEN_CALLS = re.compile(r"[\s,;]*+")
_CLOSER = re.compile(r"\s*[\])]")


class Unquoted(str):
    """Text written without quotes, so that only the schema can say whether `5` is a number."""


@dataclass(frozen=True)
class Attempt:
    name: str
    given: Any = None
    """The arguments in whatever form they came: an object, encoded JSON, or one bare value."""
    positional: list[Any] = field(default_factory=list)


class Broken(Exception):
    """A call was begun, and its text cannot be scanned."""

    def __init__(self, error: Malformed, name: str = "") -> None:
        self.error, self.name = error, name


@contextmanager
def calling(name: str) -> Iterator[None]:
    """Lay any scanning error at the door of the tool `name`."""
    try:
        yield
    except Malformed as error:
        raise Broken(error, name) from error


def name_ahead(scanner: Scanner) -> str:
    """The name in the JSON call that starts here, found without scanning it, as it may be broken."""
    match = _NAMED.search(scanner.text, scanner.at, scanner.at + 2000)
    return match[1] if match else ""


def json_calls(scanner: Scanner, names: Names, *, announced: bool) -> list[Attempt]:
    """The calls in the JSON value here. Unless a tag or a label `announced` it, it may be mere data: then none."""
    with calling(name_ahead(scanner)):
        attempts = _in_value(scanner.value(), names, announced)
        scanner.spend(CALL_COST * len(attempts))
        if announced and not attempts:
            raise Malformed("it names no tool")
    return attempts


def python_name(scanner: Scanner) -> str:
    """The first name in the `name(…)` or `[name(…), …]` that starts here, or ""."""
    match = scanner.sees(_PYTHON_CALL)
    return match[3] if match else ""


def python_calls(scanner: Scanner) -> list[Attempt]:
    """The calls in the `name(…)` or `[name(…), …]` that starts here."""
    attempts: list[Attempt] = []
    in_list = scanner.text.startswith("[", scanner.at)
    while head := scanner.take(_PYTHON_CALL):
        with calling(head[3]):
            scanner.spend(CALL_COST)
            positional, keywords = scanner.arguments()
        attempts.append(Attempt(head[3], keywords, positional))
        if head[2]:
            scanner.take(_CLOSER)
        if not in_list:
            return attempts
        scanner.take(_BETWEEN_CALLS)
    if not scanner.take(_CLOSER):
        raise Broken(CutOff("the list of calls has no closing ]"))
    return attempts


def _in_value(value: Any, names: Names, announced: bool) -> list[Attempt]:
    if isinstance(value, list):
        found = [_in_value(item, names, announced) for item in value]
        return [attempt for attempts in found for attempt in attempts] if all(found) else []
    if not isinstance(value, dict):
        return []
    for key in _WRAPPER_KEYS:
        if isinstance(value.get(key), dict | list) and (announced or value.keys() <= {key, *_ASIDE_KEYS}):
            return _in_value(value[key], names, announced)
    attempt = _in_object(value, names, announced)
    return [attempt] if attempt else []


def _in_object(written: dict[str, Any], names: Names, announced: bool) -> Attempt | None:
    keys = {key.lower().replace(" ", "_"): key for key in written}
    name_key = next((keys[key] for key in NAME_KEYS if key in keys and isinstance(written[keys[key]], str)), None)
    if name_key is None:
        name, given = next(iter(written.items()), ("", None))
        if len(written) == 1 and isinstance(given, dict) and (tool := names.find(name)):  # The name is the key.
            return Attempt(name, given) if announced or given.keys() <= tool.properties.keys() else None
        return None

    name = written[name_key]
    tool = names.find(name)
    rest = {key: value for key, value in written.items() if key != name_key}
    others = {key for folded, key in keys.items() if folded not in _ASIDE_KEYS} - {name_key}
    if arguments_key := next((keys[key] for key in ARGUMENT_KEYS if key in keys), None):
        given = written[arguments_key]
        has_call_shape = isinstance(given, dict) or arguments_key in ("arguments", "action_input")
        is_meant = tool or (has_call_shape and (names.means_finish(name) or (names and _IDENTIFIER.fullmatch(name))))
        # With a description beside them, the parameters define a tool rather than call it.
        is_alone = others == {arguments_key} or (tool and "description" not in keys)
        return Attempt(name, given) if announced or (is_meant and is_alone) else None
    fits_flat = tool and others <= tool.properties.keys() and rest.keys() >= set(tool.required)
    return Attempt(name, rest) if announced or fits_flat else None
