"""Settle the rows that wait, one after another, once the rest of the batch is done."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from footwork.agent import Agent
from footwork.batch.ledger import Job
from footwork.core.approval import needs_person
from footwork.core.errors import Conflict
from footwork.core.events import Status
from footwork.core.text import shorten
from footwork.runtime.asking import ask_for_decision
from footwork.views.trace import Trace


class Settled(NamedTuple):
    some: bool
    """A call was decided, so its run can go on."""
    put_off: bool
    """The person said "later", and wants no more questions."""


def settle_together(jobs: Iterable[Job], agent: Agent, trace: Trace) -> Settled:
    """Ask about each row that waits, until the person says "later"."""
    always, decided = set[str](), False
    for job in (job for job in jobs if job.so_far.status == Status.WAITING):
        run = agent.get(job.so_far.run)
        if not run.pending or run.pending[0].why == "client":
            continue
        call, setup = run.pending[0], run.state.setup
        decide = functools.partial(agent.decide, run.id, call.id)
        try:
            is_covered = call.name in always and call.why == "approval"
            if is_covered and not needs_person(
                run.state.spec(call.name), setup.approve, doubts=call.doubts, always=always
            ):
                decide("allow", unseen=True)
                continue
            trace.line("row", f"line {job.line}: {shorten(job.task, 300)}")
            if not (action := ask_for_decision(run.state, decide, trace)):
                return Settled(decided, put_off=True)
        except Conflict as error:
            trace.line("note", str(error))
            continue
        decided = True
        always |= {call.name} if action == "always" else set()
    return Settled(decided, put_off=False)
