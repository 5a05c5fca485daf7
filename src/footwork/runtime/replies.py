"""Replies from a person who has the seat but is not at this terminal. They are recorded like a model's."""

from footwork import strategies
from footwork.core import events as e
from footwork.core.errors import BadReply
from footwork.core.model import Reply, Request
from footwork.core.requests import RequestLog
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.core.text import well_formed
from footwork.reading import read

UNLABELLED = "That has no label. Begin with `Final Answer:` to finish, or with `Action:` and a tool's name to call it."


def prompt_of(state: State, strategy: Strategy | None = None) -> Request | None:
    """The request that the run waits for a reply to. It is rebuilt from the state, and not stored."""
    if not state.turn.prompted or state.turn.ended:
        return None
    return _waiting(state, strategy)[1]


def _waiting(state: State, strategy: Strategy | None) -> tuple[Asking[list[e.Event]], Request]:
    """Advance the strategy to where it needs the reply. Returns its generator and its request."""
    thinking = strategies.make(state.seat, strategy).think(state)
    request = next(thinking)
    for earlier in state.unread:
        request = thinking.send(earlier.reply)
    return thinking, request


def events_for(state: State, strategy: Strategy | None, text: str, *, is_answer: bool) -> list[e.Event]:
    """The events for a person's reply. An invalid one raises `BadReply`, so that it is never recorded."""
    text = well_formed(text).replace("\r\n", "\n").strip()
    if not text:
        raise BadReply("The reply is empty. Call a tool, or write an answer.")
    thinking, request = _waiting(state, strategy)
    decision: list[e.Event] = []
    if state.turn.draft is not None:  # Only the answer's type is left.
        _check_typed(thinking, text)
    elif is_answer:
        answer, text = text, f"Final Answer: {text}"
        if read(text, state.setup.tools).answer != answer and state.setup.output is None:
            if state.setup.hooks:  # Only the driver can run the hooks, and it would parse this text differently.
                raise BadReply("That answer could be read as something else. Write it without labels or call markup.")
            # Labels inside it are meant as text, as for a client's own ReAct.
            decision = [strategies.finish(state, answer)]
    elif hint := _syntax_hint(text, state):
        raise BadReply(hint)
    return [RequestLog(state.events).record(request, Reply(text), {}), *decision]


def _check_typed(thinking: Asking[list[e.Event]], text: str) -> None:
    """Check a typed answer against the recorded schema. The driver runs the type's own validators later."""
    try:
        thinking.send(Reply(text))
    except StopIteration as decided:
        if isinstance(verdict := decided.value[0], e.Rejected):
            raise BadReply(f"That does not fit: {verdict.reason}") from None


def _syntax_hint(text: str, state: State) -> str | None:
    from footwork.models.human.syntax import slip

    reading = read(text, state.setup.tools)
    if reading.calls and state.turn.limit:
        return f"{state.turn.limit} No more tools can be used, so give a final answer."
    return slip(reading, state.setup.tools) or (None if reading.calls or reading.labelled else UNLABELLED)
