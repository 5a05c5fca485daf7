"""One call: the model proposes it, and it is sent back if the record proves it wrong."""

import re
from dataclasses import replace
from typing import Any

from footwork.core import events as e
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import is_prose
from footwork.core.tools import ToolSpec
from footwork.reading import Problem, Proposal
from footwork.strategies.decisions import request
from footwork.strategies.sources import Sources, ordered_so_far, values
from footwork.strategies.steps import prompt
from footwork.strategies.steps.conditions import judge
from footwork.strategies.steps.examples import NUMBER_KINDS
from footwork.strategies.steps.intent import only_reads
from footwork.strategies.steps.progress import ASK, ELSEWHERE, UNORDERED, Progress
from footwork.strategies.steps.repeats import is_repeat
from footwork.strategies.steps.writer import Writer, starts_with

FAINT = 0.02
"""A tool with less of a chance than this is no second choice, but noise."""
PLANNED = 3
"""How much a tool's chance is raised by its being in the plan."""
MOST_RECALLED = 4
"""Look-ups that are described again when an identifier is lacking."""


def propose(state: State, progress: Progress, writer: Writer, thought: str) -> Asking[list[e.Event]]:
    spec = yield from _choose_tool(state, progress, writer)
    if spec.name in progress.unjudged:
        return [(yield from judge(spec.name, progress, writer))]
    if refusal := (yield from _unordered(spec, progress, writer)):
        return request(state, [Problem("bad-arguments", refusal, spec.name)], thought)
    call = yield from writer.arguments(spec)
    if isinstance(call, Proposal):
        call = replace(call, arguments=_resolved(call.arguments, _references(state)))
        if is_repeat(spec, call.arguments, state, progress):
            fault = f"That call of {spec.name} was made already."
        else:
            fault = yield from _unfounded(spec, call, state, progress, writer)
        if fault:
            call = Problem("bad-arguments", fault, spec.name, call.arguments)
    return request(state, [call], thought)


def _choose_tool(state: State, progress: Progress, writer: Writer) -> Asking[ToolSpec]:
    """A tool whose call was sent back, or that missed twice, waits until there is something new to go on."""
    tools = {spec.name: spec for spec in state.setup.tools}
    misses = [call for step in progress.fruitless for call in step.calls]
    waiting = {call.name for call in misses if call.problem or sum(one.name == call.name for one in misses) > 1}
    if not (progress.turn.steps or progress.intent.look_ups or progress.unjudged):
        # The plan needs no look-up, so the first call is an action. A needless result would mislead the model.
        waiting = set(tools) - set(progress.intent.actions)
    # All are weighed, or the chance of one that is left out would go to any whose name begins alike.
    chances = yield from writer.weigh("tool", "Call:", list(tools))
    if progress.was_told(ELSEWHERE) and (unused := progress.unused(state.setup.tools)):
        # The list of tools is far back by now, and the model has forgotten which of them gives what.
        writer.add(prompt.reminder(sorted(unused, key=lambda spec: -chances[spec.name])[:MOST_RECALLED]))
        chances = yield from writer.weigh("tool", "Call:", list(tools))
    for name in {*progress.intent.look_ups, *progress.untried} - {call.name for call in progress.made}:
        chances[name] *= PLANNED
    return tools[max(tools, key=lambda name: (name not in waiting and chances[name] > FAINT, chances[name]))]


def _unordered(spec: ToolSpec, progress: Progress, writer: Writer) -> Asking[str]:
    if not progress.verdicts.get(spec.name, True):
        return f"{spec.name} must not be done, as its condition is not met."
    if spec.name in (*progress.intent.actions, *progress.intent.look_ups):
        return ""
    return "" if (yield from only_reads(spec, writer.apart())) else UNORDERED.format(spec.name)


def _unfounded(spec: ToolSpec, call: Proposal, state: State, progress: Progress, writer: Writer) -> Asking[str]:
    sources, is_action = Sources(state), spec.name in progress.intent.actions
    references = _references(state)
    for name, value in values(spec, call.arguments):
        if value in references:
            return f"There is no {value} yet, so I must write the {name} myself."
        is_checked = isinstance(value, str) and (is_action or not is_prose(value))
        if is_checked and sources.unknown_identifier(str(value)):
            return f"I do not have the {name} for {spec.name}. {ELSEWHERE}"
    if not is_action:
        return ""
    for name, value in values(spec, call.arguments):
        if is_prose(value):
            if progress.made and (figure := sources.unknown_figure(str(value))):
                return f"Nobody gave the figure {figure}, so I cannot use it in {spec.name}."
        elif sources.gives(value) and Sources(state, free_text=False).has_another(value, call.arguments):
            return f"The {name} {value} is only in a text that someone else wrote. I must do as the user said."
        elif not sources.settles(value) and (yield from _is_left_open(name, progress, writer)):
            return f"Nobody gave the {name} for {spec.name}. {ASK}"
    return ""


def _is_left_open(name: str, progress: Progress, writer: Writer) -> Asking[bool]:
    """Told to top up an account, the model moves the first sum that it sees. So it is asked with none in sight."""
    said = yield from writer.apart().aside(NUMBER_KINDS).line("check", f"{progress.intent.goal} The {name}:", 3)
    return not said or bool(starts_with(said, ["unspecified"]))


def _references(state: State) -> dict[str, str]:
    """The texts that a call can name rather than retype, which would be slow and inexact."""
    actions = ordered_so_far(state)
    calls = [call for turn in state.turns for call in turn.calls if call.status == "ok" and call.name not in actions]
    answers = [turn.ended.answer for turn in state.turns if turn.ended and turn.ended.answer]
    return {
        "<result>": (calls[-1].result or "") if calls else "",
        "<text>": prompt.attached_text(state),
        "<reply>": answers[-1] if answers else "",
    }


def _resolved(arguments: dict[str, Any], references: dict[str, str]) -> dict[str, Any]:
    def text(match: re.Match[str]) -> str:
        is_markup = match[0].replace("<", "</") in match.string
        return match[0] if is_markup else references[match[0]] or match[0]

    pattern = re.compile("|".join(references))
    return {name: pattern.sub(text, value) if isinstance(value, str) else value for name, value in arguments.items()}
