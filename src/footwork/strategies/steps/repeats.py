"""Whether a proposed call was made already."""

from typing import Any

from footwork.core.state import State, call_key
from footwork.core.text import is_prose, terms
from footwork.core.tools import ToolSpec
from footwork.strategies.sources import Sources
from footwork.strategies.steps.progress import Progress, brought_news


def is_repeat(spec: ToolSpec, arguments: dict[str, Any], state: State, progress: Progress) -> bool:
    """A look-up may be made again after an action, which may have changed its result."""
    actions, new = progress.intent.actions, spec.without_defaults(arguments)
    if spec.name not in actions and _searches_on(spec.name, arguments, state, progress):
        return True
    for earlier in reversed(progress.made):
        if earlier.name == spec.name:
            old = spec.without_defaults(earlier.arguments)
            had_effect = spec.name in actions and earlier.status == "ok"
            if old == new or (had_effect and _does_again(old, new, progress.turn.task)):
                return not (had_effect and spec.repeatable)
            if had_effect:
                break  # As in on, off, on, it may have undone an earlier call. The core asks a person.
        elif spec.name not in actions and earlier.name in actions:
            break
    return False


def _searches_on(name: str, arguments: dict[str, Any], state: State, progress: Progress) -> bool:
    """Having found the same thing twice, the model may add words of its own to its query until the step limit."""
    last_two = [call for call in progress.made[-2:] if call.name == name and brought_news(call)]
    if len(last_two) < 2 or last_two[0].result != last_two[1].result:
        return False
    old, found = last_two[1].arguments, terms(last_two[1].result or "")  # A bare "Yes." may be true of many things.
    if old.keys() != arguments.keys() or any(f" {old[key]} " not in f" {arguments[key]} " for key in old):
        return False
    longer = [str(arguments[key]) for key in old if arguments[key] != old[key] and terms(str(old[key])) & found]
    return bool(Sources(state).unknown_name(longer, "\n".join(longer)))


def _does_again(old: dict[str, Any], new: dict[str, Any], task: str) -> bool:
    """Whether `new` is `old` with a little added, or in other words of the model's own."""
    reworded = {
        name
        for name, value in new.items()
        if (is_prose(value) or is_prose(old.get(name))) and str(value).casefold() not in task.casefold()
    }
    done = _items({name: value for name, value in old.items() if name not in reworded})
    return bool(done) and done <= _items(new)


def _items(arguments: dict[str, Any]) -> set[str]:
    """Each value with its parameter, and each item of a list by itself."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in arguments.items()}
    return {call_key("", {name: item}) for name, items in lists.items() for item in items}
