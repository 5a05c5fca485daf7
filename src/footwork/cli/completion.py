"""What the shell offers when Tab is pressed."""

import os
from collections.abc import Callable
from pathlib import Path

import typer

from footwork._support import plugins
from footwork._support.terminal import inert
from footwork.cli import settings
from footwork.core.errors import FootworkError
from footwork.core.text import shorten
from footwork.journal import default_path, open_journal
from footwork.toolbox import BUILT_IN


def among(*words: str) -> Callable[[], list[str]]:
    return lambda: list(words)


def tools(incomplete: str) -> list[str]:
    folder = incomplete[: max(incomplete.rfind("/"), incomplete.rfind(os.sep)) + 1]
    files = sorted(folder + file.name for kind in ("*.py", "*.json") for file in Path(folder).glob(kind))
    return [*BUILT_IN, *plugins.names(plugins.TOOLS), *files]


def runs(context: typer.Context) -> list[tuple[str, str]]:
    try:
        chosen = settings.resolve({"journal": context.params.get("journal")}).get("journal")
        where = Path(chosen.value if chosen else default_path()).expanduser()
        # Pressing Tab neither makes a journal nor waits for a server.
        found = open_journal(where).list(limit=30) if where.is_file() else []
    except FootworkError:
        return []
    return [("last", "the latest run"), *((run.id, inert(shorten(run.task, 40))) for run in found)]
