"""Warn at exit if a script leaves a run waiting, and never looked at `run.pending`."""

import atexit
import sys

from footwork._support.terminal import encodable, inert
from footwork.core.state import State
from footwork.core.wording import language_of, say

_latest: State | None = None


def remember(state: State) -> None:
    """Note a run that was returned while it waits for a person."""
    global _latest
    if any(call.why != "client" for call in state.pending):
        _latest = state


def forget(run_id: str) -> None:
    """Drop the warning, as the program has come back to this run."""
    global _latest
    if _latest and _latest.run_id == run_id:
        _latest = None


@atexit.register
def _tell() -> None:
    if _latest and _latest.pending and sys.stderr:
        from footwork.views.question import question

        language = language_of(_latest.turn.request)
        text = say("still_waiting", language, run=_latest.run_id, question=question(_latest.pending[0], language))
        print(encodable(inert(text), sys.stderr), file=sys.stderr)
