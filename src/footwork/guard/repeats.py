"""Checks for repeated calls. An exact repeat of a successful effect is stopped in `core.moves`, for every model."""

from typing import Any

from footwork.core.findings import Finding
from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.text import is_prose, shorten
from footwork.core.turn import Call, call_key


def made_already(state: State, call: Call) -> Finding | None:
    """Flag an identical call, unless an effect since then could have changed its result."""
    for earlier in reversed([one for one in state.turn.calls if not one.problem]):
        if (earlier.status == "ok" and not earlier.is_look_up) or earlier.is_uncertain:
            break
        if earlier.key == call.key and not earlier.correction:  # The correction may have been "check first".
            # A failed effect is only a doubt: a retry may work, but the first try may have partly run.
            is_a_retry = earlier.status == "failed" and not call.is_look_up
            return Finding("failed_before" if is_a_retry else "made_already", {"tool": call.name})
    return None


def nearly_a_repeat(state: State, call: Call) -> Finding | None:
    """Flag a call that repeats the tool's last effect, with only added arguments or reworded prose."""
    spec = state.spec(call.name)
    for earlier in [one for one in state.turn.actions if one.name == call.name][-1:]:
        old, new = spec.without_defaults(earlier.arguments), spec.without_defaults(call.arguments)
        if earlier.key != call.key and not spec.repeatable and _does_again(old, new, state.turn.task):
            return Finding("nearly_a_repeat", {"call": shorten(call_text(earlier.name, earlier.arguments), 100)})
    return None


def _does_again(old: dict[str, Any], new: dict[str, Any], task: str) -> bool:
    reworded = {
        name
        for name, value in new.items()
        if (is_prose(value) or is_prose(old.get(name))) and str(value).casefold() not in task.casefold()
    }
    done = _items({name: value for name, value in old.items() if name not in reworded})
    return bool(done) and done <= _items(new)


def _items(arguments: dict[str, Any]) -> set[str]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in arguments.items()}
    return {call_key("", {name: item}) for name, items in lists.items() for item in items}
