"""`footwork chat`: hold a conversation."""

import contextlib
import functools
import sys

import typer

from footwork.cli import agents
from footwork.cli import options as o
from footwork.cli.default_tools import default_tools
from footwork.cli.output import INTERRUPTED, output
from footwork.cli.session import Session, read_line
from footwork.core.events import Status
from footwork.runtime import lookup


@o.with_flags
def chat(after: o.After = None, yes: o.Yes = False, strict: o.Strict = False, *, flags: o.RunFlags) -> None:
    """Hold a conversation, one task a line. `--after last` picks up the latest, with its model and tools."""
    with output() as out:
        session = Session(out, yes=yes, strict=strict, again=(again := flags.again()))
        earlier = lookup.load(flags.open_journal(), after) if after else None
        flags = agents.completed_flags(flags, earlier, out)
        model = agents.model_of(flags, earlier)
        agent, may_gain_files = agents.for_new_run(model, flags, session, earlier), flags.tools is None
        after, all_done = earlier.run_id if earlier else None, True
        try:
            while (task := read_line("you> ")) is not None and task.strip() not in ("exit", "quit", "/exit", "退出"):
                if not task.strip():
                    continue
                if may_gain_files and "files" in default_tools(task):
                    agent, may_gain_files = agents.for_new_run(model, flags, session, earlier, task), False
                session.run_id = ""
                with contextlib.suppress(KeyboardInterrupt if sys.stdin.isatty() else ()):  # type: ignore[arg-type]
                    session.see_through(agent, functools.partial(agent.run, task, after=after))
                after = session.run_id or after
                latest = agent.get(after) if after else None
                all_done &= latest is not None and session.succeeded(latest)
                if latest and latest.status is Status.WAITING:
                    break
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        if after:
            out.trace.line("next", f"footwork chat --after {after}{again}")
    raise typer.Exit(not all_done)
