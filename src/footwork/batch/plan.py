"""Match a file's rows with the runs that are on record, before anything is run."""

from footwork.batch import identity
from footwork.batch.ledger import SKIPPED, Ledger
from footwork.batch.repeats import refuse_repeats
from footwork.batch.results import ADDED, added_columns
from footwork.batch.rows import TasksFile
from footwork.core.errors import SetupError
from footwork.core.events import Setup
from footwork.journal.base import Journal

MOST_EDITIONS = 100


def plan(
    tasks: TasksFile, setup: Setup, ledger: Ledger, journal: Journal, *, limit: int | None, fresh: bool, repeats: bool
) -> list[str]:
    """Fill the ledger, and return what the user should know. A mistake on any line raises here."""
    parts = identity.of_setup(setup)
    edition = _latest_edition(ledger, journal, parts) + fresh
    ledger.load(tasks.rows(), [parts, edition], limit)
    if (counts := ledger.counts()).total() == counts[SKIPPED]:
        raise SetupError(f"{tasks.path} holds no task. Write one on each line, below the header if it is CSV.")
    changed = " and the ".join(name for name, was in (ledger.fact("setup") or {}).items() if parts.get(name) != was)
    if fresh or repeats:
        ledger.allow_repeats()
    else:
        ledger.reclaim()
        refuse_repeats(ledger, journal, setup, ledger.prefix([parts, edition]), changed)
    ledger.remember("journal", identity.of_journal(journal))
    ledger.remember("edition", edition)
    ledger.remember("setup", parts)
    notes = list(tasks.notes)
    if changed and not fresh:
        notes.append(f"the {changed} changed since last time, so last time's answers are not used")
    code = identity.of_code(setup)
    if fresh or changed or ledger.fact("code") is None:
        ledger.remember("code", code)
    elif ledger.fact("code") != code and counts["done"]:
        notes.append("the tools' code has changed since the first rows ran; their answers stay unless you add --fresh")
    for usual, name in zip(ADDED, added_columns(tasks.columns), strict=True):
        if name != usual:
            notes.append(f"the file has its own column {usual!r}, so the new one is {name!r}")
    return notes


def _latest_edition(ledger: Ledger, journal: Journal, parts: dict[str, str]) -> int:
    """How often the batch was begun afresh. Without its record, the ids in the journal tell."""
    if (known := ledger.fact("edition")) is not None:
        return int(known)
    editions = range(MOST_EDITIONS, 0, -1)
    return next((edition for edition in editions if journal.list(ledger.prefix([parts, edition]), 1)), 0)
