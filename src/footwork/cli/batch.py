"""`footwork batch`: run a file of tasks."""

import asyncio
import signal
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from footwork._support.terminal import error_stream
from footwork._support.threads import wait_for
from footwork.agent import Agent
from footwork.cli import options as o
from footwork.cli import settings
from footwork.cli.output import INTERRUPTED, Output, output
from footwork.core.model import Abilities
from footwork.core.text import dollars
from footwork.runtime.asking import at_terminal
from footwork.views.trace import Trace

if TYPE_CHECKING:
    from footwork.batch.ledger import Ledger
    from footwork.batch.pool import Drive
    from footwork.batch.progress import Progress
    from footwork.batch.runner import Batch

AT_ONCE, ON_A_CLUSTER = 8, 64

_ADVICE = {
    "waiting": "at a terminal, this command asks about the rows that wait; or use `footwork decide RUN{again}`",
    "failed": "`footwork show RUN{again}` says why a row failed",
    "cancelled": "a cancelled row stays so until `footwork resume RUN{again}`",
}


@o.with_flags
def batch(
    file: Annotated[Path, Argument(metavar="TASKS", help="A CSV, Excel or JSON Lines file.", show_default=False)],
    to: Annotated[
        Path | None,
        Option("--output", "-o", help="A .csv, .xlsx or .jsonl file. [default: TASKS-results.csv or .xlsx]"),
    ] = None,
    column: Annotated[str | None, Option(help="The column that holds the task. [default: prompt]")] = None,
    template: Annotated[str | None, Option(help='Build each task from columns, as in "Translate {text}".')] = None,
    encoding: o.Encoding = None,
    limit: Annotated[int | None, Option(min=0, help="Only the first N tasks.")] = None,
    concurrency: Annotated[
        int | None,
        Option("--concurrency", "-j", min=1, max=10_000, help="Runs at once. [default: 8; local 1; cluster 64]"),
    ] = None,
    token_budget: Annotated[int | None, Option(min=1, help="Begin no row once the batch has used this many.")] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Hand the runs to workers on this Temporal.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Run every row again, effects and all.")] = False,
    allow_repeats: Annotated[
        bool, Option("--allow-repeats", help="Run changed rows even though their old runs had effects.")
    ] = False,
    yes: o.Yes = False,
    strict: o.Strict = False,
    as_json: o.Json = False,
    *,
    flags: o.RunFlags,
) -> None:
    """Run each row of a file, and write the answers beside its columns. The same command does only what is left."""
    from footwork.batch import destination
    from footwork.batch.ledger import ledger_of
    from footwork.batch.plan import plan
    from footwork.batch.progress import Progress
    from footwork.batch.rows import TasksFile
    from footwork.batch.runner import Batch
    from footwork.batch.template import Template
    from footwork.batch.waiting import settle_together

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    form = Template(template, column)
    tasks = TasksFile(file, form, encoding)
    to = to or tasks.results_path
    with output(as_json=as_json) as out, ledger_of(file) as ledger:
        destination.check(to, file, ledger)
        place = to.absolute()  # A tool may change the working folder.
        progress = Progress(out.trace)
        agent = _agent(flags, template or "", concurrency, out.trace, progress)
        with ledger.all_or_nothing():  # A command that cannot start leaves no mark, not even that of --fresh.
            notes = plan(tasks, agent.setup, ledger, agent.journal, limit=limit, fresh=fresh, repeats=allow_repeats)
            for note in notes:
                out.trace.line("note", note)
            drive, abilities = wait_for(lambda: _ready(agent, cluster, out.trace, needed=any(ledger.jobs())))
        # A queue for a model that takes one request at a time would only eat into each run's time limit.
        usual = ON_A_CLUSTER if cluster is not None else 1 if abilities.serial else AT_ONCE
        work = Batch(ledger, agent, drive, progress.add, yes, token_budget, form.split, flags.filled().max_cost)
        interrupted, may_ask = False, at_terminal()
        try:
            while True:
                progress.begin(ledger.counts(within_limit=True))
                wait_for(lambda: work.run(1) if abilities.person else _watched(work, progress, concurrency or usual))
                if work.stopped or not may_ask:
                    break
                settled = settle_together(ledger.jobs(), agent, out.trace)
                if not settled.some:
                    break
                may_ask = not settled.put_off
        except KeyboardInterrupt:
            work.stopped, interrupted = "The batch was interrupted.", True
            work.account_for_cut_off()
        finally:
            if (saved := destination.save(place, tasks.columns, ledger)) != place:
                out.trace.line("warning", f"{to} is open or has been edited, so the results are in {saved.name}")
        _report(out, ledger, to.with_name(saved.name), work.stopped, as_json)
        unfinished = ledger.counts(within_limit=True).keys() - {"done", "skipped", "deleted"}
        missed = ledger.outcomes(within_limit=True).keys() - {"completed"}
        if advice := _next_steps(ledger.counts(), flags.again(), fresh=fresh, limited=limit is not None):
            out.trace.line("next", advice)
    raise typer.Exit(INTERRUPTED if interrupted else bool(unfinished or (strict and missed)))


def _agent(flags: o.RunFlags, template: str, concurrency: int | None, trace: Trace, progress: "Progress") -> Agent[Any]:
    for file in settings.files():
        trace.line("settings", str(file))
    flags = flags.filled()
    # The rows are only material, and have no say in which tools are on.
    tools, model = flags.load_tools(template), flags.load_model(concurrency)
    options = replace(flags, max_cost=None).options()  # It limits the batch. A row that it ended would stay so.
    strategy, journal = flags.strategy or "auto", flags.journal_name()
    return Agent(model, tools, strategy=strategy, journal=journal, watch=progress.watch, **options)


async def _ready(agent: Agent[Any], cluster: str | None, trace: Trace, *, needed: bool) -> tuple["Drive", Abilities]:
    """What drives a row, and the model's abilities if it is opened here."""
    from footwork.batch.pool import locally
    from footwork.cluster import connect

    if needed and cluster is not None:
        sender = await connect(cluster, agent, lambda text: trace.line("note", text))
        return sender.run, Abilities()
    if getattr(agent.model, "is_on_disk", False):  # A download has a bar of its own.
        trace.doing("loading the model")
    try:
        return locally(agent), await agent.open() if needed else Abilities()
    finally:
        trace.doing()


async def _watched(work: "Batch", progress: "Progress", concurrency: int) -> None:
    """Not for a person in the seat, who needs the terminal."""
    showing = asyncio.ensure_future(progress.show(live=error_stream().isatty()))
    try:
        await work.run(concurrency)
    finally:
        showing.cancel()


def _report(out: Output, ledger: "Ledger", results: Path, stopped: str, as_json: bool) -> None:
    counts, outcomes, tokens, cost = ledger.counts(), ledger.outcomes(), ledger.tokens(), ledger.cost()
    if stopped:
        out.trace.line("stopped", stopped)
    if as_json:
        rows = {"rows": counts.total(), "statuses": counts, "outcomes": outcomes}
        out.json({"results": str(results), **rows, "tokens": tokens, "cost": cost, "stopped": stopped})
    else:
        parts = [f"{count:,} {status}" for status, count in counts.items()] + [f"{tokens:,} tokens"] * bool(tokens)
        out.text(f"{results}: {', '.join(parts + [dollars(cost)] * (cost != 0))}")
        if outcomes.keys() - {"completed"}:
            out.trace.line(
                "warning", f"rows not completed: {outcomes['asked']:,} asked, {outcomes['gave_up']:,} gave up"
            )


def _next_steps(counts: Counter[str], again: str, *, fresh: bool, limited: bool) -> str:
    lines = [advice.format(again=again) for status, advice in _ADVICE.items() if counts[status]]
    if counts.keys() - {"done", "limit", "skipped", "cancelled", "deleted"}:
        drop = " and ".join(["--fresh"] * fresh + ["--limit"] * limited)
        lines.append(f"run the same command again{drop and f' without {drop}'} to do what is left")
    return "\n".join(lines)
