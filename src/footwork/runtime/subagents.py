"""An agent as a tool. Each call is served by a child run, kept in the caller's journal."""

import asyncio
from collections.abc import Callable
from dataclasses import astuple, replace

from footwork._support.threads import uninterrupted
from footwork.core import events as e
from footwork.core.approval import stricter
from footwork.core.errors import SetupError, ToolError
from footwork.core.model import Usage
from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.core.tools import Tool
from footwork.core.turn import Call
from footwork.runtime import forks, ids, lookup, records, trust
from footwork.runtime.blocking import without_blocking
from footwork.runtime.claim import Claim
from footwork.runtime.driver import Driver
from footwork.runtime.loop import Scope, SubAgent

PARAMETERS = {
    "type": "object",
    "properties": {"task": {"type": "string", "description": "What to do, with every fact that it takes."}},
    "required": ["task"],
}


class AgentTool(SubAgent):
    """The function behind `Agent.as_tool`. It serves each call with a child run."""

    def __init__(self, driver: Driver, deps: object, run_alone: Callable[[str], State]) -> None:
        self.driver, self._deps, self._run_alone = driver, deps, run_alone

    def __call__(self, task: str) -> str:
        """Run the agent outside any run, and return its answer. Any other ending, even a wait, is an error."""
        state = self._run_alone(task)
        ended = state.turn.ended
        if not ended or ended.status is not e.Status.DONE:
            reason = ended.reason if ended else "It needs a decision."
            raise ToolError(f"The agent's run {state.run_id} is {state.status}. {reason}")
        return ended.output or ended.answer or ""

    def check_deps(self, deps: object) -> None:
        self.driver.check_deps(self.driver.setup, deps if self._deps is None else self._deps)

    async def serve(self, call: Call, caller: Claim, scope: Scope) -> e.Finished | e.Held | None:
        journal, run_id = caller.journal, ids.of_child(call.id)
        hooks = self.driver.hooks.under(scope.hooks, scope.deps)
        driver = replace(self.driver, journal=journal, hooks=hooks, setup=replace(self.driver.setup, hooks=hooks.names))
        scope = scope if self._deps is None else replace(scope, deps=self._deps)
        if not call.arguments["task"].strip():
            return e.Finished(call.id, "Error: task is empty. Say what to do.", "failed")
        is_kept = await without_blocking(journal, journal.has, run_id)
        is_new = not (call.child and is_kept)
        if is_new:
            if call.child and not all(spec.read_only for spec in driver.setup.tools):
                return e.Held(call.id, "unknown", f"its run, {run_id}, is no longer in the journal")
            with caller.clock.paused():
                await driver.open_for_a_run()
            call = replace(call, usage=Usage(), cost=0.0)
        try:
            if is_new:
                await uninterrupted(_link(driver, run_id, call, caller))
            child = await without_blocking(journal, lookup.load, journal, run_id)
            child = await driver.resume(child, scope, reopen=True)
        except asyncio.CancelledError:
            # The caller is stopping. Its call stays open for a resume, and waits if an outcome is now unknown.
            child = await without_blocking(journal, lookup.load, journal, run_id)
            if child.status is e.Status.RUNNING:  # It had yet to be claimed.
                child = (await without_blocking(journal, records.cancel, journal, run_id)).state
            await _report(call, child, caller)
            raise
        await _report(call, child, caller)
        return _finished(call, child, child.turn.ended) if child.turn.ended else None


def as_tool(
    function: AgentTool, name: str, description: str, approval: bool | Callable[..., object] | None
) -> Tool[..., str]:
    """Wrap an agent's function as a tool, which is read-only if all the agent's own tools are."""
    if not (isinstance(description, str) and description.strip()):
        raise SetupError('Say what the agent is for, as in as_tool("research", "Find facts in the archive.").')
    # Only children that can never wait run side by side.
    read_only = all(spec.read_only and not (spec.approval or spec.external) for spec in function.driver.setup.tools)
    described = {"name": name, "description": description, "parameters": PARAMETERS}
    made: Tool[..., str] = Tool.from_json(described, function, read_only=read_only)
    return made if approval is None else Tool(made, approval=approval)


async def _link(driver: Driver, run_id: str, call: Call, caller: Claim) -> None:
    await without_blocking(driver.journal, _submit, driver, run_id, call, caller.state)
    await caller.record(e.Delegated(call.id, run_id))


def _submit(driver: Driver, run_id: str, call: Call, caller: State) -> None:
    """Record the child run, under the stricter of its own limits and approval mode and its caller's."""
    journal, own = driver.journal, driver.new_setup(call.arguments["task"], owner=caller.setup.owner)
    if journal.has(run_id):
        # It is not linked, so it has done nothing for this call. An earlier run with the caller's id may have left it.
        journal.delete(run_id)
    approve = stricter(own.approve, caller.setup.approve)
    setup = replace(own, approve=approve, max_steps=min(own.max_steps, caller.setup.max_steps))
    setup = replace(setup, always=trust.granted(setup), dry_run=caller.setup.dry_run)
    if caller.setup.max_cost is not None:
        left = max(caller.setup.max_cost - (caller.turn.cost or 0), 0)
        setup = replace(setup, max_cost=min(left, own.max_cost or left))
    # A model often retries a sub-agent that failed halfway, so tell the new run of the old one's effects.
    failed = [e.Begun(one.id) for one in caller.turn.calls if one.child and one.status == "failed"]
    effects = (*caller.turn.earlier_effects.values(), *forks.effects_of(journal, caller, failed))
    served = e.Caller(caller.run_id, call.id, call.name, effects)
    records.submit(journal, [e.Started(run_id, call.arguments["task"], setup, served)])


async def _report(call: Call, child: State, caller: Claim) -> None:
    """Record in the caller what the child has spent and done, and what it waits for."""
    news = [now - before for now, before in zip(astuple(child.turn.usage), astuple(call.usage), strict=True)]
    made = () if child.status is e.Status.DONE else _made(child)
    cost = None if child.turn.cost is None else child.turn.cost - call.cost
    if any(news) or made or cost != 0:
        await caller.record(e.Spent(call.id, Usage(*news), made, cost))
    for held in child.pending[:1]:
        hold = next(event for event in reversed(child.events) if isinstance(event, e.Held))
        inner = e.Inner(held.id, held.step, held.name, held.arguments)
        await caller.record(e.Held(call.id, hold.why, hold.detail, inner, hold.doubts, hold.origins))


def _made(child: State) -> tuple[str, ...]:
    """The calls with effects that it has made, with those of any child of its own that has not finished."""
    made = [shorten(call_text(one.name, one.arguments), 200) for one in child.turn.effects if one.status == "ok"]
    for call in child.turn.calls:
        made += call.made if call.status != "ok" else ()
        if call.why == "unknown" and not call.inner:
            made.append(f"{shorten(call_text(call.name, call.arguments), 200)}, which may or may not have taken effect")
    return tuple(made)


def _finished(call: Call, child: State, ended: e.Ended) -> e.Finished:
    if child.turn.outcome == "completed":
        return e.Finished(call.id, ended.output or ended.answer or "Done.")
    done = [f"- {one}" for one in _made(child)]
    lines = [f"Error: {call.name} did not finish. {ended.reason or ''}".rstrip(), ended.answer or ""]
    lines += ["It has already made these calls:", *done] if done else []
    return e.Finished(call.id, "\n".join(filter(None, lines)), "failed")
