"""`footwork show`: show one run in full."""

import json
import sys
from typing import Annotated

import typer

from footwork.cli import options as o
from footwork.cli.output import describe, output
from footwork.cli.session import next_steps
from footwork.core import events as e
from footwork.core.requests import body_of
from footwork.journal import codec
from footwork.run import Run
from footwork.runtime import lookup
from footwork.views.trace import Trace


@o.with_flags
def show(
    name: o.RunName,
    prompts: Annotated[bool, typer.Option("--prompts", help="Also show each exact prompt and raw reply.")] = False,
    as_json: o.Json = False,
    *,
    flags: o.JournalFlags,
) -> None:
    """Show a run in full, with its steps numbered."""
    run = Run(lookup.load_for_display(flags.open_journal(), name))
    if as_json:
        with output() as out:
            return out.json(describe(run) | {"events": [json.loads(codec.encode(event)) for event in run.events]})
    trace, requests = Trace(sys.stdout, whole=True), iter(run.requests)
    for at, event in enumerate(run.events, run.state.turn.first_event):
        if prompts and isinstance(event, e.Replied):
            request, body = next(requests), body_of(run.state.events, at)
            for field, text in body.items():
                trace.line("sent", f"{field}: {text}")
            for message in () if body else request.messages:
                calls = (one.name + one.arguments for one in message.calls)
                trace.line(message.role, "\n".join([message.text, *calls]))
            trace.line("reply", request.prefill + codec.dumps(event.reply))
        trace(event)
    if run.reason and not isinstance(run.events[-1], e.Ended):  # Its driver died, and so could not record this.
        trace.line(run.status, run.reason)
    trace.account(run.state)
    if advice := next_steps(run, flags.again()):
        trace.line("next", advice)
