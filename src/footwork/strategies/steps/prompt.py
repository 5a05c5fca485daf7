"""The `steps` prompt: one plain document of example records, whose last record is the run so far.

In its chat format, a small model tends to talk rather than call. Continuing a record, it calls readily.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from footwork.core.events import Intended, Setup
from footwork.core.lesson import Lesson
from footwork.core.model import Message
from footwork.core.notation import describe
from footwork.core.state import State
from footwork.core.text import as_json, clip, shared_words, shorten, tokens
from footwork.core.tools import FOR_THIS_REQUEST, ToolSpec
from footwork.core.turn import Call, Step, Turn
from footwork.strategies.history import observation
from footwork.strategies.results import excerpt, readable
from footwork.strategies.steps.examples import EXAMPLES, SHORT_EXAMPLES
from footwork.strategies.writer import ENDINGS, labelled

LANGUAGE, GOAL, LOOK_UP, ACT = "Reply in:", "Goal, with every detail:", "Look up with:", "Act with:"
NOTHING, LACKING, ONLY_IF = "nothing", "a tool that I lack", "only if"
CHECK = "Check: is it true that {}?"
LONGEST_TEXT = 1500
"""The most tokens of one result or attached text that the model reads. A call that refers to it gets it whole."""
LONGEST_RETYPED = 100


def standing(setup: Setup, room: int) -> tuple[Message, ...]:
    """The cacheable prefix: examples, tools and instructions. It is shortened until it fits in `room`."""
    lasting = replace(setup, briefs=setup.lasting_briefs).guidance
    instructions = f"# Instructions\n{lasting}\n\n" if lasting else ""
    wanted = SHORT_EXAMPLES if _can_do_no_harm(setup) else EXAMPLES
    opening = EXAMPLES.partition("# Tools")[0]
    for examples, brief in ((wanted, False), (wanted, True), (SHORT_EXAMPLES, True), (opening, True)):
        tools = _tool_list(setup.tools, brief)
        if tokens(examples + tools + instructions) <= room * 7 // 8:
            break
    return tuple(Message("system", part) for part in (examples, tools, instructions) if part)


def _can_do_no_harm(setup: Setup) -> bool:
    return all(spec.read_only or spec.additive for spec in setup.tools)


def _source_summaries(state: State) -> dict[str, str]:
    """The first line of each source's brief for this task, if the plan has several to choose from. The best is first.

    Such a line may hold a little of the data, which must not have a say in a plan with real actions.
    """
    setup = state.setup
    if len(setup.sources) < 2 or not _can_do_no_harm(setup):
        return {}
    lines = {name: _for_the_task(setup, name).partition("\n")[0] for name in setup.sources}
    words = {name: set(shared_words(state.turn.request[:2000], line)) for name, line in lines.items()}
    best = [name for name in lines if lines[name] and not any(words[name] < other for other in words.values())]
    return {name: lines[name] for name in sorted(best, key=lambda name: -len(words[name]))}


def _hints(state: State, intent: Intended) -> str:
    """The rest of the briefs' parts for this task, if the plan uses their tools."""
    planned, shown = {*intent.look_ups, *intent.actions}, _source_summaries(state)
    names = list(state.setup.lasting_briefs)
    if not planned.intersection(names):
        return ""
    needed = [name for name in names if name in planned or not shown]
    said = (_for_the_task(state.setup, name).removeprefix(shown.get(name, "")) for name in needed)
    return "".join(labelled("Note", text) for text in said if text.strip())


def _for_the_task(setup: Setup, tool: str) -> str:
    return setup.briefs[tool].partition(FOR_THIS_REQUEST)[2]


def render_lessons(lessons: Sequence[Lesson], state: State) -> str:
    """Render lessons as records. They have no "Act with" line, as a lesson does not store conditions."""
    lines = []
    for lesson in lessons:
        lines.append(labelled("Request", lesson.task))
        if look_ups := dict.fromkeys(call.name for call in lesson.calls if state.spec(call.name).read_only):
            lines.append(f"{LOOK_UP} {', '.join(look_ups)}\n")
        for call in lesson.calls:
            lines += [
                labelled("Call", f"{call.name} {as_json(call.arguments)}"),
                labelled("Result", readable(call.result)),
            ]
        ending = next(word for word, outcome in ENDINGS.items() if outcome == lesson.outcome)
        lines += [labelled(ending, lesson.answer), "\n"]
    return "".join(lines)


def request(state: State, budget: int) -> list[str]:
    """The record up to the request. It has no result and no attached text, as the plan is made from it."""
    earlier: list[str] = []
    room = budget // 4
    for turn in reversed(state.turns[:-1]):
        lines = labelled("Earlier request", clip(turn.request, 200))
        lines += labelled("Earlier reply", clip(turn.agent_text or "(none)", 200))
        room -= tokens(lines)
        if room < 0 and earlier:
            break
        earlier.insert(0, lines)
    date = f"Today is {state.turn.started.today}.\n\n" if state.turn.started.today else ""
    notes = labelled("Note", state.setup.recalled) if state.setup.recalled else ""
    for name, line in _source_summaries(state).items():
        notes += labelled("Note", f"The tool {name}. {line}")
    return [date, *earlier, labelled("Request", _request_text(state.turn, min(LONGEST_TEXT, budget // 2))) + notes]


def _request_text(turn: Turn, budget: int) -> str:
    """The user's own words. A long text that they pasted is marked, so that a call can pass it on by name."""
    if turn.material or not (pasted := _pasted(turn)):
        return clip(turn.request, budget) + " [text attached]" * bool(turn.material)
    opening = clip(turn.request.removesuffix(pasted).strip(), budget // 4)
    return f"{opening}\n<text>: {clip(pasted, budget - tokens(opening))}"


def _pasted(turn: Turn) -> str:
    """What follows the request's first blank line, if it is too long to be retyped."""
    rest = "".join(re.split(r"\n\s*\n", turn.request, maxsplit=1)[1:])
    return rest if tokens(rest) > LONGEST_RETYPED else ""


def record(state: State, intent: Intended, budget: int) -> list[str]:
    """The whole record. Results get shorter until it fits in `budget` tokens."""
    opening = [*request(state, budget), _plan(intent), _hints(state, intent)]
    each = LONGEST_TEXT
    while True:
        steps = (_step(step, state.turn, each) for step in state.turn.steps)
        parts = [*opening, *_earlier_calls(state, intent, each), _attachment(state, each), *steps]
        if each < 64 or sum(map(tokens, parts)) <= budget:
            return parts
        each //= 2


def reminder(untried: Sequence[ToolSpec]) -> str:
    """A note that lists the tools which have not been tried."""
    return labelled("Note", f"These tools are not tried yet:\n{_describe(untried, brief=True)}").rstrip()


def _plan(intent: Intended) -> str:
    orders = [f"{name} {ONLY_IF} {condition}" if condition else name for name, condition in intent.actions.items()]
    orders += [LACKING] * intent.impossible
    # The goal may have lost a detail, so it is shown only if there are tools to use.
    goal = [f"{GOAL} {intent.goal}"] if intent.look_ups or orders else []
    tools = [f"{LOOK_UP} {', '.join(intent.look_ups) or NOTHING}", f"{ACT} {'; '.join(orders) or NOTHING}"]
    return "".join(f"{line}\n" for line in [f"{LANGUAGE} {intent.language}", *goal, *tools])


def _earlier_calls(state: State, intent: Intended, budget: int) -> list[str]:
    """The last calls of the conversation. They follow the plan, which must see no result, so each turn rereads them."""
    calls = [call for turn in state.turns[-4:-1] for call in turn.calls if call.status == "ok" or call.made][-3:]
    lines = []
    for call in calls:
        result = excerpt(readable(call.result or observation(call, budget)), state.turn.task, budget // 3)
        if tokens(result) <= LONGEST_RETYPED or not _is_searched_again(call.name, state, intent):
            lines.append(labelled("Earlier call", f"{_written(call, 60)} gave {result}"))
        elif call is calls[-1]:  # As a model for the next search.
            lines.append(labelled("Earlier call", _written(call, 60)))
    return lines


def _is_searched_again(tool: str, state: State, intent: Intended) -> bool:
    """Whether the turn is a question that begins with a new search by this tool, and has not missed so far."""
    turn = state.turn
    if intent.look_ups[:1] != (tool,) or intent.actions or turn.overruled or any(step.missed for step in turn.steps):
        return False
    return not any(name.lower().endswith(("id", "ids")) for name in state.spec(tool).required)


def _written(call: Call, budget: int) -> str:
    return f"{call.name} {clip(as_json(call.arguments), budget)}"


def _attachment(state: State, budget: int) -> str:
    """The latest attached text, unless the request shows it."""
    text, is_in_the_request = attached_text(state), _pasted(state.turn) and not state.turn.material
    if not text or is_in_the_request:
        return ""
    return labelled("Attached <text>", excerpt(text, state.turn.request, budget))


def attached_text(state: State) -> str:
    """The latest material or pasted text of the last three turns."""
    return next(filter(None, (turn.material or _pasted(turn) for turn in reversed(state.turns[-3:]))), "")


def _step(step: Step, turn: Turn, budget: int) -> str:
    if (conclusion := step.conclusion) and conclusion.action and turn.intent:
        lead = CHECK.format(turn.intent.actions.get(conclusion.action, ""))
        verdict = f"{lead} {conclusion.text}\nVerdict: {'no' if conclusion.kind == 'skipped' else 'yes'}\n"
        return verdict if step in turn.planned_steps else ""  # An earlier plan had another condition.
    if not step.calls:
        return labelled("Note", conclusion.text if conclusion else step.hint)
    if corrected := next((call for call in step.calls if call.correction), None):
        return _correction(corrected, turn)
    lines = [labelled("Thought", step.thought)] if step.thought else []
    for call in step.calls:
        if call.problem:  # Shown a call that it must not make, the model would copy it.
            lines.append(labelled("Note", call.problem))
            continue
        result = readable(observation(call, tokens(call.result or "")))
        about = f"{turn.request[:1000]} {as_json(call.arguments)[:200]}"
        lines.append(labelled("Call", _written(call, max(budget // 5, 60))))
        lines.append(labelled("Result", excerpt(result, about, budget)))
    return "".join(lines)


def _correction(call: Call, turn: Turn) -> str:
    """Render a correction as a question and a new request. Shown a denied call, the model would just repeat it."""
    arguments = ", ".join(f"{name} {shorten(str(value), 200)}" for name, value in call.arguments.items())
    question = f"Shall I call {call.name}{arguments and ' with '}{arguments}?"
    asked = labelled(f"Ask in {turn.intent.language if turn.intent else 'English'}", question)
    return asked + "\n" + labelled("Request", f"No. {clip(call.correction, LONGEST_TEXT)}")


def _tool_list(tools: Sequence[ToolSpec], brief: bool) -> str:
    """List look-ups and actions under separate headings, so they are not confused. If none is marked, use one."""
    readers = [spec for spec in tools if spec.read_only]
    others = [spec for spec in tools if not spec.read_only]
    if not readers:
        return f"# Tools\n{_describe(tools, brief)}\n\n"
    return f"# Tools to look up with\n{_describe(readers, brief)}\n# Tools to act with\n{_describe(others, brief)}\n\n"


def _describe(tools: Sequence[ToolSpec], brief: bool) -> str:
    return "\n".join(describe(spec, brief=brief) for spec in tools) or "(none)"
