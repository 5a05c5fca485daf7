"""What makes an answer the answer to a row: its task, its file, and the set-up that it was asked under."""

import hashlib
import os
import re
from dataclasses import replace
from pathlib import Path

from footwork.core.approval import is_up_to_the_guard
from footwork.core.events import Setup
from footwork.core.tools import ToolSpec
from footwork.journal import codec
from footwork.journal.base import Journal

BATCH = "batch-"


def digest(value: object, length: int) -> str:
    return hashlib.sha256(codec.dumps(value).encode()).hexdigest()[:length]


def prefix(file: str, setup: object) -> str:
    """How the ids of a batch's runs begin. The row's own part follows."""
    return f"{BATCH}{digest([file, setup], 12)}-"


def of_task(task: str) -> str:
    return digest(task, 16)


def of_row(task_digest: str, copy: int) -> str:
    """A row's own part of its run's id. `copy` counts the rows with this same task, from 1."""
    return task_digest + (f"-{copy}" if copy > 1 else "")


def row_in(run_id: str) -> str:
    """The row's own part of this id, which is the same in every batch."""
    return run_id.removeprefix(BATCH).partition("-")[2]


def of_file(path: Path) -> str:
    """By place and not by content, so that editing one row leaves the others' answers standing."""
    return digest(os.path.normcase(path.resolve()), 16)


def of_content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def of_code(setup: Setup) -> list[str]:
    """The content of the Python files that the tools come from."""
    files = {Path(re.sub(r":\w+$", "", spec.source or "")) for spec in setup.tools}
    return sorted(of_content(file) for file in files if file.suffix == ".py" and file.is_file())


def of_journal(journal: Journal) -> str:
    """A file is known by its place, and a database by its own id, whichever URL reaches it."""
    return str(getattr(journal, "path", None) or getattr(journal, "id", ""))


def of_tool(spec: ToolSpec) -> ToolSpec:
    """The spec without where it was loaded from, and without what only spares its calls a question."""
    return replace(
        spec, source=None, never_ask=False, additive=False, repeatable=spec.repeatable or not spec.properties
    )


def of_setup(setup: Setup) -> dict[str, str]:
    """A digest of each part that can change an answer, by the name that a user knows it by."""
    parts = {
        "model": setup.seat.model,
        "model's settings": sorted(one for one in setup.seat.settings.items() if one[0] != "timeout"),
        "strategy": setup.seat.strategy,
        "tools": sorted(map(of_tool, setup.tools), key=lambda spec: spec.name),
        "instructions": setup.instructions,
        "limits": [setup.max_steps, setup.max_seconds],
        "approval rule": "marked" if is_up_to_the_guard(setup.approve) else setup.approve,  # Doubts change no row.
        "working folder": os.path.normcase(Path.cwd()),
    }
    return {name: digest(part, 16) for name, part in parts.items()}
