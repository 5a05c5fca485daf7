"""`footwork worker`: drive a cluster's runs."""

import signal
from typing import Annotated

import typer

from footwork import cluster
from footwork._support.threads import wait_for
from footwork.cli import options as o
from footwork.cli.output import output
from footwork.core.errors import SetupError
from footwork.journal.postgres import open_queue
from footwork.models import load_model
from footwork.models.settings import checked_settings
from footwork.runtime import rebuild


@o.with_flags
def worker(
    address: Annotated[
        str, typer.Option("--cluster", metavar="ADDRESS", envvar="TEMPORAL_ADDRESS", help="Temporal's HOST:PORT.")
    ] = "localhost:7233",
    concurrency: Annotated[int, typer.Option("--concurrency", "-j", min=1, max=1000, help="Runs at once.")] = 4,
    grace: Annotated[float, typer.Option(min=0, help="Seconds that a call with effects gets at a stop.")] = 25,
    model: Annotated[str | None, o.model_option("A model to stand in for each run's own.")] = None,
    tools: o.Tools = None,
    *,
    flags: o.ModelFlags,
) -> None:
    """Drive the runs that `footwork batch --cluster` sends. Ctrl-C or SIGTERM stops it."""
    with output() as out:
        journal = flags.open_journal()
        queue = wait_for(lambda: open_queue(journal, address))
        from footwork.cluster.agents import Agents
        from footwork.cluster.worker import Worker

        own = load_model(model, **flags.settings()) if model else None
        agents = Agents(journal, own, rebuild.given_tools(tools), checked_settings(flags.settings()))
        # Before it takes a run, so that a worker with no weights or no key fails none.
        if own and wait_for(own.open).person:
            raise SetupError(cluster.NO_PERSON)
        serving, graces = Worker(queue, agents, concurrency, out.trace.line), iter([grace])
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: serving.stop(next(graces, 0)))  # A second signal waits for nothing.
        out.trace.line("worker", f"{concurrency} runs at once, from {queue.address} and {queue.journal.name}")
        wait_for(serving.serve)
        out.trace.line("worker", "stopped")
