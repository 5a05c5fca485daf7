"""An edited row, or a changed set-up, makes a new run. Keep that from doing an old run's effects again unasked."""

import itertools

from footwork.batch import identity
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


def refuse_repeats(ledger: Ledger, journal: Journal, setup: e.Setup, prefix: str, changed: str) -> None:
    """Raise if a row could repeat an old run's effect. `changed` names what is new in the set-up."""
    danger = _edited(ledger, journal, changed)
    if not all(spec.read_only for spec in setup.tools):
        danger = danger or _copied(ledger, journal, prefix) or _stranded(ledger, journal)
    if danger:
        raise SetupError(f"Nothing was run, as effects could be repeated. {danger}")


def _edited(ledger: Ledger, journal: Journal, changed: str) -> str:
    """What to say if one of this batch's runs had effects, and a new run may now stand for it."""
    has_work, first, count = any(ledger.jobs()), "", 0
    for outcome, has_row in ledger.loose_ends():
        may_be_replaced = not journal.has(outcome.run) if has_row else has_work
        if may_be_replaced and (effect := _effect_of(outcome, journal)):
            first, count = first or effect, count + 1
    if not count:
        return ""
    others = f" In all, {count:,} runs have had effects or still may." if count > 1 else ""
    cause = f"the {changed} changed" if changed else "its row was edited or removed, or the journal changed"
    advice = "Put that back as it was, or add --allow-repeats to go on as it is now."
    return f"{first}, and since then {cause}.{others} {advice}"


def _copied(ledger: Ledger, journal: Journal, prefix: str) -> str:
    """What to say if a row is to begin whose very task had effects in another batch."""
    # A new ledger may stand for one that was lost, of which only the journal knows.
    in_journal = journal.list(identity.BATCH) if ledger.fact("setup") is None else ()
    for other in itertools.chain(ledger.of_other_files(), (Outcome(line.id) for line in in_journal)):
        own = prefix + identity.row_in(other.run)
        if ledger.is_unbegun(own) and not journal.has(own) and (effect := _effect_of(other, journal)):
            advice = "Go on with that file, take the rows that it has done out of this one, or add --allow-repeats."
            return f"{effect}, for the same task in another file or set-up. {advice}"
    return ""


def _stranded(ledger: Ledger, journal: Journal) -> str:
    """What to say if a run was left unfinished in another journal, which alone knows what it did or will do."""
    if ledger.fact("journal") in (None, identity.of_journal(journal)):
        return ""
    for outcome, _ in ledger.loose_ends():
        if outcome.status in (INTERRUPTED, e.Status.RUNNING, e.Status.WAITING) and not journal.has(outcome.run):
            advice = "Go back to that journal, or add --allow-repeats to begin it anew."
            return f"Run {outcome.run} was left {outcome.status}, and since then the journal changed. {advice}"
    return ""


def _effect_of(outcome: Outcome, journal: Journal) -> str:
    """What the run did, or may still do, that a new one could repeat."""
    state = lookup.load(journal, outcome.run) if journal.has(outcome.run) else None
    if effect := first_effect(state) if state else outcome.effect:
        return f"Run {outcome.run} called {effect}"
    if state and not state.turn.ended and not all(spec.read_only for spec in state.setup.tools):
        return f"Run {outcome.run} is {state.status} and may still act unless you cancel it"
    return ""
