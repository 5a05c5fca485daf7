"""The files that built-in tools wrote in a run. No other file can be downloaded."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from footwork.core import events as e
from footwork.core.state import State
from footwork.server.api.shapes import FileView
from footwork.server.errors import ApiError

_SUFFIXES = {"pdf": ".pdf", "database": ".db"}
"""The tools that may offer a file, by their sources, and the kind that each writes."""
_SHARED = "responses.db"
"""Every run adds its rows to this one file."""
_COARSEST_CLOCK = 2.0
"""Seconds by which a file system may round a file's time down."""


def files(state: State) -> list[FileView]:
    views = {}
    for call_id, name, begun, finished in _saved(state):
        path = Path(state.setup.folder, name)
        if not path.is_file() or path.is_symlink():
            continue
        facts = path.stat()
        # Once a file has been moved away, another run may save its own under the same name.
        if name == _SHARED or begun - _COARSEST_CLOCK <= facts.st_mtime <= finished:
            url = f"/api/runs/{quote(state.run_id, safe='')}/files/{quote(name, safe='')}"
            views[name] = FileView(name=name, call_id=call_id, bytes=facts.st_size, url=url, shared=name == _SHARED)
    return list(views.values())


def path_of(state: State, name: str) -> Path:
    if not any(file.name == name for file in files(state)):
        cause = f"No built-in tool wrote {name!r} in run {state.run_id}, or the file has been removed or replaced."
        raise ApiError(404, "not_found", cause)
    return Path(state.setup.folder, name)


def _saved(state: State) -> Iterator[tuple[str, str, float, float]]:
    """Each call that wrote a file: its id, the file's name, and when the call began and finished."""
    begun = {event.call_id: event.at for event in state.events[state.turn.first_event :] if isinstance(event, e.Begun)}
    for call in state.turn.calls:
        # A result that a person supplied is no `Finished`, so it cannot name a file.
        if call.finished and call.status == "ok" and call.id in begun:
            suffix = _SUFFIXES.get(state.spec(call.name).source or "")
            for name in call.finished.files:
                if Path(name).name == name and Path(name).suffix.lower() == suffix:
                    yield call.id, name, begun[call.id], call.finished.at
