"""`footwork resume`: go on with a run."""

import functools
from typing import Annotated, NoReturn

import typer

from footwork import cluster
from footwork._support.threads import wait_for
from footwork.agent import Agent
from footwork.cli import agents
from footwork.cli import options as o
from footwork.cli.output import Output, output
from footwork.cli.session import Session
from footwork.core.errors import SetupError
from footwork.core.events import Status
from footwork.core.state import State
from footwork.models import load_model
from footwork.run import Run
from footwork.runtime import lookup, rebuild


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
        state = lookup.load(flags.open_journal(), name)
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
        agent = agents.for_old_run(state, own, tools, session, flags)
        out.trace.resume(state.events)
        session.finish(agent, lambda: agent.resume(state.run_id, own))


def _resume_on(address: str, state: State, session: Session, out: Output, flags: o.JournalFlags) -> NoReturn:
    agent = Agent(rebuild.Deferred(state.host), journal=flags.journal_name())
    sender = wait_for(lambda: cluster.connect(address, agent, functools.partial(out.trace.line, "note")))

    def on_a_worker() -> Run:
        run = wait_for(lambda: sender.resume(state.run_id))
        out.trace.resume(run.events[:-1])
        out.trace(run.events[-1])
        return run

    session.run_id, session.go_on = state.run_id, on_a_worker
    session.finish(agent, on_a_worker)
