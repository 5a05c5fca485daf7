"""`footwork show`: show one run in full."""

import json
import sys
from typing import Annotated

import typer

from footwork.cli import options as o
from footwork.cli.output import describe, output
from footwork.cli.session import next_steps
from footwork.core import events as e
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
    run = Run(lookup.look(flags.open_journal(), name))
    if as_json:
        with output() as out:
            return out.json(describe(run) | {"events": [json.loads(codec.encode(event)) for event in run.events]})
    trace, requests = Trace(sys.stdout, whole=True), iter(run.requests)
    for event in run.events:
        if prompts and isinstance(event, e.Replied):
            request = next(requests)
            for message in request.messages:
                trace.line(
                    message.role, "\n".join([message.text, *(one.name + one.arguments for one in message.calls)])
                )
            trace.line("reply", request.prefill + codec.dumps(event.reply))
        trace(event)
    if run.reason and not isinstance(run.events[-1], e.Ended):  # Its driver died, and so could not record this.
        trace.line(run.status, run.reason)
    trace.account(run.state)
    if advice := next_steps(run, flags.again()):
        trace.line("next", advice)
