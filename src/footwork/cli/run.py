"""`footwork run`: work on one task."""

from typing import Annotated

import typer

from footwork._support.encoding import checked_encoding
from footwork.cli import agents
from footwork.cli import options as o
from footwork.cli.output import output
from footwork.cli.piped import whole_task
from footwork.cli.session import Session
from footwork.options import RunOptions
from footwork.runtime import lookup


@o.with_flags
def run(
    task: Annotated[str, typer.Argument(help="What to do, in quotes. Piped text follows it.", show_default=False)] = "",
    after: o.After = None,
    stdin: Annotated[
        bool | None, typer.Option("--stdin/--no-stdin", help="Wait for piped text however long it takes, or read none.")
    ] = None,
    encoding: o.Encoding = None,
    attach: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A picture or a document. Repeat it for more.")
    ] = None,
    run_id: Annotated[
        str | None, typer.Option("--id", help="The run's id. With the same one again, it is finished, not repeated.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Look things up, but only record each effect.")] = False,
    yes: o.Yes = False,
    strict: o.Strict = False,
    as_json: o.Json = False,
    *,
    flags: o.RunFlags,
) -> None:
    """Work on a task. The trace goes to standard error, and the answer to standard output."""
    from footwork.models import Human

    with output(as_json=as_json) as out:
        session = Session(out, yes=yes, strict=strict, as_json=as_json, again=flags.again())
        earlier = lookup.load(flags.open_journal(), after) if after else None
        flags = agents.completed_flags(flags, earlier, out)
        model = agents.model_of(flags, earlier)
        person = isinstance(model, Human) or bool(earlier and not flags.model and earlier.host.abilities.person)
        person = person or flags.escalate == Human.name
        words, material = whole_task(task, out.trace, stdin=stdin, person=person, encoding=checked_encoding(encoding))
        # Text that is only material for the task has no say in which tools are on.
        agent = agents.for_new_run(model, flags, session, earlier, words)
        options: RunOptions = {"material": material, "attachments": attach or [], "id": run_id, "dry_run": dry_run}
        options["after"] = earlier.run_id if earlier else None
        if run_id and agent.journal.has(run_id):
            session.run_id = run_id
            out.trace.line("note", f"run {run_id} is on record, so nothing that it has done is done again")
        session.finish(agent, lambda: agent.run(words, **options))
