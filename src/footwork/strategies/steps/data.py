"""Questions on the user's data: reach the source that has it, and tell a count from a total."""

import re

from footwork.core.model import Abilities
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.turn import Call
from footwork.reading import Proposal
from footwork.strategies import asides
from footwork.strategies.steps.progress import Progress
from footwork.strategies.writer import Writer

_TABLE = re.compile(r'(?m)^"?([^"(\n]+)"?\(')
"""A table's name, at the start of its line in a schema."""


def source_for(call: Proposal, state: State) -> str:
    """The tool that has the tables which a query names. A small model writes the right query for the wrong one."""
    briefs, query = state.setup.lasting_briefs, call.arguments.get("query")
    takers = [name for name in state.setup.sources if "query" in state.spec(name).parameters.get("properties", ())]
    if len(takers) < 2 or call.name not in takers or len(call.arguments) > 1 or not isinstance(query, str):
        return call.name
    from footwork.toolbox.sql.query import Query

    tables = {name for name, _ in Query(query, "duckdb").tables()}
    if not tables or any(name in briefs[call.name].casefold() for name in tables):
        return call.name
    return next((name for name in takers if tables <= set(_TABLE.findall(briefs[name].casefold()))), call.name)


def has_sources_left(state: State, progress: Progress) -> bool:
    """Whether the sources that were tried had nothing, and there is another. A refusal is not to be got round."""
    if progress.intent.actions or any(call.status == "refused" for call in progress.accepted):
        return False
    tried = {call.name for call in progress.accepted}
    return bool(tried) and tried < set(state.setup.sources) and progress.found_nothing


def after_a_miss(missed: Call, state: State, writer: Writer) -> Asking[str]:
    """A thought that only says where to look next. A free one would run on, or give up."""
    tried = [call.name for call in state.turn.calls]
    look_ups = [spec.name for spec in state.setup.tools if spec.read_only and tried.count(spec.name) < 2]
    lead = f"{'That failed' if missed.status == 'failed' else 'That found nothing'}. I look again, with the tool"
    tool = yield from writer.choose("thought", f"Thought: {lead}", look_ups or [missed.name])
    return f"{lead} {tool}."


def total_wanted(state: State, abilities: Abilities) -> Asking[str]:
    """If the last query counted rows where the request wants a column's total: a thought that gives the total."""
    calls = [call for step in state.turn.steps[-1:] for call in step.calls]
    notes = [note for call in calls if call.finished for note in call.finished.notes]
    for total in (note.values for note in notes if note.code == "rows_not_units"):
        if (yield from asides.wants_total(state.turn.request, total.get("table", "rows"), total["column"], abilities)):
            return f"The user wants the total {total['column']}, which is {total['found']}."
    return ""
