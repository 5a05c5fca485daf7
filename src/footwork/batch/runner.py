"""Drive a ledger's unfinished rows, and stop when no row could succeed."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from footwork.agent import Agent
from footwork.batch.ledger import INTERRUPTED, PENDING, Job, Ledger, Outcome
from footwork.batch.pool import Drive, work_through
from footwork.batch.repeats import first_effect
from footwork.batch.template import Template
from footwork.core.errors import Conflict
from footwork.core.events import Interrupted, Status
from footwork.core.text import dollars
from footwork.run import Run
from footwork.runtime.blocking import without_blocking


@dataclass
class Batch:
    ledger: Ledger
    agent: Agent
    drive: Drive
    report: Callable[[Job, Run], None]
    """Told of each row that has gone as far as it can."""
    allow: bool = False
    budget: int | None = None
    """Tokens for all the file's rows, those of earlier sittings included."""
    split: Callable[[str], tuple[str, str]] = Template().split
    """From a row's task to its request and material."""
    max_cost: float | None = None
    """US dollars for all the file's rows."""
    cost: float | None = field(default=0.0, init=False)
    tokens: int = field(default=0, init=False)
    stopped: str = field(default="", init=False)
    """Why rows were left."""
    _dearest: float | None = field(default=None, init=False)
    _under_way: dict[str, Outcome] = field(default_factory=dict, init=False)

    async def run(self, concurrency: int) -> None:
        self.tokens, self.cost = self.ledger.tokens(), self.ledger.cost()
        jobs = itertools.takewhile(self._may_begin, self.ledger.jobs())
        if self.max_cost is None:
            return await work_through(jobs, self._do, concurrency)
        while some := list(itertools.islice(jobs, self._affordable(self.max_cost, concurrency))):
            await work_through(iter(some), self._do, concurrency)

    def _affordable(self, max_cost: float, most: int) -> int:
        """How many rows may run at once, were each to cost as much as the dearest so far."""
        if self._dearest is None or self.cost is None:
            return 1
        return max(min(int((max_cost - self.cost) / self._dearest), most), 1) if self._dearest else most

    def account_for_cut_off(self) -> None:
        """Record how far the runs got that Ctrl-C or an error cut off."""
        for so_far in list(self._under_way.values()):
            if self.agent.journal.has(so_far.run):
                outcome = _outcome(self.agent.get(so_far.run))
                cut_off = outcome.status in (Status.CANCELLED, Status.RUNNING)
                self._record(so_far, replace(outcome, status=INTERRUPTED) if cut_off else outcome)

    def _may_begin(self, job: Job) -> bool:
        if not self.stopped and self.budget is not None and self.tokens >= self.budget:
            self.stopped = f"The budget of {self.budget:,} tokens is spent. Raise --token-budget."
        if not self.stopped and self.max_cost is not None and self.cost is None:
            self.stopped = "The model's price is not known, so --max-cost cannot be kept. Use --token-budget."
        if not self.stopped and self.max_cost is not None and (self.cost or 0) >= self.max_cost:
            self.stopped = f"The limit of {dollars(self.max_cost)} is spent. Raise --max-cost."
        return not self.stopped

    async def _do(self, job: Job) -> None:
        so_far = job.so_far
        if not (run := self._cancelled_by_a_person(so_far)):
            self._under_way[so_far.run] = so_far
            self.ledger.record(replace(so_far, status=INTERRUPTED))
            run = await self._see_through(so_far.run, job.task)
        self._record(so_far, _outcome(run))
        if (ended := run.state.turn.ended) and ended.unavailable:
            self.stopped = run.reason
        self.report(job, run)

    def _cancelled_by_a_person(self, so_far: Outcome) -> Run | None:
        """Ctrl-C cancels runs too, and only those are the batch's to take up again."""
        if so_far.status == PENDING or not self.agent.journal.has(so_far.run):
            return None
        if (run := self.agent.get(so_far.run)).status is not Status.CANCELLED:
            return None
        by_name = next((event.by_name for event in reversed(run.events) if isinstance(event, Interrupted)), False)
        return run if by_name or so_far.status != INTERRUPTED else None

    async def _see_through(self, run_id: str, task: str) -> Run:
        words, material = self.split(task)
        try:
            run = await self.drive(run_id, words, material)
            while run.pending and self.allow and run.pending[0].why != "unknown":
                allow = functools.partial(self.agent.decide, run_id, run.pending[0].id, "allow", unseen=True)
                await without_blocking(self.agent.journal, allow)
                run = await self.drive(run_id, words, material)
            return run
        except Conflict:  # Someone else has it in hand, at the console or with `footwork resume`.
            return self.agent.get(run_id)

    def _record(self, so_far: Outcome, outcome: Outcome) -> None:
        self.ledger.record(outcome)
        self.tokens += outcome.tokens - so_far.tokens
        if self.cost is not None:
            self.cost = None if outcome.cost is None else self.cost + outcome.cost - (so_far.cost or 0)
        if outcome.tokens or outcome.cost:
            self._dearest = max(self._dearest or 0, outcome.cost or 0)
        self._under_way.pop(outcome.run, None)


def _outcome(run: Run) -> Outcome:
    tokens = run.usage.input_tokens + run.usage.output_tokens
    return Outcome(run.id, run.status.value, run.answer, tokens, first_effect(run.state), run.outcome, run.cost)
