"""`footwork fork`: start a run from a step of another."""

from typing import Annotated

import typer

from footwork.cli import agents
from footwork.cli import options as o
from footwork.cli.output import output
from footwork.cli.session import Session
from footwork.models import load_model
from footwork.runtime import forks, lookup, rebuild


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
        state = lookup.load(flags.open_journal(), name)
        session = Session(out, yes=yes, strict=strict, as_json=as_json, again=flags.again())
        kept = forks.prefix(state, at)
        guest = load_model(model, **flags.settings()) if model else None
        own = rebuild.Deferred(kept.host, {} if model else flags.settings())
        agent = agents.for_old_run(state, own, tools, session, flags)
        out.trace.resume(kept.events)
        session.finish(agent, lambda: agent.fork(state.run_id, at, guest, steps=steps, strategy=strategy))
