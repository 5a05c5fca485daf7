"""Turn a parsed reply into the events of one step."""

from collections.abc import Sequence

from footwork.core import events as e
from footwork.core.moves import give_up
from footwork.core.notation import signature
from footwork.core.state import State
from footwork.core.text import json_object, well_formed
from footwork.reading import Problem, Proposal, Reading

CUT_OFF = "Your reply was cut off at the token limit, so nothing ran. Write it again, shorter."
ONLY_SHOWN = "That call stands among other text, so it did not run. Write it by itself, or give your final answer."


def decide(state: State, reading: Reading, *, cut_off: bool = False) -> list[e.Event]:
    """The events for what `read` made of a reply: its calls, its answer, or a hint for the model."""
    if reading.answer is not None:
        return [finish(state, reading.answer, cut_off=cut_off)]
    if state.turn.limit:
        return [give_up(state.turn, state.turn.limit)]
    if cut_off:  # Even a call that parses may be the start of a longer one.
        return [e.Misread(CUT_OFF)]
    if reading.in_prose and not all(state.spec(call.name).read_only for call in reading.calls):
        return [e.Misread(ONLY_SHOWN)]
    if reading.problem:
        return call_events(state, [reading.problem]) if reading.problem.name else [e.Misread(reading.problem.hint)]
    return call_events(state, reading.calls, reading.thought)


def finish(state: State, answer: str, *, cut_off: bool = False, outcome: e.Outcome | None = None) -> e.Ended:
    """The event that ends the run with `answer`."""
    reason = state.turn.limit or ("The answer was cut off at the model's token limit." if cut_off else "")
    if reason:
        return e.Ended(e.Status.LIMIT, well_formed(answer), reason)
    return e.Ended(e.Status.DONE, well_formed(answer), outcome=outcome)


def call_events(
    state: State, calls: Sequence[Proposal | Problem], thought: str = "", *, informs: bool = False
) -> list[e.Event]:
    """A `Requested` event for each call of a step. One that could not be read carries its problem."""
    step, calls = len(state.turn.steps) + 1, [_reject_unknown_arguments(call, state) for call in calls]
    return [
        e.Requested(
            f"{state.run_id}-{step}-{place}",
            step,
            well_formed(call.name),
            call.arguments if isinstance(call, Proposal) else json_object(call.arguments),
            ignored=call.ignored if isinstance(call, Proposal) else (),
            problem=call.hint if isinstance(call, Problem) else "",
            thought=thought if place == 1 else "",
            informs=informs,
        )
        for place, call in enumerate(calls, 1)
    ]


def _reject_unknown_arguments(call: Proposal | Problem, state: State) -> Proposal | Problem:
    """Reject an effect that has an unknown argument. Ignoring it is unsafe, as it may be one such as `dry_run`."""
    if isinstance(call, Problem) or not call.ignored or (spec := state.spec(call.name)).read_only:
        return call
    hint = f"{call.name} has no parameter {call.ignored[0]!r}, so nothing was done. It is {signature(spec)}."
    return Problem("bad-arguments", hint, call.name, call.arguments)
