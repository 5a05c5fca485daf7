"""Validate a person's decision on a held call. Whether a call is held is decided in `core.approval`."""

from collections.abc import Collection, Iterable
from typing import Any

from footwork.core import events as e
from footwork.core.arguments import BadArguments, coerce
from footwork.core.errors import Conflict, SetupError
from footwork.core.results import as_text
from footwork.core.state import State
from footwork.core.text import well_formed
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call, call_key

ACTIONS: dict[e.Hold, tuple[e.Action, ...]] = {
    "approval": ("allow", "edit", "deny", "always"),
    "repeat": ("allow", "edit", "deny"),
    "unknown": ("retry", "skip", "supply"),
    "client": (),
}
_CAME_OF: dict[e.Action, str] = {
    "allow": "it was approved, so it ran or is about to",
    "always": "it was approved, so it ran or is about to",
    "edit": "it was approved with other arguments, so it ran or is about to",
    "retry": "it was retried, so it ran or is about to",
    "deny": "it was denied, so it did not run",
    "skip": "it was skipped",
    "supply": "it was given a result",
}


def decisions(events: Iterable[e.Event]) -> dict[str, e.Action]:
    """The latest decision for each call, by its id."""
    return {event.call_id: event.action for event in events if isinstance(event, e.Decided)}


def held_call(state: State, call_id: str | None) -> Call:
    """The waiting call with this id, or the first for None. Raises if it does not wait, as when it was decided."""
    held = state.pending
    if call := next((call for call in held if call_id in (None, call.id)), None):
        return call
    if not call_id and isinstance(last := state.events[-1], e.Decided):
        call_id = last.call_id
    if action := decisions(state.events).get(call_id or ""):
        raise Conflict(f"Call {call_id} was already decided, and the first decision stands: {_CAME_OF[action]}.")
    if state.status is e.Status.CANCELLED:
        raise Conflict(f"Run {state.run_id} was cancelled, so it waits for no decision. Resume it first.")
    if held:
        raise SetupError(f"Run {state.run_id} waits for call {held[0].id}, not {call_id}.")
    raise SetupError(f"Run {state.run_id} is {state.status}, and waits for no decision.")


def checked_decision(
    state: State,
    call: Call,
    action: e.Action,
    arguments: dict[str, Any] | None = None,
    reason: str = "",
    result: object = None,
    leave_out: Collection[str] = (),
    unseen: bool = False,
) -> e.Decided:
    """The event for a decision, or a `SetupError` that says why it does not suit the call."""
    assert call.why
    if call.why == "client":
        raise SetupError(
            f"Call {call.id} waits for its result from the client that runs {call.name}. Wait, or cancel the run."
        )
    if action not in ACTIONS[call.why]:
        troubles = {"unknown": "was cut off, so its outcome is unknown", "repeat": "may repeat an effect"}
        trouble = troubles.get(call.why, "waits for approval")
        raise SetupError(f"Call {call.id} {trouble}. Choose one of: {', '.join(ACTIONS[call.why])}.")
    if leave_out and arguments is None:
        arguments = {}
    if (action == "edit") != (arguments is not None) or (action == "supply") != (result is not None):
        raise SetupError('Give arguments with "edit" and a result with "supply", and neither with any other decision.')
    if arguments is not None:
        if not isinstance(arguments, dict):
            raise SetupError('Give the arguments to change as an object, such as {"name": "value"}.')
        if absent := [name for name in leave_out if name not in call.arguments]:
            raise SetupError(f"Call {call.id} has no argument {absent[0]!r} to leave out. Give a list of their names.")
        kept = {name: value for name, value in call.arguments.items() if name not in leave_out}
        arguments = checked_arguments(state.spec(call.name), kept | arguments)
        if call_key(call.name, arguments) == call_key(call.name, call.arguments):
            return e.Decided(call.id, "allow")  # An edit that changes nothing is a yes.
    return e.Decided(call.id, action, arguments, well_formed(reason) if result is None else as_text(result), unseen)


def checked_arguments(spec: ToolSpec, given: dict[str, Any]) -> dict[str, Any]:
    """Validate and convert arguments that a person or a hook wrote in place of the model's."""
    try:
        arguments, unknown = coerce(spec.parameters, given)
    except BadArguments as error:
        raise SetupError(f"These arguments do not fit {spec.name}: {error}.") from error
    if unknown:
        raise SetupError(f"{spec.name} has no parameter {unknown[0]!r}. It has: {', '.join(spec.properties)}.")
    return arguments
