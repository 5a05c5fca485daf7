"""BFCL's AST rules for Python: the right calls in any order, with values of the right type among those accepted."""

import re
from collections.abc import Sequence
from typing import Any

from benchmarks.bfcl.cases import Answer, Case

Call = tuple[str, dict[str, Any]]

TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}
OMITTED = ""


def failure(case: Case, calls: Sequence[Call]) -> str | None:
    """Why the calls are wrong, or None if they are right. The reason gives away nothing of the case."""
    if len(calls) != len(case.answers):
        return "too many calls" if len(calls) > len(case.answers) else "too few calls" if calls else "no call"
    schemas = {tool["name"]: tool["parameters"] for tool in case.tools}
    left = list(calls)
    for answer in case.answers:
        faults = [_fault(call, answer, schemas[answer[0]]) for call in left]
        if None not in faults:
            return faults[0]
        del left[faults.index(None)]
    return None


def _fault(call: Call, answer: Answer, schema: dict[str, Any]) -> str | None:
    (name, arguments), (wanted, accepted) = call, answer
    if name != wanted:
        return "wrong tool"
    needed = {*schema.get("required", []), *(key for key, values in accepted.items() if OMITTED not in values)}
    if needed - arguments.keys():
        return "missing argument"
    for key, value in arguments.items():
        if key not in schema["properties"] or key not in accepted:
            return "unexpected argument"
        if fault := _value_fault(value, accepted[key], schema["properties"][key]):
            return fault
    return None


def _value_fault(value: Any, accepted: list[Any], schema: dict[str, Any]) -> str | None:
    declared = TYPES[schema["type"]]
    item = TYPES[schema["items"]["type"]] if declared is list else None
    if declared is float and type(value) is int:  # BFCL allows this for an argument, but not inside a list.
        value = float(value)
    if not _well_typed(value, accepted, declared, item):
        return "wrong type"

    if _type_of(accepted) not in (declared, None):  # The answer names a variable, which must be given exactly.
        right = value in accepted
    elif declared is dict:
        right = any(_same_object(value, option) for option in accepted)
    elif item is dict:
        right = any(len(value) == len(option) and all(map(_same_object, value, option)) for option in accepted)
    elif declared is list:
        right = any([*map(_plain, value)] == [*map(_plain, option)] for option in accepted)
    else:
        right = _plain(value) in map(_plain, accepted)
    return None if right else "wrong value"


def _well_typed(value: Any, accepted: list[Any], declared: type, item: type | None = None) -> bool:
    if type(value) is list and item:
        return (
            any(
                type(option) is not list or all(_well_typed(each, option, item) for each in value)
                for option in accepted
            )
            or _type_of(accepted) is list
        )
    return type(value) in (declared, _type_of(accepted))


def _type_of(accepted: list[Any]) -> type | None:
    return next((type(option) for option in accepted if option != OMITTED), None)


def _same_object(value: Any, accepted: Any) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(accepted, dict)
        and all(key in accepted and _plain(inner) in map(_plain, accepted[key]) for key, inner in value.items())
        and all(key in value or OMITTED in options for key, options in accepted.items())
    )


def _plain(value: Any) -> Any:
    """Strings are compared without case, spaces and some punctuation."""
    return re.sub(r"[ ,./\-_*^]", "", value).lower().replace("'", '"') if isinstance(value, str) else value
