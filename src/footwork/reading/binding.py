"""Fit what was written for a call to the tool's parameters."""

import json
import re
from collections.abc import Mapping
from typing import Any

from footwork.core.arguments import BadArguments, Schema, alternatives, coerce
from footwork.core.tools import ToolSpec
from footwork.reading.attempts import ARGUMENT_KEYS, NAME_KEYS, Attempt, Unquoted
from footwork.reading.names import Names, fold
from footwork.reading.result import Problem, Proposal
from footwork.reading.values import CutOff, Malformed, Scanner, TooBig

_EMPTY = re.compile(r"\s*(?:none|null|n/a|\(\s*(?:none)?\)|\[\]|-|无|無)?\s*", re.I)
_OBJECT = re.compile(r"""\s*(?:```\w*+\s*|["'](?=\{))?[{｛][{\s]*+(?:["'“”‘\\}｝]|\w++\s*[:：=]|\Z)""")
_LITERAL = re.compile(r"""["'“‘\[{［｛]""")
_PAIR = re.compile(r"[\s,，;；&(*-]*+(\w++)[ \t]*[=＝:：][ \t]*")
_NEXT_PAIR = re.compile(r"([,，;；&\n])[ \t*-]*+(\w++)[ \t]*([=＝:：])|[ \t](\w++)[=＝]")
_PAIRS_END = re.compile(r"[\s,;)]*+\Z")


def bind(attempt: Attempt, names: Names, scanner: Scanner) -> Proposal | Problem:
    """The call that `attempt` means, or what is wrong with it."""
    if not (tool := names.find(attempt.name)):
        return names.unknown(attempt.name)
    given: dict[str, Any] = {}
    try:
        given = _typed(tool, _arguments(tool, attempt, scanner), scanner)
        return Proposal(tool.name, *coerce({"properties": {}} | tool.parameters, given))
    except Malformed as error:
        return unreadable(error, attempt.name, names)
    except BadArguments as error:
        return Problem("bad-arguments", f"{tool.name}: {error}. Write its input as {_form(tool)}.", tool.name, given)


def unreadable(error: Malformed, name: str, names: Names) -> Problem:
    """The problem with a call whose text could not be scanned."""
    tool = names.find(name)
    name, call = (tool.name, f"The call to {tool.name}") if tool else ("", "The call")
    if isinstance(error, CutOff):
        return Problem("incomplete", f"{call} is cut off: {error}. Write it again in full.", name)
    form = f"its input as {_form(tool)}" if tool else "the tool's name, and its input as one JSON object"
    return Problem("unreadable", f"{call} cannot be read: {error}. Write {form}.", name)


def _form(tool: ToolSpec) -> str:
    def shape(schema: Schema) -> str:
        first = alternatives(schema)[0]
        if 0 < len(options := first.get("enum", ())) <= 8:
            return " | ".join(json.dumps(option, ensure_ascii=False) for option in options)
        return f"<{first.get('type', 'value')}>"

    def pairs(required: bool) -> str:
        chosen = [name for name in tool.properties if (name in tool.required) == required]
        return ", ".join(f'"{name}": {shape(tool.properties[name])}' for name in chosen[:12])

    return f"{{{pairs(True)}}}" + (f" (optional: {pairs(False)})" if pairs(False) else "")


def _arguments(tool: ToolSpec, attempt: Attempt, scanner: Scanner) -> Mapping[str, Any]:
    positional, given = attempt.positional, attempt.given
    if not positional:
        return _named(tool, given, scanner)
    if len(positional) == 1 and not given and _is_arguments(tool, positional[0]):
        return _named(tool, positional[0], scanner)
    if len(positional) > 1 and not given and "array" in _types(tool, _sole(tool)) and len(tool.properties) == 1:
        positional = [positional]
    if len(positional) > len(tool.properties) > 0:
        raise BadArguments(f"{len(positional)} arguments are too many")
    placed = dict(zip(tool.properties, positional, strict=False))
    if twice := placed.keys() & given.keys():
        raise BadArguments(f"{min(twice)} is given twice")
    return {**placed, **given}


def _is_arguments(tool: ToolSpec, value: Any) -> bool:
    return isinstance(value, dict) and (not value or bool(value.keys() & tool.properties.keys()))


def _named(tool: ToolSpec, given: Any, scanner: Scanner, unwrapped: int = 0) -> Mapping[str, Any]:
    """`given` by parameter name, whether it is an object, encoded JSON, pairs or one bare value."""
    if unwrapped > 4:
        raise TooBig("its arguments are wrapped too many times")
    if isinstance(given, Mapping):
        inner = [key for key in given if key not in NAME_KEYS or fold(str(given[key])) != fold(tool.name)]
        is_wrapper = len(inner) == 1 and inner[0] in ARGUMENT_KEYS and not given.keys() & tool.properties.keys()
        if is_wrapper and tool.properties and not tool.parameters.get("additionalProperties"):
            return _named(tool, given[inner[0]], scanner, unwrapped + 1)
        return given
    if given is None or given == []:
        return {}
    if isinstance(given, list) and len(given) == 1 and _is_arguments(tool, given[0]):
        return dict(given[0])
    if isinstance(given, str):
        if not given.strip() or (isinstance(given, Unquoted) and _EMPTY.fullmatch(given.strip())):
            return {}
        if _OBJECT.match(given):
            return _named(tool, Scanner(given, scanner).whole(), scanner, unwrapped + 1)
        if isinstance(given, Unquoted) and (pairs := _pairs(tool, Scanner(given, scanner))):
            return pairs
    if not tool.properties:
        return {}
    if not (sole := _sole(tool)):
        raise BadArguments("each argument needs its name")
    return {sole: given}


def _sole(tool: ToolSpec) -> str:
    """The parameter that a bare value is for, or "" if that is unclear."""
    candidates = tool.required or list(tool.properties)
    leads_with_text = not tool.required and candidates and "string" in _types(tool, candidates[0])
    return candidates[0] if len(candidates) == 1 or leads_with_text else ""


def _pairs(tool: ToolSpec, scanner: Scanner) -> dict[str, Any]:
    """`a=1, b=two` or `a: 1` lines, provided that they start with one of the tool's parameters."""
    known = {fold(name) for name in tool.properties}
    pairs: dict[str, Any] = {}
    while (pair := scanner.take(_PAIR)) and (pairs or fold(pair[1]) in known):
        scanner.spend()
        if scanner.sees(_LITERAL):
            pairs[pair[1]] = scanner.value()
            continue
        end = len(scanner.text)
        for later in _NEXT_PAIR.finditer(scanner.text, scanner.at):
            scanner.spend()
            if fold(later[2] or later[4]) in known or (later[1], later[3]) == (",", "="):
                end = later.start()
                break
        value = scanner.text[scanner.at : end].strip()
        in_parentheses = end == len(scanner.text) and scanner.text.startswith("(")
        pairs[pair[1]], scanner.at = Unquoted(value.removesuffix(")") if in_parentheses else value), end
    if pairs and not scanner.sees(_PAIRS_END):
        raise Malformed("text follows the last argument")
    return pairs


def _types(tool: ToolSpec, name: str) -> set[str]:
    return {str(form["type"]) for form in alternatives(tool.properties.get(name, {})) if "type" in form}


def _typed(tool: ToolSpec, given: Mapping[str, Any], scanner: Scanner) -> dict[str, Any]:
    """`given` under the parameters' own spellings, with text scanned wherever the schema wants something else."""
    properties = tool.properties
    spelling = {fold(name): name for name in properties if name not in given}
    typed = {}
    for key, value in given.items():
        name = key if key in properties else spelling.pop(fold(str(key)), key)
        types = _types(tool, name) if name in properties else set()
        if isinstance(value, str) and "string" not in types and (types or isinstance(value, Unquoted)):
            try:
                value = Scanner(value, scanner).whole()
            except TooBig:
                raise
            except Malformed:
                pass  # It stays text, and the check against the schema says what was wanted.
        typed[name] = str(value) if isinstance(value, Unquoted) else value
    return typed
