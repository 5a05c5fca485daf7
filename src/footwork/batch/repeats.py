"""An edited row, or a changed set-up, makes a new run. Keep that from doing an old run's effects again unasked."""

from footwork.batch.ledger import INTERRUPTED, Ledger, Outcome
from footwork.core import events as e
from footwork.core.errors import SetupError
from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.journal.base import Journal
from footwork.runtime import lookup


def first_effect(state: State) -> str:
    harmless = {spec.name for spec in state.setup.tools if spec.read_only}
    begun = {event.call_id for event in state.events if isinstance(event, e.Begun)}
    calls = (call for call in state.turn.calls if call.id in begun and call.name not in harmless)
    return next((shorten(call_text(call.name, call.arguments), 120) for call in calls), "")


def refuse_repeats(ledger: Ledger, journal: Journal, changed: str) -> None:
    """Raise if a run is to be driven that may stand for one with effects. `changed` is what is new in the set-up."""
    has_work = any(ledger.jobs())
    doubts = (_doubt(outcome, has_row, journal, has_work) for outcome, has_row in ledger.loose_ends())
    if first := next(filter(None, doubts), None):
        others = sum(map(bool, doubts))
        cause = f"the {changed} changed" if changed else "its row was edited or removed, or the journal changed"
        raise SetupError(
            f"Nothing was run, as effects could be repeated. {first}"
            + (f" (as with {others:,} more)" if others else "")
            + f", and since then {cause}. Put that back as it was, or add --allow-repeats to go on as it is now."
        )


def refuse_stranded(ledger: Ledger, journal: Journal) -> None:
    """Raise if a run was left unfinished in another journal, which alone knows what it did or will do."""
    for outcome, _ in ledger.loose_ends():
        if outcome.status in (INTERRUPTED, e.Status.RUNNING, e.Status.WAITING) and not journal.has(outcome.run):
            raise SetupError(
                f"Nothing was run, as effects could be repeated. Run {outcome.run} was left {outcome.status}, and "
                "since then the journal changed. Go back to that journal, or add --allow-repeats to begin it anew."
            )


def refuse_twins(ledger: Ledger, journal: Journal, prefix: str) -> None:
    """Raise if another batch had effects for one of these very tasks. This file may be what became of that one."""
    others = tuple(ledger.prefixes_of_other_files())
    for line in journal.list("batch-"):
        if line.id.startswith(others):
            continue
        own = prefix + line.id.split("-", 2)[-1]
        if ledger.has_row(own) and not journal.has(own) and (effect := first_effect(lookup.load(journal, line.id))):
            raise SetupError(
                f"Nothing was run, as effects could be repeated. Run {line.id}, of another file or set-up, had the "
                f"task {shorten(line.task, 60)!r} and called {effect}. Go on with that file, or add --allow-repeats."
            )


def _doubt(outcome: Outcome, has_row: bool, journal: Journal, has_work: bool) -> str:
    is_kept = journal.has(outcome.run)
    if is_kept if has_row else not has_work:
        return ""  # It is resumed, or nothing takes its place.
    state = lookup.load(journal, outcome.run) if is_kept else None
    if effect := first_effect(state) if state else outcome.effect:
        return f"Run {outcome.run} called {effect}"
    if state and not state.turn.ended and not all(spec.read_only for spec in state.setup.tools):
        return f"Run {outcome.run} is {state.status} and may still act unless you cancel it"
    return ""
