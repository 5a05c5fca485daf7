"""A run, as its user sees it."""

import functools
import json
from typing import Generic, Literal, cast

from footwork.core import events as e
from footwork.core.findings import Finding
from footwork.core.lesson import Lesson
from footwork.core.model import Request, Usage
from footwork.core.notation import call_text
from footwork.core.output import OutputType
from footwork.core.requests import RequestLog
from footwork.core.signatures import Own
from footwork.core.state import State
from footwork.core.strategy import Strategy
from footwork.core.turn import Call, Turn
from footwork.runtime import exit_warning
from footwork.runtime.lookup import EarlierTurn
from footwork.runtime.replies import prompt_of


class Run(Generic[Own]):
    """A snapshot of one run: its status, answer, calls and events. For a newer one, call `agent.get(run.id)`."""

    def __init__(
        self, state: State | EarlierTurn, output: OutputType | None = None, strategy: Strategy | None = None
    ) -> None:
        self._source, self._output_type, self._strategy = state, output, strategy

    @functools.cached_property
    def state(self) -> State:
        """The fold over its events and those of the conversation before it, as a strategy sees it."""
        source = self._source
        return source if isinstance(source, State) else State(source.events[: source.end])

    @property
    def _turn(self) -> Turn:
        return self._source.turn

    @property
    def id(self) -> str:
        """The run's name in the journal."""
        return self._turn.run_id

    @property
    def task(self) -> str:
        """What it was asked to do."""
        return self._turn.task

    @property
    def status(self) -> e.Status:
        """Whether it is running, waits for a person, or has ended, and how."""
        return self._turn.ended.status if self._turn.ended else self.state.status

    @property
    def outcome(self) -> e.Outcome | None:
        """Whether a `done` run "completed" its task, "asked" a question or "gave_up". At a `limit` it gave up."""
        return self._turn.outcome

    @property
    def answer(self) -> str | None:
        """The answer of a run that is `done`, or the best one there is at a `limit`."""
        return ended.answer if (ended := self._turn.ended) else None

    @functools.cached_property
    def output(self) -> Own | None:
        """The answer as an instance of the agent's `output` type. None unless the run is `done`."""
        if not (ended := self._turn.ended) or not ended.output:
            return None
        return cast(Own, self._output_type.read(ended.output) if self._output_type else json.loads(ended.output))

    @property
    def reason(self) -> str:
        """Why the run ended other than `done`."""
        return ended.reason if (ended := self._turn.ended) else ""

    @property
    def calls(self) -> list[Call]:
        """Every tool call that the model asked for, in order, including those that failed or were refused."""
        return self._turn.calls

    @property
    def effects(self) -> list[Call]:
        """The calls with effects that ran, by the record and whatever the answer says.

        One that was cut off, and so only may have, is among them with `is_uncertain` set. A dry run has none: those
        that it would have made are in `calls`, with `is_dry` set.
        """
        return [] if self._turn.started.setup.dry_run else self._turn.effects

    @property
    def notes(self) -> list[Finding]:
        """How each query's figures were got, and what was left out, stacked or rescaled. `str` gives the sentence."""
        return self._turn.notes

    @property
    def pending(self) -> list[Call]:
        """The calls that wait for a person's decision, here or in an agent that it called. Each has its `doubts`."""
        exit_warning.forget(self.id)
        return [] if self._turn.ended else self.state.pending

    @property
    def prompt(self) -> Request | None:
        """What a `RemoteHuman` is asked, while the run waits for their reply."""
        return prompt_of(self.state, self._strategy)

    @property
    def owner(self) -> str:
        """The `owner` label that it was submitted with, if any."""
        return self.state.owner

    @property
    def position(self) -> int:
        """How many events it has, counting earlier turns. `agent.follow` and `agent.reply` take this number."""
        return len(self.state.events)

    @property
    def usage(self) -> Usage:
        """The tokens that it used, including those of the agents that it called."""
        return self._turn.usage

    @property
    def cost(self) -> float | None:
        """In US dollars at list prices, with sub-agents and the second model. None if any price is unknown."""
        return self._turn.cost

    @property
    def usage_by_model(self) -> dict[str, Usage]:
        """The tokens of each model that had the seat, by its name."""
        return dict(self._turn.usage_by_model)

    @property
    def escalations(self) -> dict[int, str]:
        """Why each step that the second model took was escalated, by the step's number."""
        return self.state.escalations

    @property
    def lessons(self) -> list[Lesson]:
        """The lessons that the model was shown, shortened as it saw them."""
        return [*self.state.setup.lessons, *self.state.setup.near_lessons]

    @property
    def seconds(self) -> float:
        """Time spent working. Loading a model and waiting for a person do not count."""
        return self._turn.elapsed

    @property
    def events(self) -> list[e.Event]:
        """All that happened since the task was given. Earlier turns of a conversation are runs of their own."""
        return self.state.events[self._turn.first_event :]

    @property
    def requests(self) -> list[Request]:
        """Exactly what the model was sent: one request for each `Replied` in `events`."""
        earlier = RequestLog(self.state.events[: self._turn.first_event])
        return [request for request, _ in earlier.recover(self.events)]

    def export(self, format: Literal["jsonl", "markdown", "chat"] = "jsonl") -> str:
        """The run with its conversation, as `footwork export` writes it."""
        from footwork.views.export import export

        return export(self.state, format)

    def __repr__(self) -> str:
        held = [] if self._turn.ended else [call_text(call.name, call.arguments) for call in self.state.pending]
        return f"<run {self.id} {self.status}: {(self.reason or ', '.join(held) or self.answer)!r}>"

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        from footwork.views.html import as_html

        return as_html(self.state)
