"""`footwork decide`: settle the call that a run waits for."""

import sys
import warnings
from typing import Annotated, Any, cast, get_args

import typer

from footwork.cli import completion
from footwork.cli import options as o
from footwork.cli.session import next_steps
from footwork.core import events as e
from footwork.core.errors import FootworkError, SetupError, WorkersUnreachable
from footwork.run import Run
from footwork.runtime import approvals, lookup, records
from footwork.runtime.asking import ask_for_decision, at_terminal
from footwork.views.trace import Trace


@o.with_flags
def decide(
    name: o.RunName,
    action: Annotated[
        str | None,
        typer.Argument(
            help="allow, edit, deny or always; or, for a call that was cut off, retry, skip or supply.",
            autocompletion=completion.among(*get_args(e.Action)),
        ),
    ] = None,
    arguments: Annotated[str | None, typer.Option(metavar="JSON", help="With edit: the arguments to change.")] = None,
    reason: Annotated[str, typer.Option(help="With deny or skip: what the model is told.", show_default=False)] = "",
    result: Annotated[str | None, typer.Option(help="With supply: the call's result.")] = None,
    call: Annotated[str | None, typer.Option(help="Decide only if it is this call that waits.")] = None,
    *,
    flags: o.JournalFlags,
) -> None:
    """Decide the call that a run waits for. With no ACTION, be asked. `footwork resume`, or a worker, goes on."""
    if action and action not in get_args(e.Action):
        raise SetupError(f"There is no decision {action!r}. Use one of: {', '.join(get_args(e.Action))}.")
    journal, trace = flags.open_journal(), Trace(sys.stderr)
    state = records.load_and_recover(journal, name).state
    held = approvals.held_call(state, call)

    def record(action: e.Action, **details: Any) -> None:
        try:
            with warnings.catch_warnings(action="error", category=WorkersUnreachable):
                trace(records.decide(journal, state.run_id, held.id, action, **details).state.events[-1])
        except WorkersUnreachable as error:
            raise FootworkError(f"{error}{flags.again()}\nWithout --cluster, that drives the run here.") from error

    if action:
        edits = None if arguments is None else o.json_flag("--arguments", arguments)
        record(cast(e.Action, action), arguments=edits, reason=reason, result=result)
    elif at_terminal():
        ask_for_decision(state, record, trace)
    else:
        raise SetupError(f"Name a decision {next_steps(Run(state), flags.again())}")
    state = lookup.load(journal, state.run_id)
    if state.status is e.Status.RUNNING and lookup.cluster_of(journal, state):
        trace.line("note", f"a worker goes on with it; to follow it: footwork show {state.run_id}{flags.again()}")
    else:
        trace.line("next", next_steps(Run(state), flags.again()))
