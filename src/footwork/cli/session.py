"""See a run through at the terminal: drive it, put its questions to the user, and report how it ended."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import typer

from footwork._support.terminal import error_stream, inert
from footwork._support.threads import wait_for
from footwork.agent import Agent
from footwork.cli.options import json_flag
from footwork.cli.output import INTERRUPTED, Output
from footwork.core import events as e
from footwork.core.errors import Conflict, SetupError
from footwork.core.model import Delta, Model
from footwork.core.notation import call_text
from footwork.core.state import Call
from footwork.core.text import shorten
from footwork.run import Run
from footwork.runtime.approvals import ACTIONS
from footwork.views.trace import Trace

_FOLLOW_UPS = {
    "edit": ("arguments", "Arguments to change, as JSON: "),
    "deny": ("reason", "Reason, for the model (optional): "),
    "supply": ("result", "Its result: "),
}
_SHORTHAND = {"y": "allow", "yes": "allow", "n": "deny", "no": "deny"}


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
        self._report(run)
        return run

    def _decide(self, agent: Agent, run: Run) -> None:
        call, trace = run.pending[0], self._out.trace

        def record(action: e.Action, **details: Any) -> None:
            trace(agent.decide(run.id, call.id, action, **details).events[-1])

        try:
            if self._yes and call.why != "unknown":
                record("allow")
            elif at_terminal():
                ask_for_decision(call, record, trace)
        except Conflict as error:
            trace.line("note", str(error))

    def _report(self, run: Run) -> None:
        self._out.result(run, self._as_json)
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


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and error_stream().isatty())


def ask_for_decision(call: Call, record: Callable[..., None], trace: Trace) -> None:
    """Ask until `record` accepts the user's decision, or they leave it for later."""
    while True:
        try:
            if choice := _ask(call):
                record(choice[0], **choice[1])
            return
        except SetupError as error:
            trace.line("error", str(error))


def _ask(call: Call) -> tuple[e.Action, dict[str, Any]] | None:
    assert call.why
    actions = ACTIONS[call.why]
    typed = read_line(f"{inert(call_text(call.name, call.arguments))}\n{', '.join(actions)} or later? ")
    word = (typed or "").strip().lower()
    if typed is None or (word and "later".startswith(word)):
        return None
    matching = [action for action in actions if word and action.startswith(_SHORTHAND.get(word, word))]
    if len(matching) != 1:
        raise SetupError(f"Type one of: {', '.join(actions)}, later.")
    if matching[0] not in _FOLLOW_UPS:
        return matching[0], {}
    key, question = _FOLLOW_UPS[matching[0]]
    if (text := read_line(question)) is None:
        return None
    return matching[0], {key: json_flag("That", text) if key == "arguments" else text}


def read_line(question: str) -> str | None:
    from footwork.models.human import ask

    return wait_for(lambda: ask(question))
