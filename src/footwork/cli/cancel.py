"""`footwork cancel`: stop a run."""

import sys

from footwork.cli import options as o
from footwork.runtime import records
from footwork.views.trace import Trace


@o.with_flags
def cancel(name: o.RunName, *, flags: o.JournalFlags) -> None:
    """Stop a run, whichever process drives it."""
    state = records.cancel(flags.open_journal(), name).state
    Trace(sys.stderr).line("note", f"run {state.run_id} is {'stopping' if state.status == 'running' else state.status}")
