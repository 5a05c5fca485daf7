"""A person in the model's seat, through the console. The run waits, and their reply is recorded like a model's."""

from collections import deque
from collections.abc import Callable
from typing import Any

from footwork import strategies
from footwork.core import events as e
from footwork.core.errors import Conflict, SetupError
from footwork.core.model import Abilities, Delta, Reply, Request
from footwork.core.outcomes import Later
from footwork.core.requests import RequestLog
from footwork.core.state import State
from footwork.core.text import as_json, well_formed
from footwork.models.human.syntax import slip
from footwork.reading import read
from footwork.server.api.shapes import NewReply
from footwork.server.errors import ApiError
from footwork.strategies.decisions import finish

UNLABELLED = "That has no label. Begin with `Final Answer:` to finish, or with `Action:` and a tool's name to call it."


class Person:
    """It has the terminal's name for a person, so that a run can move between the two."""

    name = "human"

    def __init__(self) -> None:
        self.settings: dict[str, Any] = {}

    async def open(self) -> Abilities:
        return Abilities(person=True)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        raise Later


def prompt_of(state: State) -> Request | None:
    """What the run waits for a reply to. It is not stored, as the same state always leads to the same request."""
    if not state.turn.prompted or state.turn.ended:
        return None
    thinking = strategies.make(state.seat.strategy, state.seat.abilities).think(state)
    request = next(thinking)
    for earlier in state.unread:
        request = thinking.send(earlier.reply)
    return request


def replied(state: State, new: NewReply) -> list[e.Event]:
    """The events for a person's reply. Slips are refused here, so that the run never hears of them."""
    if sum(part is not None for part in (new.call, new.answer, new.text)) != 1:
        raise SetupError("Give exactly one of call, answer and text.")
    if not (request := prompt_of(state)) or new.position not in (None, len(state.events)):
        raise Conflict(f"Run {state.run_id} is {state.status}, and waits for no reply to that prompt. Look again.")
    written = f"Action: {new.call.name}\nAction Input: {as_json(new.call.arguments)}" if new.call else new.text
    if not (text := well_formed(written or new.answer or "").strip()):
        raise ApiError(422, "slip", "The reply is empty. Call a tool, or write an answer.")
    decision: list[e.Event] = []
    is_decision = state.turn.draft is None  # If not, only the answer's type is left, and the strategy judges that.
    if is_decision and new.answer is not None:
        answer, text = text, f"Final Answer: {text}"
        if read(text, state.setup.tools).answer != answer and state.setup.output is None:
            decision = [finish(state, answer)]  # Labels inside it are meant as text, as for a client's own ReAct.
    elif is_decision and (hint := _slip(text, state)):
        raise ApiError(422, "slip", hint)
    requests = RequestLog()
    deque(requests.recover(state.events), maxlen=0)
    return [requests.record(request, Reply(text)), *decision]


def _slip(text: str, state: State) -> str | None:
    reading = read(text, state.setup.tools)
    if reading.calls and state.turn.limit:
        return f"{state.turn.limit} No more tools can be used, so give a final answer."
    return slip(reading, state.setup.tools) or (None if reading.calls or reading.labelled else UNLABELLED)
