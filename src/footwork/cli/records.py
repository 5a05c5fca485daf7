"""Commands that read and settle recorded runs. None of them asks a model or runs a tool."""

import contextlib
import json
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, cast, get_args

import typer

from footwork import cluster
from footwork._support.threads import wait_for
from footwork.cli import completion
from footwork.cli import options as o
from footwork.cli.output import describe, output
from footwork.cli.session import ask_for_decision, at_terminal, next_steps
from footwork.core import events as e
from footwork.core.errors import FootworkError, SetupError
from footwork.core.state import State
from footwork.core.text import as_json as to_json
from footwork.core.text import shorten
from footwork.journal import codec
from footwork.journal.base import Journal
from footwork.run import Run
from footwork.runtime import control, rebuild
from footwork.runtime import replay as replaying
from footwork.views import export as exporting
from footwork.views.trace import Trace


@o.with_flags
def runs(
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many; 0 for all.")] = 20,
    as_json: o.Json = False,
    *,
    flags: o.JournalFlags,
) -> None:
    """List runs, newest first."""
    found = flags.open_journal().list(limit=limit + 1 if limit else None)
    with output() as out:
        if as_json:
            out.json([asdict(run) for run in found[: limit or None]])
        width = max((len(run.id) for run in found[: limit or None]), default=0)
        for run in () if as_json else found[: limit or None]:
            when = datetime.fromtimestamp(run.started)
            out.text(f"{run.id:<{width}}  {when:%Y-%m-%d %H:%M}  {run.status:<9}  {shorten(run.task, 60)}")
        if limit and len(found) > limit:
            out.trace.line("note", "there are older runs; --limit 0 lists them all")
        elif not found:
            out.trace.line("note", 'there are no runs yet; start one with: footwork run "TASK"')


@o.with_flags
def show(
    name: o.RunName,
    prompts: Annotated[bool, typer.Option("--prompts", help="Also show each exact prompt and raw reply.")] = False,
    as_json: o.Json = False,
    *,
    flags: o.JournalFlags,
) -> None:
    """Show a run in full, with its steps numbered."""
    run = Run(control.load(flags.open_journal(), name))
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
    if advice := next_steps(run, flags.again()):
        trace.line("next", advice)


@o.with_flags
def decide(
    name: o.RunName,
    action: Annotated[
        str | None,
        typer.Argument(
            help="allow, edit or deny; or, for a call that was cut off, retry, skip or supply.",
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
    state = control.settled(journal, name).state
    held = control.held_call(state, call)

    def record(action: e.Action, **details: Any) -> None:
        trace(control.decide(journal, state.run_id, held.id, action, **details).events[-1])

    if action:
        edits = None if arguments is None else o.json_flag("--arguments", arguments)
        record(cast(e.Action, action), arguments=edits, reason=reason, result=result)
    elif at_terminal():
        ask_for_decision(held, record, trace)
    else:
        raise SetupError(f"Name a decision {next_steps(Run(state), flags.again())}")
    state = control.load(journal, state.run_id)
    if state.status is e.Status.RUNNING and (address := cluster.address_of(journal, state.run_id)):
        _wake(journal, state.run_id, f"--cluster {address}{flags.again()}")
        trace.line("note", f"a worker goes on with it; to follow it: footwork show {state.run_id}{flags.again()}")
    else:
        trace.line("next", next_steps(Run(state), flags.again()))


def _wake(journal: Journal, run_id: str, again: str) -> None:
    try:
        wait_for(lambda: cluster.wake(journal, run_id))
    except FootworkError as error:
        raise SetupError(
            f"The decision is recorded, but no worker has been told. {error}\n"
            f"Then: footwork resume {run_id} {again}\nWithout --cluster, that drives the run on this machine."
        ) from error


@o.with_flags
def cancel(name: o.RunName, *, flags: o.JournalFlags) -> None:
    """Stop a run, whichever process drives it."""
    state = control.cancel(flags.open_journal(), name)
    Trace(sys.stderr).line("note", f"run {state.run_id} is {'stopping' if state.status == 'running' else state.status}")


@o.with_flags
def delete(
    names: Annotated[list[str], o.run_argument("Ids, or their starts.", "RUN...")], *, flags: o.JournalFlags
) -> None:
    """Delete runs. Their forks and later turns keep all that they share with them."""
    journal = flags.open_journal()
    for run_id in dict.fromkeys([control.find(journal, name) for name in names]):
        control.delete(journal, run_id)
        Trace(sys.stderr).line("deleted", run_id)


@o.with_flags
def replay(
    name: Annotated[str, o.run_argument("A run, or an exported .jsonl file.")],
    tools: o.Tools = None,
    *,
    flags: o.JournalFlags,
) -> None:
    """Check today's code against a run. It gets the recorded replies and results; the first difference is named."""
    with output() as out:
        is_file = Path(name).suffix.lower() in (".jsonl", ".json")
        state = State(exporting.read_export(Path(name))) if is_file else control.load(flags.open_journal(), name)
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


@o.with_flags
def export(
    names: Annotated[list[str], o.run_argument("Several runs make one chat line each.", "RUN...")],
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="jsonl, markdown or chat. [default: jsonl]")
    ] = None,
    to: Annotated[Path | None, typer.Option("--output", "-o", help="A new file, in place of standard output.")] = None,
    *,
    flags: o.JournalFlags,
) -> None:
    """Write runs to a file. It is JSON Lines of events, Markdown, or OpenAI-style chat JSONL for fine-tuning."""
    format = {"md": "markdown", None: "markdown" if to and to.suffix == ".md" else "jsonl"}.get(format, format)
    if format == "jsonl" and len(names) > 1:
        raise SetupError("A file of events holds one run. Export one at a time, or use --format chat.")
    journal = flags.open_journal()
    text = "".join(exporting.export(control.load(journal, name), cast(exporting.Format, format)) for name in names)
    if not to:
        with output() as out:
            return out.file(text, is_json=format != "markdown")
    try:
        with to.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise SetupError(f"Cannot write {to}: {error.strerror}. Choose another name.") from error
