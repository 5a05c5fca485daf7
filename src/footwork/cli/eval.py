"""`footwork eval`: measure models and strategies on a file of tasks."""

import hashlib
import itertools
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from footwork._support import paths
from footwork._support.threads import wait_for
from footwork.agent import Agent
from footwork.batch.pool import work_through
from footwork.cli import options as o
from footwork.cli.output import INTERRUPTED, output
from footwork.core.errors import SetupError
from footwork.core.events import Event, Status
from footwork.core.model import Delta
from footwork.core.text import dollars, shorten
from footwork.journal import codec
from footwork.lessons.book import Lessons
from footwork.lessons.teaching import is_made_of, lesson_of
from footwork.runtime.tool_sources import module_of
from footwork.views.status import long_read
from footwork.views.trace import Trace

if TYPE_CHECKING:
    from footwork.evals.judge import Task
    from footwork.evals.progress import Progress
    from footwork.evals.trials import Contestant


@o.with_flags
def evaluate(
    file: Annotated[Path, typer.Argument(metavar="TASKS", help="A JSON Lines file of tasks.", show_default=False)],
    models: Annotated[list[str] | None, o.model_option(f"{o.MODELS} Repeat it to compare.")] = None,
    strategies: Annotated[list[str] | None, o.strategy_option("Repeat it to compare.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first N tasks.")] = None,
    concurrency: Annotated[int, typer.Option("--concurrency", "-j", min=1, help="Tasks at once.")] = 1,
    cache: Annotated[bool, typer.Option(help="Reuse the reply to a request seen before. Turn it off to time.")] = True,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start over after an interruption.")] = False,
    compare: Annotated[bool, typer.Option(help="With lessons, run each task without them too.")] = True,
    teach: Annotated[str | None, typer.Option(metavar="FILE", help="Keep the runs that pass as lessons.")] = None,
    encoding: o.Encoding = None,
    yes: o.Yes = False,
    as_json: o.Json = False,
    *,
    flags: o.AgentFlags,
) -> None:
    """Run tasks and judge each by its outcome. The same command goes on after an interruption."""
    from footwork.evals import report
    from footwork.evals.judge import read_tasks
    from footwork.evals.progress import open_progress

    with output() as out:
        tasks = read_tasks(file, encoding)[:limit]
        pairs = itertools.product(dict.fromkeys(models or [""]), dict.fromkeys(strategies or [""]))
        entries = [o.RunFlags(**vars(flags), model=one or None, strategy=how or None).filled() for one, how in pairs]
        plain = [(_contestant(entry, concurrency, cache, yes, out.trace), entry) for entry in entries]
        field = [one for contestant, entry in plain for one in _variants(contestant, entry, compare)]
        if entries[0].lessons and not any(one.lessons for one in field):
            out.trace.line("note", f"there are no lessons in {entries[0].lessons}, so the tasks run without any")
        kept = Lessons(teach) if teach else None
        names, journal = [one.name for one in field], field[0].agent.journal
        progress = open_progress(paths.home() / "evals", _key(tasks, field), journal, tasks, names, fresh=fresh)
        try:
            wait_for(lambda: _try_all(field, tasks, progress, concurrency, entries[0].max_cost, out.trace))
        except KeyboardInterrupt:
            again = "again without --fresh" if fresh else "again"
            out.trace.line("next", f"run the same command {again} to go on from here")
            raise typer.Exit(INTERRUPTED) from None
        summaries = [report.summary(name, [progress.outcomes[name][one.id] for one in tasks]) for name in names]
        if any(one["seconds"] is None for one in summaries):
            out.trace.line("note", "some replies came from the cache, so there is no timing; use --no-cache for that")
        if kept:
            out.trace.line("taught", f"{_keep_passes(summaries, field[0].agent, kept)} lessons are new in {teach}")
        if as_json:
            out.json({"results": summaries})
        else:
            out.text(report.table(summaries, flags.again(), escalation=bool(entries[0].escalate)))
        progress.close()


async def _try_all(
    field: list["Contestant"],
    tasks: list["Task"],
    progress: "Progress",
    concurrency: int,
    max_cost: float | None,
    trace: Trace,
) -> None:
    """Put each task to each contestant that has not had it."""
    trials = list(enumerate(itertools.product(field, tasks), 1))

    async def attempt(trial: tuple[int, tuple["Contestant", "Task"]]) -> None:
        number, (contestant, task) = trial
        if task.id in progress.outcomes.get(contestant.name, {}):
            return
        if max_cost is not None:
            _check_cost([one.cost for some in progress.outcomes.values() for one in some.values()], max_cost)
        if getattr(contestant.agent.model, "is_on_disk", True):  # A download has a bar of its own.
            trace.doing(f"{task.id}: {task.prompt}")
        outcome = await contestant.attempt(task, f"eval-{progress.id}-{number}")
        progress.add(contestant.name, outcome)
        finished = sum(map(len, progress.outcomes.values()))
        whose = f"{contestant.name}: " if len(field) > 1 else ""
        trace.line(f"{finished}/{len(trials)}", f"{whose}{task.id}: {shorten(outcome.failure or 'passed', 100)}")

    try:
        await work_through(iter(trials), attempt, concurrency)
    finally:
        trace.doing()


def _check_cost(costs: list[float | None], max_cost: float) -> None:
    if None in costs:
        raise SetupError("The model's price is not known, so --max-cost cannot be kept. Leave it out to go on.")
    if sum(filter(None, costs)) >= max_cost:
        raise SetupError(f"The limit of {dollars(max_cost)} is spent. Raise --max-cost to go on from here.")


def _key(tasks: list["Task"], field: list["Contestant"]) -> str:
    """It has no path in it, so that an evaluation whose files were renamed or moved is still the same one."""
    setups = [(one.agent.setup, one.name.rpartition("/")[2], bool(one.cache)) for one in field]
    parts = [
        [name, cached, setup.seat.settings, setup.instructions, setup.max_steps, setup.max_seconds, setup.approve]
        + [replace(spec, source=None) for spec in setup.tools]
        for setup, name, cached in setups
    ]
    parts += [[one.agent.setup.escalate] for one in field[:1] if one.agent.escalate]
    return hashlib.sha256(codec.dumps([tasks, parts]).encode()).hexdigest()[:10]


def _keep_passes(summaries: list[dict[str, Any]], agent: Agent, lessons: Lessons) -> int:
    """One lesson for each task that has none, from the first column that passed it. Returns how many."""
    known, added = list(lessons), 0
    for outcome in (one for summary in summaries for one in summary["tasks"] if not one["failure"]):
        run = agent.get(outcome["run"])
        if run.status is Status.DONE and not any(is_made_of(lesson, run.task) for lesson in known):
            known.append(lesson_of(run.state))
            lessons.add(known[-1])
            added += 1
    return added


def _variants(plain: "Contestant", flags: o.RunFlags, compare: bool) -> list["Contestant"]:
    lessons = tuple(Lessons(flags.lessons)) if flags.lessons else ()
    taught = replace(plain, name=f"{plain.name}, with lessons", lessons=lessons)
    return [plain] if not lessons else [plain, taught] if compare else [taught]


def _contestant(flags: o.RunFlags, concurrency: int, cache: bool, allow: bool, trace: Trace) -> "Contestant":
    from footwork.evals.cache import Cached
    from footwork.evals.trials import Contestant

    name, strategy = flags.model or "local", flags.strategy or "auto"
    model, tools = flags.load_model(concurrency), flags.load_tools()
    cached = Cached(model) if cache else None
    options = replace(flags, lessons=None, max_cost=None).options()  # Lessons go task by task. The limit is for all.

    def show(event: Event | Delta) -> None:
        if isinstance(event, Delta) and event.progress:
            trace.doing(long_read(event) or "working")

    agent = Agent(cached or model, tools, strategy=strategy, journal=flags.journal_name(), watch=show, **options)
    ledgers = [getattr(module_of(source), "EFFECTS", None) for source in flags.tools or ()]
    kept = {id(ledger): ledger for ledger in ledgers if isinstance(ledger, list)}
    if concurrency > 1 and (kept or flags.max_cost is not None):
        cause = "An EFFECTS list cannot tell whose effect is whose" if kept else "--max-cost cannot be kept"
        raise SetupError(f"{cause} when tasks run at once. Leave out --concurrency.")
    return Contestant(f"{name}, {strategy}", agent, [one.spec for one in tools], list(kept.values()), cached, allow)
