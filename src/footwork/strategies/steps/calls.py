"""One call: the model chooses a tool, and writes its arguments."""

import re
from dataclasses import replace
from typing import Any

from footwork.core import events as e
from footwork.core.origins import values
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.tools import ToolSpec
from footwork.reading import Problem, Proposal
from footwork.strategies.decisions import call_events
from footwork.strategies.steps import constraints, data, denials, ids, prompt
from footwork.strategies.steps.conditions import judge
from footwork.strategies.steps.intent import only_reads
from footwork.strategies.steps.progress import Progress
from footwork.strategies.writer import Writer

MIN_PROBABILITY = 0.02
"""A tool with a lower probability is never taken as the second choice."""
PLAN_BOOST = 3
"""The factor by which a planned tool's probability is raised."""
MOST_RECALLED = 3
"""How many look-ups are described again when an id is lacking."""


def propose(state: State, progress: Progress, writer: Writer, thought: str) -> Asking[list[e.Event]]:
    """Have the model choose a tool and write its arguments. If the tool has a condition, judge that first."""
    spec = yield from _choose_tool(state, progress, writer)
    if spec.name in progress.unjudged:
        return [(yield from judge(spec.name, progress, writer))]
    call = yield from writer.arguments(constraints.widened(spec, state))
    is_look_up = yield from _is_look_up(spec, state, writer)
    if is_look_up and isinstance(call, Proposal) and (narrow := constraints.narrowed(spec, call, state)):
        pointed = yield from writer.arguments(narrow)
        call = pointed if isinstance(pointed, Proposal) else call
    if isinstance(call, Proposal):
        call = _resolved(spec, replace(call, name=data.source_for(call, state)), _references(state))
    return call_events(state, [call], thought, informs=is_look_up and not spec.read_only)


def _choose_tool(state: State, progress: Progress, writer: Writer) -> Asking[ToolSpec]:
    """Pick the likeliest tool, passing over any that was just sent back, has missed twice or lacks an id."""
    tools = {spec.name: spec for spec in state.setup.tools}
    misses = [call for step in progress.steps_without_progress for call in step.calls]
    passed_over = {call.name for call in misses if call.problem or sum(one.name == call.name for one in misses) > 1}
    # An action whose condition is still to be judged may be chosen, as that only leads to the judging.
    unready = {name for name, spec in tools.items() if name not in progress.unjudged and ids.lacking(spec, state)}
    if not (progress.turn.steps or progress.intent.look_ups or progress.unjudged or unready & {*progress.untried}):
        # The plan needs no look-up, so the first call is an action. A needless result would mislead the model.
        passed_over = set(tools) - set(progress.intent.actions)
    passed_over |= unready | denials.ruled_out(progress)
    # Score all tools, or an omitted one's probability would go to any whose name begins alike.
    chances = yield from writer.score("tool", "Call:", list(tools))
    is_stuck = progress.lacks_an_id or max(tools, key=chances.__getitem__) in unready
    if is_stuck and (unused := [spec for spec in progress.unused(state.setup.tools) if spec.name not in unready]):
        # The list of tools is far back by now, and the model has forgotten which of them gives what.
        writer.add(prompt.reminder(sorted(unused, key=lambda spec: -chances[spec.name])[:MOST_RECALLED]))
        chances = yield from writer.score("tool", "Call:", list(tools))
    for name in {*progress.intent.look_ups, *progress.untried} - {call.name for call in progress.accepted}:
        chances[name] *= PLAN_BOOST
    if not progress.accepted and any(spec.read_only and spec.name not in unready for spec in tools.values()):
        chances |= dict.fromkeys(unready, 0.0)  # However sure the model is, it could only guess the id.
    possible = {name for name in tools if chances[name] > MIN_PROBABILITY} | set(state.setup.sources)
    best = max(tools, key=lambda name: (name in possible - passed_over, chances[name]))
    return tools[best]


def _is_look_up(spec: ToolSpec, state: State, writer: Writer) -> Asking[bool]:
    plan = state.turn.intent
    if plan and spec.name in (*plan.look_ups, *plan.actions):
        return spec.name in plan.look_ups
    return (yield from only_reads(spec, state, writer.without_history()))


def _references(state: State) -> dict[str, str]:
    """The texts that a call can name rather than retype, which would be slow and inexact."""
    calls = [call for turn in state.turns for call in turn.calls if call.status == "ok" and call.is_look_up]
    answers = [turn.ended.answer for turn in state.turns if turn.ended and turn.ended.answer]
    return {
        "<result>": (calls[-1].result or "") if calls else "",
        "<text>": prompt.attached_text(state),
        "<reply>": answers[-1] if answers else "",
    }


def _resolved(spec: ToolSpec, call: Proposal, references: dict[str, str]) -> Proposal | Problem:
    """The call with each reference replaced by its text."""

    def text(match: re.Match[str]) -> str:
        is_markup = match[0].replace("<", "</") in match.string
        return match[0] if is_markup else references[match[0]] or match[0]

    pattern = re.compile("|".join(references))
    arguments: dict[str, Any] = {
        name: pattern.sub(text, value) if isinstance(value, str) else value for name, value in call.arguments.items()
    }
    for name, value in values(spec, arguments):
        if value in references:
            hint = f"There is no {value} yet, so I must write the {name} myself."
            return Problem("bad-arguments", hint, spec.name, arguments)
    return replace(call, arguments=arguments)
