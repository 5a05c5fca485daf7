"""The files that built-in tools wrote in a run. No other file can be downloaded."""

import re
from collections.abc import Iterator
from pathlib import Path

from footwork.core import events as e
from footwork.core.state import State
from footwork.server.errors import ApiError

_SAVED = {"pdf": r"Saved to ([^/\\]+\.(?i:pdf))\.(?: |\Z)", "database": r"Saved to (responses\.db)\.\Z"}
"""What each built-in says when it has written a file, by the tool's source."""


def files(state: State) -> dict[str, tuple[str, Path]]:
    """By name, the call that wrote each file and where it is."""
    found = ((call_id, Path(state.setup.folder, name)) for call_id, name in _saved(state))
    return {path.name: (call_id, path) for call_id, path in found if path.is_file() and not path.is_symlink()}


def path_of(state: State, name: str) -> Path:
    if not (found := files(state).get(name)):
        raise ApiError(404, "not_found", f"No built-in tool wrote {name!r} in run {state.run_id}, or the file is gone.")
    return found[1]


def _saved(state: State) -> Iterator[tuple[str, str]]:
    sayings = {spec.name: _SAVED.get(spec.source or "") for spec in state.setup.tools}
    names = {call.id: call.name for call in state.turn.calls}
    # A result that a person supplied is no `Finished`, so it cannot name a file.
    for event in state.events[state.turn.first_event :]:
        if isinstance(event, e.Finished) and event.outcome == "ok":
            saying = sayings.get(names[event.call_id])
            if saying and (said := re.match(saying, event.result)):
                yield event.call_id, said[1]
