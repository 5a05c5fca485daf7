"""`footwork runs`: list the runs."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from footwork.cli import options as o
from footwork.cli.output import output
from footwork.core.text import shorten
from footwork.runtime import lookup


@o.with_flags
def runs(
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many; 0 for all.")] = 20,
    as_json: o.Json = False,
    *,
    flags: o.JournalFlags,
) -> None:
    """List runs, newest first."""
    found = lookup.summaries(flags.open_journal(), limit=limit + 1 if limit else None)
    shown = found[: limit or None]
    with output() as out:
        if as_json:
            out.json([asdict(run) for run in shown])
        width = max((len(run.id) for run in shown), default=0)
        for run in () if as_json else shown:
            when = datetime.fromtimestamp(run.started)
            status = run.outcome if run.status == "done" and run.outcome in ("asked", "gave_up") else run.status
            fork = f"(fork of {run.origin}) " if run.origin else ""
            out.text(f"{run.id:<{width}}  {when:%Y-%m-%d %H:%M}  {status:<9}  {fork}{shorten(run.task, 60)}")
        if limit and len(found) > limit:
            out.trace.line("note", "there are older runs; --limit 0 lists them all")
        elif not found:
            out.trace.line("note", 'there are no runs yet; start one with: footwork run "TASK"')
