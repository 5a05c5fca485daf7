"""`footwork replay`: check today's code against a run."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from footwork.cli import options as o
from footwork.cli.output import output
from footwork.core.errors import SetupError
from footwork.core.state import State
from footwork.core.text import as_json as to_json
from footwork.runtime import lookup, rebuild
from footwork.runtime import replay as replaying
from footwork.views import export as exporting


@o.with_flags
def replay(
    name: Annotated[str, o.run_argument("A run, or an exported .jsonl file.")],
    tools: o.Tools = None,
    *,
    flags: o.JournalFlags,
) -> None:
    """Check today's code against a run. It gets the recorded replies and results; the first difference is named."""
    with output() as out:
        if Path(name).suffix.lower() in (".jsonl", ".json"):
            state = State(exporting.read_export(Path(name)))
        else:
            state = lookup.load_for_display(flags.open_journal(), name)
        given = rebuild.given_tools(tools)
        with contextlib.suppress(SetupError):
            rebuild.enter_folder(state)
        unloadable = [spec for spec in state.setup.tools if not spec.source and spec.name not in given]
        if unloadable:
            out.trace.line(
                "note", f"taken as recorded, for want of a source: {to_json([one.name for one in unloadable])}"
            )
        today = rebuild.tools_of(state, given, skip={spec.name for spec in unloadable})
        specs = {spec.name: spec for spec in unloadable} | {name: made.spec for name, made in today.items()}
        difference = replaying.replay(state.events, specs)
        out.text(str(difference or f"Run {state.run_id} replays exactly."))
    raise typer.Exit(difference is not None)
