"""Find the run that a client's request belongs to, or start one. The request itself is the only key."""

import secrets
import threading
import time
from dataclasses import replace
from typing import Any

from footwork import Agent, State, Status, ToolError
from footwork.runtime.history import PastCall
from footwork.server.background import BackgroundRuns
from footwork.server.openai.chats import Chat
from footwork.server.openai.rounds import Round, completion, rounds_of

PERSONS_STEPS = 1000
KEPT_SECONDS = 600
"""How long a reply waits for a client that left without it."""
RECENT = 16
"""How many of the runs for one and the same request are looked at."""


class Matcher:
    def __init__(self, runs: BackgroundRuns) -> None:
        self._runs, self._journal = runs, runs.journal
        self._one_at_a_time = threading.Lock()
        self.undelivered = set[str]()
        """The runs with a request that has not been sent its reply."""

    def run_for(self, chat: Chat, agent: Agent[Any], *, is_retry: bool) -> str:
        """The run's id. All that `chat` says is on record, and the run can go on if it has no reply yet."""
        with self._one_at_a_time:
            state = self._found_or_made(chat, agent, is_retry=is_retry)
            if state.status is Status.FAILED and not completion(state, chat):
                self._runs.reopen(state.run_id)
            self.undelivered.add(state.run_id)
            return state.run_id

    def _load(self, run_id: str) -> State:
        return self._runs.get(run_id).state

    def _found_or_made(self, chat: Chat, agent: Agent[Any], *, is_retry: bool) -> State:
        attempts = self._attempts(chat)
        free_id = f"{_id_for(chat)}.{secrets.randbelow(10**9)}" if attempts else _id_for(chat)
        if known := self._known(chat):
            origin, last = known
            if not last.answered:
                return origin if origin.turn.ended else agent.supply(origin.run_id, _outcomes(chat)).state
            if _results(last.calls) == _results(chat.last.rounds[-1]):
                attempts.append(origin.run_id)
        # A request that comes again is that of a client which has gone, and not of its twin that still waits.
        left = [one for one in attempts if one not in self._runs.clients] or (attempts if is_retry else [])
        if left and self._is_owed(latest := self._load(left[0]), chat, is_retry=is_retry):
            return latest
        return self._load(self._submit(free_id, chat, agent))

    def _is_owed(self, state: State, chat: Chat, *, is_retry: bool) -> bool:
        """Whether the run's reply is the one to send. A client that has had it, and asks again, wants a new one."""
        if state.status is Status.CANCELLED:
            return bool(chat.last.rounds)  # A cancelled task starts over, but only from its beginning.
        if state.setup.seat.abilities.person and not is_retry:
            return False  # A person's reply is for the one request that they saw.
        if not (reply := completion(state, chat)):
            return True
        return (is_retry or state.run_id in self.undelivered) and time.time() - reply.created < KEPT_SECONDS

    def _known(self, chat: Chat) -> tuple[State, Round] | None:
        """The run that made the chat's last calls, and their round, if all before their results is as it has it."""
        told = chat.last.rounds
        if not told or not self._journal.has(run_id := told[-1][0].id.rsplit("-", 2)[0]):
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

    def _attempts(self, chat: Chat) -> list[str]:
        """The latest runs that began with this very request, newest first."""
        return [line.id for line in self._journal.list(_id_for(chat), RECENT)]

    def _submit(self, run_id: str, chat: Chat, agent: Agent[Any]) -> str:
        max_steps = PERSONS_STEPS if agent.seat.abilities.person else agent.setup.max_steps
        setup = replace(
            agent.setup,
            tools=chat.tools,
            instructions="\n\n".join(filter(None, [agent.setup.instructions, chat.instructions])),
            max_steps=max_steps + len(chat.last.rounds),
            output=chat.output,
            client=chat.opening().digest(),
            one_call=chat.one_call,
        )
        return agent.submit_chat(chat.messages, setup=setup, after=self._previous_turn(chat), id=run_id)

    def _previous_turn(self, chat: Chat) -> str | None:
        """The run that gave the chat's last answer. It knows more than the client does, such as what it asked back."""
        if len(chat.exchanges) == 1:
            return None
        *before, previous = chat.exchanges[:-1]
        then = replace(chat, exchanges=(*before, replace(previous, answer=None)))
        attempts, known = self._attempts(then), self._known(then)
        if known and _results(known[1].calls) == _results(previous.rounds[-1]):
            attempts.append(known[0].run_id)
        if not previous.answer:
            return None
        return next((run_id for run_id in attempts if self._runs.get(run_id).answer == previous.answer), None)


def _id_for(chat: Chat) -> str:
    return f"api-{chat.digest()}"


def _outcomes(chat: Chat) -> dict[str, object]:
    return {call.id: ToolError(call.result) if call.failed else call.result for call in chat.last.rounds[-1]}


def _results(calls: list[PastCall]) -> dict[str, str | None]:
    return {call.id: call.result for call in calls}
