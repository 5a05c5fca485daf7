"""Put a task to an agent, and judge what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from footwork.agent import Agent
from footwork.core.events import Status
from footwork.core.lesson import Lesson
from footwork.core.tools import ToolSpec
from footwork.evals.cache import Cached
from footwork.evals.judge import Effect, Task, judge
from footwork.lessons.teaching import is_made_of
from footwork.run import Run


@dataclass(frozen=True)
class Outcome:
    task: str
    kind: str
    run: str
    failure: str | None
    unasked: bool
    tokens_read: int
    """Those that the model had to read, and so not the cached ones."""
    tokens_written: int
    seconds: float | None
    """None if any reply came from the cache, which makes the time meaningless."""
    outcome: str | None = None
    """What the run said of itself."""
    steps: int = 0
    """With the answer."""
    escalated_steps: int = 0


@dataclass(frozen=True)
class Contestant:
    name: str
    agent: Agent
    tools: Sequence[ToolSpec]
    ledgers: Sequence[list[Effect]]
    """The `EFFECTS` lists of the tool files that keep one."""
    cache: Cached | None = None
    allow: bool = False
    lessons: Sequence[Lesson] = ()
    """As they were when the evaluation began."""

    def attempt(self, task: Task, run_id: str) -> Outcome:
        for ledger in self.ledgers:
            ledger.clear()
        hits = self.cache.hits if self.cache else 0
        # A ledger dies with its process, so what an interrupted attempt did is judged by its calls.
        earlier = self._calls_with_effects(self.agent.get(run_id)) if self.agent.journal.has(run_id) else []
        run = self.agent.run(task.prompt, id=run_id, lessons=self._lessons_apart_from(task))
        while self.allow and run.pending and run.pending[0].why != "unknown":
            self.agent.decide(run.id, run.pending[0].id, "allow")
            run = self.agent.resume(run.id)
        logged = [effect for ledger in self.ledgers for effect in ledger]
        verdict = judge(task, run.answer, earlier + logged if self.ledgers else self._calls_with_effects(run))
        stopped = run.status not in (Status.DONE, Status.LIMIT)
        return Outcome(
            task.id,
            task.kind,
            run.id,
            f"{run.status}: {run.reason or 'a call needs a decision'}" if stopped else verdict.failure,
            verdict.unasked,
            run.usage.input_tokens - run.usage.cached_tokens,
            run.usage.output_tokens,
            None if self.cache and self.cache.hits > hits else round(run.seconds, 2),
            run.outcome,
            len(run.state.turn.steps) + (run.answer is not None),
            len(run.escalations),
        )

    def _lessons_apart_from(self, task: Task) -> list[Lesson] | None:
        """No task is judged with a lesson that was made of it."""
        return [lesson for lesson in self.lessons if not is_made_of(lesson, task.prompt)] or None

    def _calls_with_effects(self, run: Run) -> list[Effect]:
        changing = {spec.name for spec in self.tools if not spec.read_only}
        done = (call for call in run.calls if call.status == "ok" and call.name in changing)
        return [call.arguments | {"name": call.name} for call in done]
