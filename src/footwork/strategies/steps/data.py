"""Questions on the user's data: reach the source that has it, and tell a count from a total."""

import re

from footwork.core.model import Abilities
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import as_json
from footwork.core.turn import Call
from footwork.reading import Proposal
from footwork.strategies import asides
from footwork.strategies.steps.progress import Progress
from footwork.strategies.writer import Writer


def source_for(call: Proposal, state: State) -> str:
    """The tool that has the tables which a query names. A small model writes the right query for the wrong one."""
    setup, words = state.setup, set(re.findall(r"\w+", as_json(call.arguments)))
    if call.name not in setup.sources:
        return call.name
    alike = [
        name for name in setup.sources if call.arguments.keys() == state.spec(name).parameters["properties"].keys()
    ]
    owners = [name for name in alike if any(f"\n{word}(" in setup.briefs[name] for word in words)]
    return owners[0] if owners and call.name not in owners else call.name


def has_sources_left(state: State, progress: Progress) -> bool:
    """Whether the sources that were tried had nothing, and there is another."""
    tried = {call.name for call in progress.made}
    return bool(tried) and tried < set(state.setup.sources) and progress.found_nothing and not progress.intent.actions


def after_a_miss(missed: Call, state: State, writer: Writer) -> Asking[str]:
    """A thought that only says where to look next. A free one would run on, or give up."""
    tried = [call.name for call in state.turn.calls]
    sources = [name for name in state.setup.sources if tried.count(name) < 2] or [missed.name]
    lead = f"{'That failed' if missed.status == 'failed' else 'That found nothing'}. I look again, with the tool"
    source = yield from writer.choose("thought", f"Thought: {lead}", sources)
    return f"{lead} {source}."


def total_wanted(state: State, abilities: Abilities) -> Asking[str]:
    """If the last query counted rows where the request wants a column's total: a thought that gives the total."""
    calls = [call for step in state.turn.steps[-1:] for call in step.calls]
    notes = [note for call in calls if call.finished for note in call.finished.notes]
    for total in (note.values for note in notes if note.code == "rows_not_units"):
        if (yield from asides.wants_total(state.turn.request, total["table"], total["column"], abilities)):
            return f"The user wants the total {total['column']}, which is {total['found']}."
    return ""
