"""`footwork delete`: remove runs."""

import sys
from typing import Annotated

from footwork.cli import options as o
from footwork.runtime import lookup, records
from footwork.views.trace import Trace


@o.with_flags
def delete(
    names: Annotated[list[str], o.run_argument("Ids, or their starts.", "RUN...")], *, flags: o.JournalFlags
) -> None:
    """Delete runs. Their forks and later turns keep all that they share with them."""
    journal = flags.open_journal()
    for run_id in dict.fromkeys([lookup.find(journal, name) for name in names]):
        records.delete(journal, run_id)
        Trace(sys.stderr).line("deleted", run_id)
