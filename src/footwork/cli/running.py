"""Commands that drive runs."""

import contextlib
import functools
import os
import sys
from typing import Annotated

import typer

from footwork import control, forking, rebuild
from footwork.agent import Agent
from footwork.cli import options as o
from footwork.cli.output import INTERRUPTED, output
from footwork.cli.session import Session, read_line
from footwork.core.errors import SetupError
from footwork.core.events import Status
from footwork.core.model import Model
from footwork.core.state import State
from footwork.journal import default_path, open_journal
from footwork.models import load_model
from footwork.run import Run

_Model = Annotated[str | None, typer.Option("--model", "-m", help=f"{o.MODELS} [default: local]")]


@o.with_flags
def run(
    task: Annotated[str, typer.Argument(help="What to do, in quotes.", show_default=False)],
    model: _Model = None,
    strategy: o.Strategy = "auto",
    after: o.After = None,
    yes: o.Yes = False,
    as_json: o.Json = False,
    *,
    flags: o.AgentFlags,
) -> None:
    """Work on a task. The trace goes to standard error, and the answer to standard output."""
    with output(as_json=as_json) as out:
        session = Session(out, yes=yes, as_json=as_json)
        earlier = _load(after) if after else None
        agent = _new_agent(model, strategy, flags, session, like=earlier)
        session.finish(agent, lambda: agent.run(task, after=earlier.run_id if earlier else None))


@o.with_flags
def chat(
    model: _Model = None,
    strategy: o.Strategy = "auto",
    after: o.After = None,
    yes: o.Yes = False,
    *,
    flags: o.AgentFlags,
) -> None:
    """Hold a conversation, one task a line. `--after last` picks up the latest, with its model and tools."""
    with output() as out:
        session = Session(out, yes=yes)
        earlier = _load(after) if after else None
        agent = _new_agent(model, strategy, flags, session, like=earlier)
        after, all_done = earlier.run_id if earlier else None, True
        try:
            while (task := read_line("you> ")) is not None and task.strip() not in ("exit", "quit", "/exit", "退出"):
                if not task.strip():
                    continue
                session.run_id = ""
                with contextlib.suppress(KeyboardInterrupt if sys.stdin.isatty() else ()):  # type: ignore[arg-type]
                    session.see_through(agent, functools.partial(agent.run, task, after=after))
                after = session.run_id or after
                status = agent.get(after).status if after else Status.CANCELLED
                all_done &= status is Status.DONE
                if status is Status.WAITING:
                    break
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        if after:
            out.trace.line("next", f"footwork chat --after {after}")
    raise typer.Exit(not all_done)


@o.with_flags
def resume(
    name: o.RunName,
    model: Annotated[str | None, typer.Option("--model", "-m", help="A model to stand in for the run's own.")] = None,
    tools: o.Tools = None,
    yes: o.Yes = False,
    as_json: o.Json = False,
    *,
    flags: o.ModelFlags,
) -> None:
    """Go on with a run, with the model, tools and folder that it began with."""
    with output(as_json=as_json) as out:
        state = _load(name)
        if state.status in (Status.DONE, Status.LIMIT):
            out.trace.line("note", f"run {state.run_id} had already ended ({state.status}), so nothing ran")
            out.result(Run(state), as_json)
            raise typer.Exit(state.status is not Status.DONE)
        session = Session(out, yes=yes, as_json=as_json)
        own = load_model(model, **flags.settings()) if model else rebuild.Deferred(state.host, flags.settings())
        session.run_id, session.stand_in = state.run_id, own
        agent = _old_agent(state, own, tools, session)
        out.trace.resume(state.events)
        session.finish(agent, lambda: agent.resume(state.run_id, own))


@o.with_flags
def fork(
    name: o.RunName,
    at: Annotated[int, typer.Option(help="The step to make again. The steps before it are kept.", show_default=False)],
    model: Annotated[str | None, typer.Option("--model", "-m", help="Who takes the seat, such as human.")] = None,
    steps: Annotated[int | None, typer.Option(help="Hand back after this many. [default: 1 for a person]")] = None,
    strategy: o.Strategy = "auto",
    tools: o.Tools = None,
    yes: o.Yes = False,
    as_json: o.Json = False,
    *,
    flags: o.ModelFlags,
) -> None:
    """Start a new run from a step of an old one, perhaps with a person or another model in the seat."""
    with output(as_json=as_json) as out:
        state, session = _load(name), Session(out, yes=yes, as_json=as_json)
        kept = forking.prefix(state, at)
        guest = load_model(model, **flags.settings()) if model else None
        own = rebuild.Deferred(kept.host, {} if model else flags.settings())
        agent = _old_agent(state, own, tools, session)
        out.trace.resume(kept.events)
        session.finish(agent, lambda: agent.fork(state.run_id, at, guest, steps=steps, strategy=strategy))


def _new_agent(
    model: str | None, strategy: str, flags: o.AgentFlags, session: Session, like: State | None = None
) -> Agent:
    """An agent from the flags. What they leave open is taken from the run `like`, if there is one."""
    options = flags.options()
    if like:
        defaults = o.AgentFlags().options()
        options = {key: getattr(like.setup, key) if value == defaults[key] else value for key, value in options.items()}
    if like and not model:
        own: Model = rebuild.Deferred(like.host, flags.settings())
        strategy = like.host.strategy if strategy == "auto" else strategy
    else:
        own = load_model(model or "local", **flags.settings())
    tools = rebuild.tools_of(like).values() if like and not flags.tools else flags.load_tools()
    return Agent(own, tools, strategy=strategy, journal=default_path(), watch=session, **options)


def _old_agent(state: State, model: Model, sources: list[str] | None, session: Session) -> Agent:
    journal = default_path().resolve()
    given = rebuild.given_tools(sources)
    enter_folder(state)
    return Agent(model, rebuild.tools_of(state, given).values(), journal=journal, watch=session)


def enter_folder(state: State) -> None:
    try:
        os.chdir(state.setup.folder)
    except OSError as error:
        raise SetupError(
            f"Run {state.run_id} worked in {state.setup.folder}, which cannot be entered: {error.strerror}. "
            "Make that folder again."
        ) from error


def _load(name: str) -> State:
    return control.load(open_journal(default_path()), name)
