"""The tools of a user who has named none."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

USUAL = ("calculator", "pdf", "database", "wikipedia")
ON_DEMAND = ("files", "tables", "sql")


def default_tools(task: str) -> list[str]:
    """Those that read files are on only for a task that names one: each tool costs accuracy, and these privacy."""
    from footwork._support.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES

    named = list(_files_named(_plain(task), Path()))
    extra = {
        "files": any(not name.lower().endswith(WORKBOOK_SUFFIXES) for name in named),
        "tables": any(name.lower().endswith((*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)) for name in named),
        "sql": bool(os.environ.get("FOOTWORK_SQL_URL")),
    }
    return [*USUAL, *(name for name, is_on in extra.items() if is_on)]


def _files_named(task: str, folder: Path, lead: str = "") -> Iterator[str]:
    # Names are sought in the task, and not the other way, as nothing sets a name apart in 总结合同.docx并保存.
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        if (name := lead + _plain(entry.name)) not in task:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files_named(task, Path(entry), f"{name}/") if f"{name}/" in task else ()
        elif len(name) > 2 and re.search(rf"(?<![\w.]){re.escape(name)}(?!\.?\w)", task, re.ASCII):
            yield name


def _plain(text: str) -> str:
    return os.path.normcase(unicodedata.normalize("NFC", text)).replace("\\", "/")
