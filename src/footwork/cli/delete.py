"""`footwork delete`: erase runs, and the copies that Footwork keeps of what is in them."""

import contextlib
import shutil
import sys
from typing import Annotated

from footwork._support import paths
from footwork.cli import options as o
from footwork.core import events as e
from footwork.core.errors import JournalError
from footwork.journal import Journal
from footwork.runtime import lookup, records
from footwork.views.trace import Trace


@o.with_flags
def delete(
    names: Annotated[list[str], o.run_argument("Ids, or their starts.", "RUN...")], *, flags: o.JournalFlags
) -> None:
    """Erase runs. Their forks and later turns keep all that they share with them, and are named."""
    from footwork.batch import ledger

    journal, trace = flags.open_journal(), Trace(sys.stderr)
    run_ids = list(dict.fromkeys(lookup.find(journal, name) for name in names))
    heirs = _heirs(journal, run_ids)
    batches = ledger.erase(run_ids)
    _clear_caches(journal, run_ids)
    for run_id in run_ids:
        records.delete(journal, run_id)
        trace.line("deleted", run_id)
    for tasks in batches:
        trace.line("note", f"the file of tasks {tasks} and its results are yours, and were not changed")
    if heirs:
        command = f"footwork delete {' '.join(heirs)}{flags.again()}"
        trace.line("note", f"forks and later turns keep their share of the text. To erase it:\n{command}", whole=True)


def _heirs(journal: Journal, run_ids: list[str]) -> list[str]:
    """The other runs that share events with these: their forks and later turns, and so on. The latest is first."""
    seen, found = set(run_ids), list(run_ids)
    for run_id in found:
        children = [child.id for child in journal.children(run_id) if child.id not in seen]
        seen.update(children)
        found += children
    return found[len(run_ids) :][::-1]


def _clear_caches(journal: Journal, run_ids: list[str]) -> None:
    """Remove an evaluation's copies of the runs' replies, and the index of documents if one of the runs searched."""
    from footwork.evals import cache

    replies, has_searched = [], False
    for run_id in run_ids:
        with contextlib.suppress(JournalError):  # A damaged run can still be deleted.
            for event in journal.read(run_id):
                replies += [event.reply] if isinstance(event, e.Replied) else []
                has_searched |= isinstance(event, e.Requested) and event.name == "files"
    cache.forget(replies)
    if has_searched:
        for copies in ("indexes", "ocr"):
            shutil.rmtree(paths.cache() / copies, ignore_errors=True)
