"""The agent for a command, from its flags and from any run that it goes on with."""

from dataclasses import replace

from footwork import strategies
from footwork.agent import Agent
from footwork.cli import options as o
from footwork.cli import settings
from footwork.cli.default_tools import are_default, default_tools
from footwork.cli.output import Output
from footwork.cli.session import Session
from footwork.core.model import Model
from footwork.core.state import State
from footwork.runtime import rebuild


def completed_flags(flags: o.RunFlags, earlier: State | None, out: Output) -> o.RunFlags:
    """`flags` with the gaps filled: from the conversation if there is one, and otherwise from the settings."""
    if not earlier:
        for file in settings.files():
            out.trace.line("settings", str(file))
        return flags.filled()
    kept = {name: getattr(earlier.setup, name) for name in o.AGENT_OPTIONS}
    kept |= {"lessons": earlier.setup.lesson_file, "escalate": earlier.setup.escalate and earlier.setup.escalate.model}
    kept |= {name: value for name in kept if (value := getattr(flags, name)) is not None}
    # A newly named model has no past here, so it takes its address and the like from the settings.
    return replace(flags.filled() if flags.model else flags, tools=flags.tools, strategy=flags.strategy, **kept)


def model_of(flags: o.RunFlags, earlier: State | None) -> Model:
    if earlier and not flags.model:
        return rebuild.Deferred(earlier.host, flags.settings())
    return flags.load_model()


def for_new_run(model: Model, flags: o.RunFlags, session: Session, earlier: State | None, task: str = "") -> Agent:
    """An agent from the flags, with the strategy and tools of the run `earlier` where they name none."""
    strategy = flags.strategy or "auto"
    if earlier and not flags.model and strategy == "auto":
        strategy = strategies.asked_for(earlier.host)
    if not earlier or flags.tools:
        tools = flags.load_tools(task)
    else:
        sources = [spec.source or "" for spec in earlier.setup.tools]
        usual = rebuild.given_tools(default_tools(task, sources)) if are_default(sources) else {}
        # If the run had `files` itself, and so the whole folder, it keeps that.
        kept = rebuild.tools_of(earlier, {name: one for name, one in usual.items() if name not in sources})
        tools = list((usual | kept).values())
    options = flags.options()
    if earlier and earlier.setup.escalate and flags.escalate == earlier.setup.escalate.model:
        options["escalate"] = rebuild.Deferred(earlier.setup.escalate)
    return Agent(model, tools, strategy=strategy, journal=flags.journal_name(), watch=session, **options)


def for_old_run(
    state: State, model: Model, sources: list[str] | None, session: Session, flags: o.JournalFlags
) -> Agent:
    journal = flags.journal_name()
    given = rebuild.given_tools(sources)
    rebuild.enter_folder(state)
    return Agent(model, rebuild.tools_of(state, given).values(), journal=journal, watch=session)
