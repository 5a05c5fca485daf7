"""Commands that start runs."""

import contextlib
import secrets
from typing import Annotated

import typer

from footwork.agent import Agent
from footwork.cli import options as o
from footwork.cli.output import INTERRUPTED, output
from footwork.core.errors import JournalError
from footwork.core.events import Status
from footwork.sources import load_tools
from footwork.toolbox import BUILT_IN


def run(
    task: Annotated[str, typer.Argument(help="What to do, in quotes.")],
    model: o.Model = "local",
    tools: o.Tools = None,
    strategy: o.Strategy = "auto",
    instructions: o.Instructions = "",
    max_steps: o.MaxSteps = 20,
    max_seconds: o.MaxSeconds = None,
    as_json: o.Json = False,
) -> None:
    """Work on a task. The trace goes to standard error, and the answer to standard output."""
    with output(as_json=as_json) as out:
        agent = Agent(
            model,
            [made for source in tools or BUILT_IN for made in load_tools(source)],
            strategy=strategy,
            instructions=instructions,
            max_steps=max_steps,
            max_seconds=max_seconds,
            watch=out.trace,
        )
        run_id = secrets.token_hex(6)
        try:
            result = agent.run(task, id=run_id)
        except KeyboardInterrupt:
            with contextlib.suppress(JournalError):  # It may not have begun.
                out.result(agent.get(run_id), as_json)
            raise typer.Exit(INTERRUPTED) from None
        out.result(result, as_json)
    raise typer.Exit(result.status is not Status.DONE)
