"""Run the checks on a decision. Each call then passes, is sent back to the model, or carries its doubts."""

from collections.abc import Sequence
from dataclasses import replace

from footwork.core import events as e
from footwork.core.findings import SUSPECT, WRONG, Finding
from footwork.core.moves import give_up, waits_for_approval
from footwork.core.state import State
from footwork.core.turn import Call
from footwork.core.wording import language_of
from footwork.guard import checks
from footwork.guard.notes import note_on


def review(decision: Sequence[e.Event], state: State) -> list[e.Event]:
    """A strategy's decision, with the checks' findings added. A person's decision is not checked."""
    if state.seat.abilities.person:
        return list(decision)
    reviewed = [_reviewed(event, state) for event in decision]
    # The calls of one step were each checked alone, so flag a second effect of the same tool here.
    names = [event.name if isinstance(event, e.Requested) else "" for event in decision]
    for at, event in enumerate(reviewed):
        if isinstance(event, e.Requested) and event.name in names[:at] and checks.is_guarded(state):
            is_settled = event.findings or event.problem or state.call_of(event).is_look_up
            reviewed[at] = (
                event if is_settled else replace(event, findings=(Finding("once_more", {"tool": event.name}),))
            )
    return reviewed


def _reviewed(event: e.Event, state: State) -> e.Event:
    if isinstance(event, e.Requested) and not event.problem:
        return _reviewed_call(event, state)
    if isinstance(event, e.Ended) and event.answer and event.outcome != "asked":
        return _reviewed_answer(event, state)
    return event


def _reviewed_call(event: e.Requested, state: State) -> e.Requested:
    call = state.call_of(event)
    findings = tuple(filter(None, (check(state, call) for check in checks.for_call(state, call))))
    if cause := _cause_to_send_back(replace(call, doubts=findings), state):
        return replace(event, problem=note_on(cause), findings=(cause,))
    return replace(event, findings=findings)


def _cause_to_send_back(call: Call, state: State) -> Finding | None:
    """The finding that sends the call back: a `WRONG` one, or a `SUSPECT` one if no person would be asked."""
    codes = WRONG if waits_for_approval(state, call) else WRONG | SUSPECT
    return next((finding for finding in call.doubts if finding.code in codes), None)


def _reviewed_answer(ended: e.Ended, state: State) -> e.Event:
    """Send an answer back once for each kind of finding. If that recurs, end as "gave_up" and tell the user why."""
    turn, answer = state.turn, ended.answer or ""
    findings = list(filter(None, (check(state, answer) for check in checks.for_answer(state))))
    if not findings:
        return ended
    first, told = findings[0], {finding.code for step in turn.steps for finding in step.findings}
    if ended.status is e.Status.DONE and first.code not in told:
        return e.Misread(note_on(first), (first,))
    outcome: e.Outcome | None = "gave_up" if ended.status is e.Status.DONE else None
    is_about_data = first.code == "not_in_results" and any(call.name in state.setup.sources for call in turn.calls)
    # A query can work any figure out, and with no result at all there is nothing to work one out from.
    if is_about_data or (turn.calls and not turn.done):
        return replace(ended, answer=give_up(turn, "").answer, outcome=outcome)
    return replace(ended, answer=f"{answer}\n\n{first.text(language_of(answer))}", outcome=outcome)
