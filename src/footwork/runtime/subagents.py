"""An agent as a tool. Each call is served by a child run, kept in the caller's journal."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import astuple, replace

from footwork.core import events as e
from footwork.core.errors import ToolError
from footwork.core.model import Usage
from footwork.core.notation import call_text
from footwork.core.state import Call, State
from footwork.core.text import shorten
from footwork.journal.log import RunLog
from footwork.run import Run, state_of
from footwork.runtime import control, forking
from footwork.runtime.driver import Driver
from footwork.runtime.loop import Delegate, Scope

PARAMETERS = {
    "type": "object",
    "properties": {"task": {"type": "string", "description": "What to do, with every fact that it takes."}},
    "required": ["task"],
}


class AgentTool(Delegate):
    def __init__(self, driver: Driver, deps: object, run_alone: Callable[[str], Run]) -> None:
        self._driver, self._deps, self._run_alone = driver, deps, run_alone

    def __call__(self, task: str) -> str:
        """Called like a function, it has no caller to wait with, so anything short of an answer is an error."""
        run = self._run_alone(task)
        if not (ended := state_of(run).turn.ended) or ended.status is not e.Status.DONE:
            raise ToolError(f"The agent's run {run.id} is {run.status}. {run.reason or 'It needs a decision.'}")
        return ended.output or ended.answer or ""

    async def serve(self, call: Call, log: RunLog, record: Callable[[e.Event], None], scope: Scope) -> None:
        driver, run_id = replace(self._driver, journal=log.journal), control.CHILD + call.id
        scope = scope if self._deps is None else replace(scope, deps=self._deps)
        if not call.arguments["task"].strip():
            return record(e.Finished(call.id, "Error: task is empty. Say what to do.", "failed"))
        if not call.child and log.journal.has(run_id):
            # Unlinked, it has done nothing for this call. It may be left from an earlier run with the caller's id.
            log.journal.delete(run_id)
        if not log.journal.has(run_id):
            if call.child and not all(tool.spec.read_only for tool in driver.tools.values()):
                return record(e.Held(call.id, "unknown", f"its run, {run_id}, is no longer in the journal"))
            driver.check_deps(scope.deps)
            with scope.clock.paused() if scope.clock else contextlib.nullcontext():
                setup = await driver.opening()
            driver.log(State()).append([_started(run_id, call, log, setup)], 0.0)
            call = replace(call, child=None, usage=Usage())
        if not call.child:
            record(e.Delegated(call.id, run_id))
        try:
            child = await driver.resume(run_id, scope)
        except asyncio.CancelledError:
            # The caller is stopping. Its call stays open for a resume, and waits if an outcome is now unknown.
            _report(call, control.load(log.journal, run_id), record)
            raise
        _report(call, child, record)
        if child.turn.ended:
            record(_finished(call, child, child.turn.ended))


def _started(run_id: str, call: Call, log: RunLog, own: e.Setup) -> e.Started:
    """The child's first event. Of its own rules and its caller's, the stricter ones hold."""
    caller = log.state
    approve = "effects" if caller.setup.approve == "effects" else own.approve
    setup = replace(own, approve=approve, max_steps=min(own.max_steps, caller.setup.max_steps))
    # A model whose agent failed halfway will likely ask again, and the new run knows nothing of the old.
    failed = [e.Begun(one.id) for one in caller.turn.calls if one.child and one.status == "failed"]
    effects = (*caller.turn.earlier_effects.values(), *forking.effects_of(log.journal, caller, failed))
    return e.Started(run_id, call.arguments["task"], setup, e.Caller(caller.run_id, call.id, call.name, effects))


def _report(call: Call, child: State, record: Callable[[e.Event], None]) -> None:
    """Tell the caller what the child has used, and what it waits for."""
    news = [now - before for now, before in zip(astuple(child.turn.usage), astuple(call.usage), strict=True)]
    if any(news):
        record(e.Spent(call.id, Usage(*news)))
    for held in child.pending[:1]:
        hold = next(event for event in reversed(child.events) if isinstance(event, e.Held))
        record(e.Held(call.id, hold.why, hold.detail, e.Inner(held.id, held.step, held.name, held.arguments)))


def _finished(call: Call, child: State, ended: e.Ended) -> e.Finished:
    if child.turn.outcome == "completed":
        return e.Finished(call.id, ended.output or ended.answer or "Done.")
    done = [f"- {shorten(call_text(one.name, one.arguments), 200)}" for one in child.turn.done.values()]
    lines = [f"Error: {call.name} did not finish. {ended.reason or ''}".rstrip(), ended.answer or ""]
    lines += ["It has already made these calls:", *done] if done else []
    return e.Finished(call.id, "\n".join(filter(None, lines)), "failed")
