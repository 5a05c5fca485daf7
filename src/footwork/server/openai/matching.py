"""Find the run that a client's request belongs to, or start one. The request itself is the only key."""

import itertools
import threading
from dataclasses import replace

from footwork.core import events as e
from footwork.core.errors import ToolError
from footwork.core.state import State
from footwork.runtime import records, trust
from footwork.runtime.history import PastCall, past_steps, past_turns
from footwork.server.background import BackgroundRuns
from footwork.server.openai.chats import Chat
from footwork.server.openai.rounds import Round, completion, rounds_of

PERSONS_STEPS = 1000


class Matcher:
    def __init__(self, runs: BackgroundRuns) -> None:
        self._runs, self._journal = runs, runs.journal
        self._one_at_a_time = threading.Lock()

    def run_for(self, chat: Chat, seat: e.Seat, *, is_retry: bool) -> str:
        """The run's id. All that `chat` says is on record, and the run can go on if it has no reply yet."""
        with self._one_at_a_time:
            state = self._continued(chat, seat) if chat.last.rounds else self._opened(chat, seat, is_retry=is_retry)
            if state.status is e.Status.FAILED and not completion(state, chat):
                self._runs.reopen(state.run_id)
            return state.run_id

    def _load(self, run_id: str) -> State:
        return self._runs.get(run_id).state

    def _opened(self, chat: Chat, seat: e.Seat, *, is_retry: bool) -> State:
        latest, free_id = self._attempts(chat)
        if latest and latest.status is not e.Status.CANCELLED:
            # With new lessons, the model may well do better.
            is_outdated = latest.turn.ended and latest.setup != self._with_lessons(chat, latest.setup)
            # Whoever plays the model is asked each time, and their reply is for the one request that they saw.
            if is_retry or not (is_outdated or seat.abilities.person):
                return latest
        return self._start(free_id, chat, seat)

    def _continued(self, chat: Chat, seat: e.Seat) -> State:
        given, own_id = chat.last.rounds[-1], _id_for(chat)
        if known := self._known(chat):
            state, last = known
            if not last.answered and not state.turn.ended:
                return records.supply(self._journal, state, _outcomes(given)).state
            if not last.answered or _results(last.calls) == _results(given):
                return state
            if not self._journal.has(own_id):  # The same calls had other results, so the plan still holds.
                forked = e.Forked(own_id, state.run_id, last.step)
                return records.supply(self._journal, State(state.events[: last.asked]), _outcomes(given), forked).state
        return self._load(own_id) if self._journal.has(own_id) else self._start(own_id, chat, seat)

    def _known(self, chat: Chat) -> tuple[State, Round] | None:
        """The run that made the chat's last calls, and their round, if all before their results is as it has it."""
        told = chat.last.rounds
        if not self._journal.has(run_id := told[-1][0].id.rsplit("-", 2)[0]):
            return None
        state = self._load(run_id)
        rounds = rounds_of(state)[: len(told)]
        if state.setup.client != chat.opening().digest() or len(rounds) < len(told):
            return None
        for ours, theirs in zip(rounds, told, strict=True):
            if {call.identity for call in ours.calls} != {call.identity for call in theirs}:
                return None
            if theirs is not told[-1] and _results(ours.calls) != _results(theirs):
                return None
        return state, rounds[-1]

    def _attempts(self, chat: Chat) -> tuple[State | None, str]:
        """The last run that began with this very request, and the id for the next one."""
        first = _id_for(chat)
        ids = [line.id for line in self._journal.list(first)]
        unused = (one for n in itertools.count(1) if (one := f"{first}.{n}".removesuffix(".1")) not in ids)
        # A retry is of a request whose client has gone, and not of its twin that still waits.
        left = [one for one in ids if one not in self._runs.clients]
        return self._load((left or ids)[0]) if ids else None, next(unused)

    def _start(self, run_id: str, chat: Chat, seat: e.Seat) -> State:
        own = self._runs.served.setup
        setup = e.Setup(
            seat,
            tuple(replace(spec, external=True) for spec in chat.tools),
            "\n\n".join(filter(None, [own.instructions, chat.instructions])),
            (PERSONS_STEPS if seat.abilities.person else own.max_steps) + len(chat.last.rounds),
            own.max_seconds,
            own.approve,
            folder=self._runs.folder,
            output=chat.output,
            client=chat.opening().digest(),
            one_call=chat.one_call,
            escalate=own.escalate,
        )
        setup = self._with_lessons(chat, replace(setup, always=trust.granted(setup)))
        earlier = self._previous_turn(chat)
        history = [] if earlier else past_turns(chat.exchanges[:-1])
        events = [*history, e.Started(run_id, chat.last.task, setup), *past_steps(chat.last.rounds)]
        return records.submit(self._journal, events, earlier).state

    def _with_lessons(self, chat: Chat, setup: e.Setup) -> e.Setup:
        lessons = self._runs.served.lessons
        return lessons.chosen_for(chat.last.task, setup) if lessons else setup

    def _previous_turn(self, chat: Chat) -> State | None:
        """The run that gave the chat's last answer. It knows more than the client does, such as what it asked back."""
        if len(chat.exchanges) == 1:
            return None
        *before, previous = chat.exchanges[:-1]
        then = replace(chat, exchanges=(*before, replace(previous, answer=None)))
        state = self._attempts(then)[0]
        if previous.rounds and (known := self._known(then)):
            state = known[0] if _results(known[1].calls) == _results(previous.rounds[-1]) else state
        ended = state.turn.ended if state else None
        return state if ended and previous.answer and ended.answer == previous.answer else None


def _id_for(chat: Chat) -> str:
    return f"api-{chat.digest()}"


def _outcomes(calls: list[PastCall]) -> dict[str, object]:
    return {call.id: ToolError(call.result) if call.failed else call.result for call in calls}


def _results(calls: list[PastCall]) -> dict[str, str | None]:
    return {call.id: call.result for call in calls}
