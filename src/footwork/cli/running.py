"""Commands that drive runs."""

import contextlib
import functools
import sys
from dataclasses import replace
from typing import Annotated, NoReturn

import typer

from footwork import cluster
from footwork._support.threads import wait_for
from footwork.agent import Agent
from footwork.cli import options as o
from footwork.cli import settings
from footwork.cli.default_tools import USUAL, default_tools
from footwork.cli.output import INTERRUPTED, Output, output
from footwork.cli.piped import whole_task
from footwork.cli.session import Session, read_line
from footwork.core.errors import SetupError
from footwork.core.events import Status
from footwork.core.model import Model
from footwork.core.state import State
from footwork.models import load_model
from footwork.run import Run
from footwork.runtime import control, forking, rebuild


@o.with_flags
def run(
    task: Annotated[str, typer.Argument(help="What to do, in quotes. Piped text follows it.", show_default=False)] = "",
    after: o.After = None,
    stdin: Annotated[
        bool | None, typer.Option("--stdin/--no-stdin", help="Wait for piped text however long it takes, or read none.")
    ] = None,
    yes: o.Yes = False,
    strict: o.Strict = False,
    as_json: o.Json = False,
    *,
    flags: o.RunFlags,
) -> None:
    """Work on a task. The trace goes to standard error, and the answer to standard output."""
    with output(as_json=as_json) as out:
        session = Session(out, yes=yes, strict=strict, as_json=as_json, again=flags.again())
        earlier = _load(after, flags) if after else None
        flags = _completed(flags, earlier, out)
        person = (flags.model or (earlier and earlier.host.model)) == "human"
        whole = whole_task(task, out.trace, stdin=stdin, person=person)
        # Text that is only material for the task has no say in which tools are on.
        agent = _new_agent(flags, session, earlier, whole if task.strip() in ("", "-") else task)
        session.finish(agent, lambda: agent.run(whole, after=earlier.run_id if earlier else None))


@o.with_flags
def chat(after: o.After = None, yes: o.Yes = False, strict: o.Strict = False, *, flags: o.RunFlags) -> None:
    """Hold a conversation, one task a line. `--after last` picks up the latest, with its model and tools."""
    with output() as out:
        session = Session(out, yes=yes, strict=strict, again=(again := flags.again()))
        earlier = _load(after, flags) if after else None
        flags = _completed(flags, earlier, out)
        agent, may_gain_files = _new_agent(flags, session, earlier), flags.tools is None
        after, all_done = earlier.run_id if earlier else None, True
        try:
            while (task := read_line("you> ")) is not None and task.strip() not in ("exit", "quit", "/exit", "退出"):
                if not task.strip():
                    continue
                if may_gain_files and "files" in default_tools(task):
                    agent, may_gain_files = _new_agent(flags, session, earlier, task), False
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


@o.with_flags
def resume(
    name: o.RunName,
    model: Annotated[str | None, o.model_option("A model to stand in for the run's own.")] = None,
    tools: o.Tools = None,
    address: Annotated[
        str | None, typer.Option("--cluster", metavar="ADDRESS", help="Have a worker on this Temporal drive it.")
    ] = None,
    yes: o.Yes = False,
    strict: o.Strict = False,
    as_json: o.Json = False,
    *,
    flags: o.ModelFlags,
) -> None:
    """Go on with a run. It keeps the model, tools and folder that it began with."""
    with output(as_json=as_json) as out:
        state = _load(name, flags)
        session = Session(out, yes=yes, strict=strict, as_json=as_json, again=flags.again())
        if state.status in (Status.DONE, Status.LIMIT):
            out.trace.line("note", f"run {state.run_id} had already ended ({state.status}), so nothing ran")
            out.result(Run(state), as_json)
            raise typer.Exit(not session.succeeded(Run(state)))
        if address is not None:
            if model or tools or flags.settings():
                raise SetupError("With --cluster, the model and tools are the workers'. Give those flags to them.")
            _resume_on(address, state, session, out, flags)
        own = load_model(model, **flags.settings()) if model else rebuild.Deferred(state.host, flags.settings())
        session.run_id, session.stand_in = state.run_id, own
        agent = _old_agent(state, own, tools, session, flags)
        out.trace.resume(state.events)
        session.finish(agent, lambda: agent.resume(state.run_id, own))


@o.with_flags
def fork(
    name: o.RunName,
    at: Annotated[int, typer.Option(help="The step to make again. The steps before it are kept.", show_default=False)],
    model: Annotated[str | None, o.model_option("Who takes the seat, such as human.")] = None,
    steps: Annotated[int | None, typer.Option(help="Hand back after this many. [default: 1 for a person]")] = None,
    strategy: Annotated[str, o.strategy_option("auto, native, react or steps.")] = "auto",
    tools: o.Tools = None,
    yes: o.Yes = False,
    strict: o.Strict = False,
    as_json: o.Json = False,
    *,
    flags: o.ModelFlags,
) -> None:
    """Start a new run from a step of an old one. A person or another model may take the seat."""
    with output(as_json=as_json) as out:
        state = _load(name, flags)
        session = Session(out, yes=yes, strict=strict, as_json=as_json, again=flags.again())
        kept = forking.prefix(state, at)
        guest = load_model(model, **flags.settings()) if model else None
        own = rebuild.Deferred(kept.host, {} if model else flags.settings())
        agent = _old_agent(state, own, tools, session, flags)
        out.trace.resume(kept.events)
        session.finish(agent, lambda: agent.fork(state.run_id, at, guest, steps=steps, strategy=strategy))


def _resume_on(address: str, state: State, session: Session, out: Output, flags: o.JournalFlags) -> NoReturn:
    if caller := control.caller_of(state.run_id):
        raise SetupError(f"Run {state.run_id} serves a call of run {caller}. Resume that one.")
    agent = Agent(rebuild.Deferred(state.host), journal=flags.journal_name())
    sender = wait_for(lambda: cluster.sender(address, agent, functools.partial(out.trace.line, "note")))

    def on_a_worker() -> Run:
        run = wait_for(lambda: sender.resume(state.run_id))
        out.trace.resume(run.events[:-1])
        out.trace(run.events[-1])
        return run

    session.run_id, session.go_on = state.run_id, on_a_worker
    session.finish(agent, on_a_worker)


def _completed(flags: o.RunFlags, earlier: State | None, out: Output) -> o.RunFlags:
    """`flags` with the gaps filled: from the conversation if there is one, and otherwise from the settings."""
    if not earlier:
        for file in settings.files():
            out.trace.line("settings", str(file))
        return flags.filled()
    kept = {name: getattr(earlier.setup, name) for name in o.AGENT_OPTIONS} | flags.options()
    # A newly named model has no past here, so it takes its address and the like from the settings.
    return replace(flags.filled() if flags.model else flags, tools=flags.tools, strategy=flags.strategy, **kept)


def _new_agent(flags: o.RunFlags, session: Session, earlier: State | None, task: str = "") -> Agent:
    """An agent from the flags, with the model and tools of the run `earlier` where they name none."""
    strategy = flags.strategy or "auto"
    if earlier and not flags.model:
        own: Model = rebuild.Deferred(earlier.host, flags.settings())
        strategy = earlier.host.strategy if strategy == "auto" else strategy
    else:
        own = load_model(flags.model or "local", **flags.settings())
    if not earlier or flags.tools:
        tools = flags.load_tools(task)
    else:
        kept = rebuild.tools_of(earlier)
        unchosen = tuple(spec.source for spec in earlier.setup.tools) == USUAL
        tools = list(((rebuild.given_tools(default_tools(task)) if unchosen else {}) | kept).values())
    return Agent(own, tools, strategy=strategy, journal=flags.journal_name(), watch=session, **flags.options())


def _old_agent(state: State, model: Model, sources: list[str] | None, session: Session, flags: o.JournalFlags) -> Agent:
    journal = flags.journal_name()
    given = rebuild.given_tools(sources)
    rebuild.enter_folder(state)
    return Agent(model, rebuild.tools_of(state, given).values(), journal=journal, watch=session)


def _load(name: str, flags: o.JournalFlags) -> State:
    return control.load(flags.open_journal(), name)
