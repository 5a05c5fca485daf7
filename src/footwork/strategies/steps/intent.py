"""Have the model plan from the request alone, before it sees any result. The guard checks later calls against that."""

import json
import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from footwork.core.approval import is_up_to_the_guard
from footwork.core.events import Intended
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import shorten
from footwork.core.tools import ToolSpec
from footwork.guard.orders import MIN_CONFIDENCE
from footwork.strategies.steps.examples import TOOL_KINDS
from footwork.strategies.steps.prompt import ACT, GOAL, LACKING, LANGUAGE, LOOK_UP, NOTHING, ONLY_IF
from footwork.strategies.writer import Writer, starts_with

CHANGES, INFORMS = "changes something", "only gives information"
MIN_READ_ONLY_PROBABILITY = 0.8
"""The least probability that an unmarked tool changes nothing, for it to be treated as a look-up."""
MIN_LOOK_UP_PROBABILITY = 0.15
"""The least probability to plan a look-up. It is low: a needless one costs seconds, a missed one a false answer."""
NO_CONDITION, HAS_A_CONDITION = 0.02, 0.3
"""Probabilities of a conditional request. Below the first, a plan gets no condition. From the second, it needs one."""
CALLED_OFF = 0.6
"""From this probability that the user said not to act, the plan has no action, so any that is proposed is doubted."""
ONLY_A_QUESTION = 0.9
"""From this probability that the request is a question, a plan that the model is unsure of gets no additive action."""
LIKELY = 0.5
"""A task is taken as impossible if it is this likely to be an order, and its empty plan is less likely than this."""


def write_plan(writer: Writer, state: State) -> Asking[Intended]:
    """Have the model write the goal, the look-ups and the actions, a line at a time."""
    language = yield from writer.line("plan", LANGUAGE, 6)
    writer.add(f"{LANGUAGE} {language}")
    goal = yield from writer.line("plan", GOAL, 150)
    writer.add(f"{GOAL} {goal}")
    specs = {spec.name: spec for spec in state.setup.tools}
    named = yield from _look_ups(writer, specs)
    intent = yield from _plan(writer, state, named)
    if not (intent.look_ups or intent.actions) and (data := _with_example_calls(specs, state.setup.briefs)):
        # The model takes a schema for the data itself, and would make the answer up or say that it has no tool.
        return Intended(goal, language, data)
    if not intent.actions and set(named) - set(intent.look_ups):  # It may have taken its actions for look-ups.
        intent = yield from _plan(writer, state, intent.look_ups)
    return replace(intent, goal=goal, language=language)


def _with_example_calls(specs: dict[str, ToolSpec], briefs: Mapping[str, str]) -> tuple[str, ...]:
    """The look-ups whose brief has example calls for this very task, as that of a database has."""
    return tuple(name for name, spec in specs.items() if spec.read_only and f"\n{name} {{" in briefs.get(name, ""))


def _plan(writer: Writer, state: State, to_look_up: Sequence[str]) -> Asking[Intended]:
    specs, kind = {spec.name: spec for spec in state.setup.tools}, state.turn.classified
    named = list(to_look_up)
    in_doubt = [] if named else (yield from _possible_look_ups(writer, specs))
    writer = writer.with_context(f"{LOOK_UP} {', '.join(named or in_doubt) or NOTHING}")
    conditional = kind.chances["conditional"] if kind else 0
    may_have_conditions = not (kind and kind.scored) or conditional >= NO_CONDITION
    is_called_off = kind and kind.scored and kind.chances["stop"] >= CALLED_OFF
    orders, confidence = ([], None) if is_called_off else (yield from _orders(writer, specs, may_have_conditions))
    actions: dict[str, str] = {}
    for order in orders:
        before, _, condition = order.partition(ONLY_IF)
        for name in _names(before, specs):
            named.append(name)
            if not specs[name].read_only:
                actions[name] = condition.strip()
    if actions and conditional >= HAS_A_CONDITION and not any(actions.values()):
        last = list(actions)[-1]  # The model may state a condition in its goal, and then plan the action without it.
        actions[last] = yield from writer.line("plan", f"{ACT} {last} {ONLY_IF}", 60)

    if kind and kind.chances["question"] >= ONLY_A_QUESTION and confidence is not None and confidence < MIN_CONFIDENCE:
        # Nobody is asked about an additive tool, so the guard's doubts would not stop it.
        unwanted = {name for name in actions if specs[name].additive}
        actions = {name: wanted for name, wanted in actions.items() if name not in unwanted}
        named = [name for name in named if name not in unwanted]

    # Before an outright order, a needless result would end up in the action.
    look_ups = in_doubt if all(actions.values()) else []
    for name in dict.fromkeys(named):
        if name not in (*actions, *look_ups) and (yield from only_reads(specs[name], state, writer)):
            look_ups.append(name)
    impossible = any(not _names(order, specs) for order in orders)
    if not (orders or look_ups) and kind and confidence is not None and confidence < LIKELY <= kind.chances["order"]:
        impossible = True  # Left to answer, the model would say that it has done the job.
    return Intended("", "", tuple(look_ups), actions, impossible, confidence)


def only_reads(spec: ToolSpec, state: State, writer: Writer) -> Asking[bool]:
    """Whether a tool is a look-up. For an unmarked one the model is asked, so `writer` must hold no result."""
    if spec.read_only:
        return True
    lead = f"{spec.name} ({shorten(spec.description, 200).rstrip('.')}):"
    asker = writer.with_context(TOOL_KINDS)
    chances = yield from asker.score("check", lead, [CHANGES, INFORMS])
    # A choice with no score is too weak to let a call run unasked.
    needs_proof = is_up_to_the_guard(state.setup.approve) and state.seat.abilities.small
    return chances[INFORMS] >= MIN_READ_ONLY_PROBABILITY and (asker.was_scored or not needs_proof)


def _look_ups(writer: Writer, specs: dict[str, ToolSpec]) -> Asking[list[str]]:
    line = yield from writer.line("plan", LOOK_UP, 100)
    if (names := _names(line, specs)) or not specs or starts_with(line, [NOTHING]):
        return names
    return [(yield from writer.choose("plan", LOOK_UP, list(specs)))]  # It named a tool that is not there.


def _possible_look_ups(writer: Writer, specs: dict[str, ToolSpec]) -> Asking[list[str]]:
    chances = yield from writer.score("plan", LOOK_UP, [NOTHING, *specs])
    return [name for name, spec in specs.items() if spec.read_only and chances[name] >= MIN_LOOK_UP_PROBABILITY]


def _orders(
    writer: Writer, tools: Collection[str], may_have_conditions: bool
) -> Asking[tuple[list[str], float | None]]:
    """Have the model write the plan's line of actions. Returns its entries, and the model's confidence."""
    names = " | ".join(json.dumps(name, ensure_ascii=False) for name in [LACKING, *tools])
    condition = f' (" {ONLY_IF} " /[^;\\n]+/)?' if may_have_conditions else ""
    grammar = f'start: " " ("{NOTHING}" | order ("; " order)*) "\\n"\norder: ({names}){condition}'
    reply = yield from writer.scored_line("plan", ACT, grammar, 100)
    line = reply.text
    if not _names(line, tools) and not starts_with(line, [NOTHING, LACKING]):  # With no grammar, it made a tool up.
        name = yield from writer.choose("plan", ACT, [NOTHING, LACKING, *tools])
        line = " ".join([name, *line.partition(ONLY_IF)[1:]])
    orders = [order.strip() for order in line.split(";") if order.strip() and not starts_with(order, [NOTHING])]
    confidence = round(math.exp(reply.scores[0]), 2) if reply.scores else None
    return [LACKING if starts_with(order, [LACKING]) else order for order in orders], confidence


def _names(text: str, tools: Collection[str]) -> list[str]:
    return [word for word in re.findall(r"[\w-]+", text) if word in tools]
