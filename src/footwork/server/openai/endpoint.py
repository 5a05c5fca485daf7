"""Take a client's request to a run, and wait for the run's reply."""

import logging
import time
from collections.abc import AsyncGenerator, Collection
from dataclasses import replace
from functools import partial

from footwork import Run, Status
from footwork._support.terminal import inert
from footwork.core.approval import asks_about_every_effect, is_up_to_the_guard
from footwork.server.background import BackgroundRuns
from footwork.server.errors import ApiError
from footwork.server.openai import rounds
from footwork.server.openai.chats import Chat, read_chat
from footwork.server.openai.matching import Matcher
from footwork.server.openai.settled_text import settled_text
from footwork.server.openai.wire import ChatRequest, Completion

POLL_SECONDS, STREAM_SECONDS = 0.25, 0.03
SERVED = "footwork"
"""A name for the served model, whichever it is."""
_LOG = logging.getLogger("footwork")


class Endpoint:
    def __init__(self, runs: BackgroundRuns, read_only: Collection[str]) -> None:
        self._runs, self._read_only, self._matcher = runs, read_only, Matcher(runs)
        self.models = list(dict.fromkeys([SERVED, runs.served.model.name, runs.person.model.name]))

    async def ask(self, body: ChatRequest, *, is_retry: bool) -> tuple[str, AsyncGenerator[Completion | str]]:
        """The reply's id. Then its text so far, every so often, and at last the reply."""
        # Nothing is loaded by a name. Some clients take only OpenAI's names, so any but "human" is the served model's.
        person = body.model == self._runs.person.model.name or self._runs.served is self._runs.person
        agent = await self._runs.agent(person=person)
        seat = agent.seat
        # With the seat in it, a server that has been given another model does not repeat the old one's replies.
        who = repr((seat.model, seat.strategy, seat.settings, agent.setup.instructions))
        approve = agent.setup.approve
        asks = asks_about_every_effect(approve) or (is_up_to_the_guard(approve) and seat.abilities.small)
        chat = read_chat(body, who, self._read_only, person=person, asks=asks)
        self._runs.check_room(self._runs.clients.total())
        run_id = await self._runs.record(lambda: self._matcher.run_for(chat, agent, is_retry=is_retry))
        return f"chatcmpl-{run_id}-{len(chat.last.rounds) + 1}", self._replies(run_id, chat, body)

    async def _replies(self, run_id: str, chat: Chat, body: ChatRequest) -> AsyncGenerator[Completion | str]:
        with self._runs.client_waiting(run_id):
            state, next_look, announced = None, 0.0, set[str]()
            while True:
                has_stopped = await self._runs.wait(run_id, STREAM_SECONDS if body.stream else POLL_SECONDS)
                if has_stopped or time.monotonic() >= next_look:
                    run = await self._runs.read(lambda: self._runs.get(run_id))
                    if reply := await self._runs.read(partial(self._reply, run, chat)):
                        break
                    for call in run.pending:
                        if call.why != "client" and call.id not in announced:
                            announced.add(call.id)
                            _LOG.warning(
                                inert(f"A client waits until {call.name} is decided in the console: run {run_id}")
                            )
                    state, next_look = run.state, time.monotonic() + POLL_SECONDS
                draft = self._runs.drafts.get(run_id)
                yield body.limited(settled_text(draft, state), is_whole=False)[0] if draft and state else ""
        if reply.text:
            text, is_cut = body.limited(reply.text, is_whole=True)
            reply = replace(reply, text=text, cut_short=reply.cut_short or is_cut)
        yield reply
        self._matcher.undelivered.discard(run_id)  # Not reached if the client has gone.

    def _reply(self, run: Run, chat: Chat) -> Completion | None:
        reply = rounds.completion(run.state, chat)
        if run.status is Status.CANCELLED:
            raise ApiError(409, "run_cancelled", f"Run {run.id} was cancelled. Start over, or resume it there.")
        if run.state.turn.ended and not reply:
            raise ApiError(502, "model_failed", f"Run {run.id} failed: {run.reason}")
        if not reply and self._runs.is_stalled(run):
            raise ApiError(500, "run_stalled", f"Run {run.id} stalled. The server's terminal says why.")
        return reply
