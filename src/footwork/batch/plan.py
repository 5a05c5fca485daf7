"""Match a file's rows with the runs that are on record, before anything is run."""

from footwork.batch import identity, recovery
from footwork.batch.ledger import SKIPPED, Ledger
from footwork.batch.repeats import refuse_repeats, refuse_stranded, refuse_twins
from footwork.batch.results import ADDED, added_columns
from footwork.batch.rows import TasksFile
from footwork.core.errors import SetupError
from footwork.core.events import Setup
from footwork.journal.base import Journal


def plan(
    tasks: TasksFile, setup: Setup, ledger: Ledger, journal: Journal, *, limit: int | None, fresh: bool, repeats: bool
) -> list[str]:
    """Fill the ledger, and return what the user should know. A mistake on any line raises here."""
    parts, is_first_time = recovery.setup_parts(setup, ledger, journal), ledger.fact("setup") is None
    edition = recovery.latest_edition(ledger, journal, parts) + fresh
    ledger.load(tasks.rows(), [parts, edition], limit)
    if (counts := ledger.counts()).total() == counts[SKIPPED]:
        raise SetupError(f"{tasks.path} holds no task. Write one on each line, below the header if it is CSV.")
    changed = " and the ".join(name for name, was in (ledger.fact("setup") or {}).items() if parts.get(name) != was)
    place = identity.of_journal(journal)
    if fresh or repeats:
        ledger.excuse_rowless()
    else:
        ledger.reclaim()
        refuse_repeats(ledger, journal, changed)
        if is_first_time and not all(spec.read_only for spec in setup.tools):
            refuse_twins(ledger, journal, ledger.prefix([parts, edition]))
        if ledger.fact("journal") not in (None, place) and not all(spec.read_only for spec in setup.tools):
            refuse_stranded(ledger, journal)
    ledger.remember("journal", place)
    ledger.remember("edition", edition)
    ledger.remember("setup", parts)
    notes = list(tasks.notes)
    if changed and not fresh:
        notes.append(f"the {changed} changed since last time, so last time's answers are not used")
    for usual, name in zip(ADDED, added_columns(tasks.columns), strict=True):
        if name != usual:
            notes.append(f"the file has its own column {usual!r}, so the new one is {name!r}")
    return notes
