"""Put tasks to an agent one at a time, and keep each outcome as it comes, so that an interrupted evaluation goes on."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from footwork.agent import Agent
from footwork.core.errors import JournalError
from footwork.core.events import Status
from footwork.core.tools import ToolSpec
from footwork.evals.cache import Cached
from footwork.evals.judge import Effect, Task, judge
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


@dataclass(frozen=True)
class Contestant:
    name: str
    agent: Agent
    tools: Sequence[ToolSpec]
    ledgers: Sequence[list[Effect]]
    """The `EFFECTS` lists of the tool files that keep one."""
    cache: Cached | None = None
    allow: bool = False

    def attempt(self, task: Task, run_id: str) -> Outcome:
        for ledger in self.ledgers:
            ledger.clear()
        hits = self.cache.hits if self.cache else 0
        # A ledger dies with its process, so such a task starts over. Any other resumes, and repeats no effect.
        run = self.agent.run(task.prompt, id=f"{run_id}-{secrets.token_hex(2)}" if self.ledgers else run_id)
        while self.allow and run.pending and run.pending[0].why != "unknown":
            self.agent.decide(run.id, run.pending[0].id, "allow")
            run = self.agent.resume(run.id)
        verdict = judge(task, run.answer, self._effects(run))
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
        )

    def _effects(self, run: Run) -> list[Effect]:
        if self.ledgers:
            return [effect for ledger in self.ledgers for effect in ledger]
        changing = {spec.name for spec in self.tools if not spec.read_only}
        done = (call for call in run.calls if call.status == "ok" and call.name in changing)
        return [call.arguments | {"name": call.name} for call in done]


class Progress:
    """The outcomes so far, in a file that lasts until the evaluation is over."""

    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self._path = path
        self.id = secrets.token_hex(3)
        self.outcomes: dict[str, dict[str, Outcome]] = {}
        if not fresh and path.exists():
            try:
                saved = json.loads(path.read_bytes())
                self.id = saved["id"]
                self.outcomes = {
                    name: {one["task"]: Outcome(**one) for one in rows} for name, rows in saved["by"].items()
                }
            except (OSError, ValueError, LookupError, TypeError) as error:
                raise JournalError(f"Cannot read the progress in {path}. Start over with --fresh.") from error
        self._save()

    def add(self, contestant: str, outcome: Outcome) -> None:
        self.outcomes.setdefault(contestant, {})[outcome.task] = outcome
        self._save()

    def close(self) -> None:
        self._path.unlink(missing_ok=True)

    def _save(self) -> None:
        saved: dict[str, Any] = {name: list(map(asdict, rows.values())) for name, rows in self.outcomes.items()}
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (draft := self._path.with_suffix(".part")).write_text(json.dumps({"id": self.id, "by": saved}))
            draft.replace(self._path)
        except OSError as error:
            raise JournalError(
                f"Cannot write {self._path}: {error.strerror}. Free some space and run again."
            ) from error
