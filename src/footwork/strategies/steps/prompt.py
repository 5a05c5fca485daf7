"""The prompt: one plain document of worked records, whose last record is the run so far.

In its chat format a small model would rather talk than call. As the next line of a record, it calls readily.
"""

from collections.abc import Sequence
from dataclasses import replace

from footwork.core.events import Intended, Outcome, Setup
from footwork.core.lesson import Lesson
from footwork.core.model import Message
from footwork.core.notation import signature
from footwork.core.state import State, Step, Turn
from footwork.core.text import as_json, clip, shorten, split_task, tokens
from footwork.core.tools import FOR_THIS_REQUEST, ToolSpec
from footwork.strategies.history import observation
from footwork.strategies.steps.examples import EXAMPLES
from footwork.strategies.steps.results import excerpt, readable

LANGUAGE, GOAL, LOOK_UP, ACT = "Reply in:", "Goal, with every detail:", "Look up with:", "Act with:"
NOTHING, LACKING, ONLY_IF = "nothing", "a tool that I lack", "only if"
CHECK = "Check: is it true that {}?"
ENDINGS: dict[str, Outcome] = {"Answer": "completed", "Ask": "asked", "Decline": "gave_up"}
LONGEST_TEXT = 1500
"""Tokens of one result or attached text that the model reads. Passed by reference, it is whole."""


def standing(setup: Setup, room: int) -> tuple[Message, ...]:
    """What is the same in every run, and so is cached. With many tools or little room, it says less."""
    briefs = {name: text.partition(FOR_THIS_REQUEST)[0] for name, text in setup.briefs.items()}
    lasting = replace(setup, briefs=briefs).guidance
    instructions = f"# Instructions\n{lasting}\n\n" if lasting else ""
    first_half, opening = EXAMPLES.rpartition("# Tools to look")[0], EXAMPLES.partition("# Tools")[0]
    for examples, brief in ((EXAMPLES, False), (EXAMPLES, True), (first_half, True), (opening, True)):
        tools = _tool_list(setup.tools, brief)
        if tokens(examples + tools + instructions) <= room * 7 // 8:
            break
    return tuple(Message("system", part) for part in (examples, tools, instructions) if part)


def _hints(setup: Setup, intent: Intended) -> str:
    """What the planned tools' briefs say about this task alone. Seen before the plan, it would decide the plan."""
    planned = (*intent.look_ups, *intent.actions)
    said = (text.partition(FOR_THIS_REQUEST)[2] for name, text in setup.briefs.items() if name in planned)
    return "".join(_line("Note", text) for text in said if text)


def solved(lessons: Sequence[Lesson], state: State) -> str:
    """Lessons as records. They have no line of orders, as a lesson does not say which had a condition."""
    lines = []
    for lesson in lessons:
        lines.append(_line("Request", lesson.task))
        if look_ups := dict.fromkeys(call.name for call in lesson.calls if state.spec(call.name).read_only):
            lines.append(f"{LOOK_UP} {', '.join(look_ups)}\n")
        for call in lesson.calls:
            lines += [_line("Call", f"{call.name} {as_json(call.arguments)}"), _line("Result", readable(call.result))]
        ending = next(word for word, outcome in ENDINGS.items() if outcome == lesson.outcome)
        lines += [_line(ending, lesson.answer), "\n"]
    return "".join(lines)


def request(state: State, budget: int) -> list[str]:
    """The record up to the request. It holds no result and no attached text, as the orders are read from it."""
    earlier: list[str] = []
    room = budget // 4
    for turn in reversed(state.turns[:-1]):
        lines = _line("Earlier request", clip(split_task(turn.task)[0], 200))
        lines += _line("Earlier reply", clip(turn.said or "(none)", 200))
        room -= tokens(lines)
        if room < 0 and earlier:
            break
        earlier.insert(0, lines)
    asked, attached = split_task(state.turn.task)
    date = f"Today is {state.turn.started.today}.\n\n" if state.turn.started.today else ""
    return [date, *earlier, _line("Request", asked + " [text attached]" * bool(attached))]


def record(state: State, intent: Intended, budget: int) -> list[str]:
    """The whole record. Results get shorter until it fits in `budget` tokens."""
    opening = [*request(state, budget), _plan(intent), _hints(state.setup, intent)]
    each = LONGEST_TEXT
    while True:
        parts = [*opening, *_material(state, each), *(_step(step, state.turn, each) for step in state.turn.steps)]
        if each < 64 or sum(map(tokens, parts)) <= budget:
            return parts
        each //= 2


def reminder(untried: Sequence[ToolSpec]) -> str:
    return _line("Note", f"These tools are not tried yet:\n{_describe(untried, brief=True)}").rstrip()


def _plan(intent: Intended) -> str:
    orders = [f"{name} {ONLY_IF} {condition}" if condition else name for name, condition in intent.actions.items()]
    orders += [LACKING] * intent.impossible
    # The goal may have lost a detail, so it is shown only where there is work to steer.
    goal = [f"{GOAL} {intent.goal}"] if intent.look_ups or orders else []
    tools = [f"{LOOK_UP} {', '.join(intent.look_ups) or NOTHING}", f"{ACT} {'; '.join(orders) or NOTHING}"]
    return "".join(f"{line}\n" for line in [f"{LANGUAGE} {intent.language}", *goal, *tools])


def _material(state: State, budget: int) -> list[str]:
    """What the request may refer to: the last calls of the conversation, and the latest attached text."""
    calls = [call for turn in state.turns[-4:-1] for call in turn.calls if call.status == "ok" or call.made][-3:]
    lines = []
    for call in calls:
        result = excerpt(readable(call.result or observation(call, budget)), state.turn.task, budget // 3)
        lines.append(_line("Earlier call", f"{call.name} {clip(as_json(call.arguments), 60)} gave {result}"))
    if text := attached_text(state):
        lines.append(_line("Attached <text>", excerpt(text, split_task(state.turn.task)[0], budget)))
    return lines


def attached_text(state: State) -> str:
    return next(filter(None, (split_task(turn.task)[1] for turn in reversed(state.turns[-3:]))), "")


def _step(step: Step, turn: Turn, budget: int) -> str:
    if (conclusion := step.conclusion) and conclusion.action and turn.intent:
        lead = CHECK.format(turn.intent.actions.get(conclusion.action, ""))
        verdict = f"{lead} {conclusion.text}\nVerdict: {'no' if conclusion.kind == 'skipped' else 'yes'}\n"
        return verdict if step in turn.planned_steps else ""  # An earlier plan had another condition.
    if not step.calls:
        return _line("Note", conclusion.text if conclusion else step.hint)
    lines = [_line("Thought", step.thought)] if step.thought else []
    for call in step.calls:
        if call.problem:  # Shown a call that it must not make, the model would copy it.
            lines.append(_line("Note", call.problem))
            continue
        result = readable(observation(call, tokens(call.result or "")))
        about = f"{split_task(turn.task)[0]} {as_json(call.arguments)[:200]}"
        lines.append(_line("Call", f"{call.name} {clip(as_json(call.arguments), max(budget // 5, 60))}"))
        lines.append(_line("Result", excerpt(result, about, budget)))
    return "".join(lines)


def _line(label: str, text: str) -> str:
    """Later lines are indented, so that no text can pass for a line of the record."""
    return f"{label}: " + "\n  ".join(text.strip().splitlines()) + "\n"


def _tool_list(tools: Sequence[ToolSpec], brief: bool) -> str:
    """Under two headings, the model seldom takes a look-up for an action. Unmarked tools may be of either kind."""
    readers = [spec for spec in tools if spec.read_only]
    others = [spec for spec in tools if not spec.read_only]
    if not readers:
        return f"# Tools\n{_describe(tools, brief)}\n\n"
    return f"# Tools to look up with\n{_describe(readers, brief)}\n# Tools to act with\n{_describe(others, brief)}\n\n"


def _describe(tools: Sequence[ToolSpec], brief: bool) -> str:
    lines = []
    for spec in tools:
        lines.append(f"{signature(spec)}: {shorten(spec.description, 100 if brief else 600)}".removesuffix(": "))
        described = {name: one["description"] for name, one in spec.properties.items() if "description" in one}
        lines += [f"  {name}: {shorten(str(text), 300)}" for name, text in described.items() if not brief]
    return "\n".join(lines) or "(none)"
