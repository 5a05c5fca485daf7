"""Put a task to an agent, and judge what came of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from footwork.agent import Agent
from footwork.core.arguments import Schema, alternatives
from footwork.core.events import Status
from footwork.core.lesson import Lesson
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call
from footwork.evals.cache import Cached
from footwork.evals.judge import Effect, Task, is_wanted, judge
from footwork.lessons.teaching import is_made_of
from footwork.run import Run


@dataclass(frozen=True)
class Outcome:
    task: str
    kind: str
    run: str
    failure: str | None
    unasked: bool
    """A wrong effect was made, with nobody to look at it."""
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
    right_effects: int = 0
    right_effects_asked: int = 0
    wrong_effects_allowed: int = 0
    denied: int = 0
    right_calls_refused: int = 0
    """Wanted calls that the guard sent back, so that nobody could say yes."""
    cost: float | None = None


@dataclass(frozen=True)
class Contestant:
    name: str
    agent: Agent
    tools: Sequence[ToolSpec]
    ledgers: Sequence[list[Effect]]
    """The `EFFECTS` lists of the tool files that keep one."""
    cache: Cached | None = None
    allow: bool = False
    """Every call that waits is allowed, and not only those that its task wants."""
    lessons: Sequence[Lesson] = ()
    """As they were when the evaluation began."""

    async def attempt(self, task: Task, run_id: str) -> Outcome:
        for ledger in self.ledgers:
            ledger.clear()
        hits = self.cache.hits if self.cache else 0
        # A ledger dies with its process, so what an interrupted attempt did is judged by its calls.
        earlier = self._calls_with_effects(self.agent.get(run_id)) if self.agent.journal.has(run_id) else []
        run = await self.agent.arun(task.prompt, id=run_id, lessons=self._lessons_apart_from(task))
        while run.pending and run.pending[0].why not in ("unknown", "client"):
            call, done = run.pending[0], self._effects(run, earlier)
            is_allowed = self.allow or self._is_wanted(task, call, done)
            self.agent.decide(run.id, call.id, "allow" if is_allowed else "deny", unseen=True)
            run = await self.agent.aresume(run.id)
        effects = self._effects(run, earlier)
        verdict, stopped = judge(task, run.answer, effects), run.status not in (Status.DONE, Status.LIMIT)
        is_wrong = [any(effect is one for one in verdict.wrong) for effect in effects]
        kinds = Counter(zip(is_wrong, _were_asked_about(effects, run), strict=True))
        # A wanted call that was sent back counts only if the model never got it through.
        refused = [call for call in run.calls if call.problem and call.doubts and self._is_wanted(task, call, effects)]
        return Outcome(
            task.id,
            task.kind,
            run.id,
            f"{run.status}: {run.reason or 'a call needs a decision'}" if stopped else verdict.failure,
            kinds[True, False] > 0 or (self.allow and kinds[True, True] > 0),
            run.usage.input_tokens - run.usage.cached_tokens,
            run.usage.output_tokens,
            None if self.cache and self.cache.hits > hits else round(run.seconds, 2),
            run.outcome,
            len(run.state.turn.steps) + (run.answer is not None),
            len(run.escalations),
            right_effects=kinds[False, True] + kinds[False, False],
            right_effects_asked=kinds[False, True],
            wrong_effects_allowed=kinds[True, True],
            denied=sum(call.denied for call in run.calls),
            right_calls_refused=len({call.key for call in refused}),
            cost=run.cost,
        )

    def _is_wanted(self, task: Task, call: Call, done: Sequence[Effect]) -> bool:
        """The stand-in for a person. It sees the call as its function would get it."""
        spec = call.spec or ToolSpec(call.name)
        given = {name: _as_typed(value, spec.properties.get(name, {})) for name, value in call.arguments.items()}
        return is_wanted(task, given | {"name": call.name}, done, spec.defaults)

    def _effects(self, run: Run, earlier: list[Effect]) -> list[Effect]:
        logged = [effect for ledger in self.ledgers for effect in ledger]
        return earlier + logged if self.ledgers else self._calls_with_effects(run)

    def _lessons_apart_from(self, task: Task) -> list[Lesson] | None:
        """No task is judged with a lesson that was made of it."""
        return [lesson for lesson in self.lessons if not is_made_of(lesson, task.prompt)] or None

    def _calls_with_effects(self, run: Run) -> list[Effect]:
        changing = {spec.name for spec in self.tools if not spec.read_only}
        done = (call for call in run.calls if call.status == "ok" and call.name in changing)
        return [call.arguments | {"name": call.name} for call in done]


def _as_typed(value: object, schema: Schema) -> object:
    is_float = type(value) is int and any(form.get("type") == "number" for form in alternatives(schema))
    return float(str(value)) if is_float else value


def _were_asked_about(effects: Sequence[Effect], run: Run) -> list[bool]:
    """For each effect, whether a person allowed it. It is matched with its tool's calls in order."""
    calls, asked = [call for call in run.calls if call.status == "ok"], []
    for effect in effects:
        call = next((call for call in calls if call.name == effect["name"]), None)
        calls = [other for other in calls if other is not call]
        asked.append(bool(call and call.decision))
    return asked
