"""See a run through at the terminal: drive it, put its questions to the user, and report how it ended."""

from collections.abc import Callable
from typing import Any, NoReturn

import typer

from footwork.agent import Agent
from footwork.cli.output import INTERRUPTED, Output
from footwork.core import events as e
from footwork.core.errors import Conflict
from footwork.core.model import Delta, Model
from footwork.core.notation import call_text
from footwork.core.text import shorten
from footwork.run import Run
from footwork.runtime.asking import ask_for_decision, at_terminal


class Session:
    """Also the agent's watcher, which is how it knows the run's id when Ctrl-C comes."""

    def __init__(
        self, out: Output, *, yes: bool = False, as_json: bool = False, strict: bool = False, again: str = ""
    ) -> None:
        self._strict = strict
        self._out, self._yes, self._as_json, self._again = out, yes, as_json, again
        self.run_id = ""
        self.stand_in: Model | None = None
        self.go_on: Callable[[], Run] | None = None
        """What follows a decision, if it is not the agent that drives the run."""

    def __call__(self, event: e.Event | Delta) -> None:
        if isinstance(event, e.Started | e.Forked):
            self.run_id = event.run_id
        self._out.trace(event)

    def finish(self, agent: Agent, begin: Callable[[], Run]) -> NoReturn:
        try:
            run = self.see_through(agent, begin)
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        raise typer.Exit(not self.succeeded(run))

    def succeeded(self, run: Run) -> bool:
        return run.outcome == "completed" if self._strict else run.status is e.Status.DONE

    def see_through(self, agent: Agent, begin: Callable[[], Run]) -> Run:
        try:
            if getattr(agent.model, "is_on_disk", False):  # A download has a bar of its own.
                self._out.trace.doing("loading the model")
            run = begin()
            while run.pending:
                self._decide(agent, run)
                # Someone else may have decided or cancelled meanwhile, and to resume would undo a cancel.
                if (run := agent.get(run.id)).status is not e.Status.RUNNING:
                    break
                run = self.go_on() if self.go_on else agent.resume(run.id, self.stand_in)
        except KeyboardInterrupt:
            if self.run_id:
                self._report(agent.get(self.run_id))
            raise
        finally:
            self._out.trace.doing()
        self._report(run)
        return run

    def _decide(self, agent: Agent, run: Run) -> None:
        call, trace = run.pending[0], self._out.trace
        trace.doing()

        def record(action: e.Action, **details: Any) -> None:
            trace(agent.decide(run.id, call.id, action, **details).events[-1])

        try:
            if self._yes and call.why != "unknown":
                record("allow", unseen=True)
            elif at_terminal():
                ask_for_decision(run.state, record, trace)
        except Conflict as error:
            trace.line("note", str(error))

    def _report(self, run: Run) -> None:
        self._out.trace.doing()
        self._out.result(run, self._as_json)
        self._out.trace.account(run.state)
        if advice := next_steps(run, self._again):
            self._out.trace.line("next", advice)


def next_steps(run: Run, again: str) -> str:
    """The commands that take the run further, each ending in `again`."""
    if run.pending and run.pending[0].why == "client":
        return ""  # Only the client that brought the tool can go on.
    if run.pending:
        call = run.pending[0]
        approval = ["allow", "edit --arguments JSON", "deny --reason TEXT"]
        choices = ["retry", "skip", "supply --result TEXT"] if call.why == "unknown" else approval
        lead = f"to settle {shorten(call_text(call.name, call.arguments), 300)}, one of:"
        commands = (f"footwork decide {run.id} {one}{again}" for one in choices)
        return "\n".join([lead, *commands, f"then: footwork resume {run.id}{again}"])
    return f"footwork resume {run.id}{again}" if run.status not in (e.Status.DONE, e.Status.LIMIT) else ""
