"""An edited row, or a changed set-up, makes a new run. Keep that from doing an old run's effects again unasked."""

import itertools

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


def refuse_twins(ledger: Ledger, journal: Journal, prefix: str, *, is_new: bool) -> None:
    """Raise if a row is to begin whose very task had effects in another batch, as when its file is a copy."""
    # A new ledger may stand for one that was lost, of which only the journal knows.
    in_journal = (Outcome(line.id) for line in (journal.list("batch-") if is_new else ()))
    for other in itertools.chain(ledger.of_other_files(), in_journal):
        own = prefix + other.run.split("-", 2)[-1]
        if ledger.is_unbegun(own) and not journal.has(own) and (doubt := _effect_of(other, journal)):
            raise SetupError(
                f"Nothing was run, as effects could be repeated. {doubt}, for the same task in another file or "
                "set-up. Go on with that file, take the rows that it has done out of this one, or add --allow-repeats."
            )


def _doubt(outcome: Outcome, has_row: bool, journal: Journal, has_work: bool) -> str:
    is_resumed_or_dropped = journal.has(outcome.run) if has_row else not has_work
    return "" if is_resumed_or_dropped else _effect_of(outcome, journal)


def _effect_of(outcome: Outcome, journal: Journal) -> str:
    """What the run did, or may still do, that a new one could repeat."""
    state = lookup.load(journal, outcome.run) if journal.has(outcome.run) else None
    if effect := first_effect(state) if state else outcome.effect:
        return f"Run {outcome.run} called {effect}"
    if state and not state.turn.ended and not all(spec.read_only for spec in state.setup.tools):
        return f"Run {outcome.run} is {state.status} and may still act unless you cancel it"
    return ""
