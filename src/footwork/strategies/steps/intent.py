"""Before it sees any result, the model says what the request orders. Only that may then be done."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from footwork.core.events import Intended
from footwork.core.strategy import Asking
from footwork.core.text import shorten
from footwork.core.tools import ToolSpec
from footwork.strategies.steps.examples import GOAL_KINDS, TOOL_KINDS
from footwork.strategies.steps.prompt import ACT, GOAL, LACKING, LANGUAGE, LOOK_UP, NOTHING, ONLY_IF
from footwork.strategies.steps.writer import Writer, starts_with

CHANGES, INFORMS = "changes something", "only gives information"
WORTH_A_LOOK = 0.15
"""A needless look-up costs seconds, and a missed one a made-up answer. So this much of a chance is enough."""


def read_intent(writer: Writer, tools: Sequence[ToolSpec], briefs: Mapping[str, str]) -> Asking[Intended]:
    language = yield from writer.line("plan", LANGUAGE, 6)
    writer.add(f"{LANGUAGE} {language}")
    goal = yield from writer.line("plan", GOAL, 150)
    writer.add(f"{GOAL} {goal}")
    specs = {spec.name: spec for spec in tools}
    named = yield from _look_ups(writer, specs)
    intent = yield from _plan(writer, specs, goal, named)
    if not (intent.look_ups or intent.actions) and (data := _shown_in_use(specs, briefs)):
        # The model takes a schema for the data itself, and would make the answer up or say that it has no tool.
        return Intended(goal, language, data)
    if not intent.actions and set(named) - set(intent.look_ups):  # It may have taken its actions for look-ups.
        intent = yield from _plan(writer, specs, goal, intent.look_ups)
    return replace(intent, language=language)


def _shown_in_use(specs: dict[str, ToolSpec], briefs: Mapping[str, str]) -> tuple[str, ...]:
    """The look-ups whose brief has example calls for this very task, as that of a database has."""
    return tuple(name for name, spec in specs.items() if spec.read_only and f"\n{name} {{" in briefs.get(name, ""))


def _plan(writer: Writer, specs: dict[str, ToolSpec], goal: str, to_look_up: Sequence[str]) -> Asking[Intended]:
    named = list(to_look_up)
    in_doubt = [] if named else (yield from _in_doubt(writer, specs))
    writer = writer.aside(f"{LOOK_UP} {', '.join(named or in_doubt) or NOTHING}")
    orders = yield from _orders(writer, specs)
    actions: dict[str, str] = {}
    for order in orders:
        before, _, condition = order.partition(ONLY_IF)
        for name in _names(before, specs):
            named.append(name)
            if not specs[name].read_only:
                actions[name] = condition.strip()
    for name in _maybe_conditional(actions, orders):
        actions[name] = yield from _dropped_condition(writer, goal, name)

    # Before an outright order, a needless result would end up in the action.
    look_ups = in_doubt if all(actions.values()) else []
    for name in dict.fromkeys(named):
        if name not in (*actions, *look_ups) and (yield from only_reads(specs[name], writer)):
            look_ups.append(name)
    impossible = any(not _names(order, specs) for order in orders)
    return Intended(goal, "", tuple(look_ups), actions, impossible)


def only_reads(spec: ToolSpec, writer: Writer) -> Asking[bool]:
    """Most users mark no tool as read-only, and their look-ups must work too. `writer` must hold no result."""
    if spec.read_only:
        return True
    lead = f"{spec.name} ({shorten(spec.description, 200).rstrip('.')}):"
    return (yield from writer.aside(TOOL_KINDS).choose("check", lead, [CHANGES, INFORMS])) == INFORMS


def _look_ups(writer: Writer, specs: dict[str, ToolSpec]) -> Asking[list[str]]:
    line = yield from writer.line("plan", LOOK_UP, 100)
    if (names := _names(line, specs)) or not specs or starts_with(line, [NOTHING]):
        return names
    return [(yield from writer.choose("plan", LOOK_UP, list(specs)))]  # It named a tool that is not there.


def _in_doubt(writer: Writer, specs: dict[str, ToolSpec]) -> Asking[list[str]]:
    chances = yield from writer.weigh("plan", LOOK_UP, [NOTHING, *specs])
    return [name for name, spec in specs.items() if spec.read_only and chances[name] >= WORTH_A_LOOK]


def _orders(writer: Writer, tools: Collection[str]) -> Asking[list[str]]:
    """If the line names only tools that are not there, such as the examples', the model chooses from the real ones."""
    line = yield from writer.line("plan", ACT, 100)
    if not _names(line, tools) and not starts_with(line, [NOTHING, LACKING]):
        name = yield from writer.choose("plan", ACT, [NOTHING, LACKING, *tools])
        line = " ".join([name, *line.partition(ONLY_IF)[1:]])
    orders = [order.strip() for order in line.split(";") if order.strip() and not starts_with(order, [NOTHING])]
    return [LACKING if starts_with(order, [LACKING]) else order for order in orders]


def _maybe_conditional(actions: dict[str, str], orders: list[str]) -> list[str]:
    """The last action if none has a condition, and any that is followed by words of another form."""
    last = [] if any(actions.values()) else list(actions)[-1:]
    wordy = [order.split()[0] for order in orders if " " in order]
    return [name for name, condition in actions.items() if not condition and name in (*last, *wordy)]


def _dropped_condition(writer: Writer, goal: str, action: str) -> Asking[str]:
    """The model may state a condition in its goal, and then plan the action without it."""
    asker = writer.apart().aside(GOAL_KINDS)  # With its planned look-ups in sight, most orders seem conditional.
    if (yield from asker.choose("plan", f"{goal.rstrip('.')}:", ["plain", "conditional"])) == "plain":
        return ""
    return (yield from writer.line("plan", f"{ACT} {action} {ONLY_IF}", 60))


def _names(text: str, tools: Collection[str]) -> list[str]:
    return [word for word in re.findall(r"[\w-]+", text) if word in tools]
