"""A run, as its user sees it."""

import functools
import json
from typing import Generic, Literal, cast

from footwork.core import events as e
from footwork.core.model import Request, Usage
from footwork.core.output import OutputType
from footwork.core.requests import RequestLog
from footwork.core.signatures import Own
from footwork.core.state import Call, State


class Run(Generic[Own]):
    """What had happened in a run when it was returned. It does not change afterwards."""

    def __init__(self, state: State, output: OutputType | None = None) -> None:
        self._state, self._output_type = state, output

    @property
    def id(self) -> str:
        return self._state.run_id

    @property
    def task(self) -> str:
        return self._state.turn.task

    @property
    def status(self) -> e.Status:
        return self._state.status

    @property
    def outcome(self) -> e.Outcome | None:
        """Whether a `done` run "completed" its task, "asked" a question or "gave_up". At a `limit` it gave up."""
        return self._state.turn.outcome

    @property
    def answer(self) -> str | None:
        """The answer of a run that is `done`, or the best one there is at a `limit`."""
        return ended.answer if (ended := self._state.turn.ended) else None

    @functools.cached_property
    def output(self) -> Own | None:
        """The answer as an instance of the agent's `output` type. None unless the run is `done`."""
        if not (ended := self._state.turn.ended) or not ended.output:
            return None
        return cast(Own, self._output_type.read(ended.output) if self._output_type else json.loads(ended.output))

    @property
    def reason(self) -> str:
        """Why the run ended other than `done`."""
        return ended.reason if (ended := self._state.turn.ended) else ""

    @property
    def calls(self) -> list[Call]:
        return self._state.turn.calls

    @property
    def pending(self) -> list[Call]:
        """The calls that wait for a person's decision, in this run or in an agent that it called."""
        return self._state.pending

    @property
    def usage(self) -> Usage:
        """Tokens, with those of the agents that it called."""
        return self._state.turn.usage

    @property
    def seconds(self) -> float:
        """Time spent working. Loading a model and waiting for a person do not count."""
        return self._state.turn.elapsed

    @property
    def events(self) -> list[e.Event]:
        """All that happened since the task was given. Earlier turns of a conversation are runs of their own."""
        return self._state.events[self._state.turn.first_event :]

    @property
    def requests(self) -> list[Request]:
        """Exactly what the model was sent: one request for each `Replied` in `events`."""
        return [request for request, _ in RequestLog().recover(self.events)]

    def export(self, format: Literal["jsonl", "markdown", "chat"] = "jsonl") -> str:
        """The run with its conversation, as `footwork export` writes it."""
        from footwork.views.export import export

        return export(self._state, format)

    def __repr__(self) -> str:
        return f"<run {self.id} {self.status}: {(self.reason or self.answer)!r}>"


def state_of(run: Run) -> State:
    """For Footwork's own readers. A run's state is not public."""
    return run._state
