"""Put the results in their place all at once, and never over anything that this batch did not write."""

import itertools
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from footwork.batch import identity
from footwork.batch.ledger import Ledger
from footwork.batch.results import write_csv, write_json_lines, write_xlsx
from footwork.core.errors import SetupError

_WRITERS = {".csv": write_csv, ".xlsx": write_xlsx, ".jsonl": write_json_lines, ".ndjson": write_json_lines}


def check(path: Path, tasks: Path, ledger: Ledger) -> None:
    """Raise now what would otherwise come to light after the work."""
    if path.suffix.lower() not in _WRITERS:
        raise SetupError(f"Results are written as .csv, .xlsx or .jsonl. Give {path} such an ending.")
    try:
        if path.exists() and path.samefile(tasks):
            raise SetupError(f"{path} is the file of tasks. Give -o another name, so that it stays as it is.")
        if obstacle := _obstacle(path, ledger):
            raise SetupError(obstacle)
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}. Check its folder, or give -o another.") from error


def save(path: Path, columns: Sequence[str], ledger: Ledger) -> Path:
    """Where the results went: `path`, or a name beside it if that has been opened or changed since `check`."""
    try:
        with tempfile.TemporaryDirectory(prefix=".footwork-", dir=path.resolve().parent) as folder:
            _WRITERS[path.suffix.lower()](draft := Path(folder) / "results", columns, ledger.results())
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            ledger.remember(_mark(draft), True)
            others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
            return next(one for one in itertools.chain([path], others) if _moved(draft, one, ledger))
    except OSError as error:
        raise SetupError(
            f"Cannot write {path}: {error.strerror}. No answer is lost: mend that or change -o, and run it again."
        ) from error


def _moved(draft: Path, path: Path, ledger: Ledger) -> bool:
    if _obstacle(path, ledger):
        return False
    try:
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path.resolve())
    except PermissionError:
        if not path.exists():
            raise
        return False
    return True


def _obstacle(path: Path, ledger: Ledger) -> str:
    if not os.path.lexists(path):
        return ""
    if not path.is_file():
        return f"{path} is not an ordinary file. Give -o a file's name."
    # Only Windows locks an open file. Elsewhere, spreadsheets leave a note beside it.
    for note in (path.with_name(f"~${path.name}"), path.with_name(f".~lock.{path.name}#")):
        if os.path.lexists(note):
            return f"{path} is open in a spreadsheet. Close it, or remove {note} if it is closed."
    try:
        path.open("rb+").close()
    except PermissionError:
        return f"{path} is open in Excel, or is read-only. Close it, or give -o another name."
    if path.stat().st_size and not ledger.fact(_mark(path)):
        return f"{path} is not this batch's own, or was edited since. Give -o another name, or move it away."
    return ""


def _mark(path: Path) -> str:
    return f"wrote {identity.of_content(path)}"
