"""The tools of a user who has named none."""

import os
import re
import unicodedata
from pathlib import Path

USUAL = ("calculator", "pdf", "database", "wikipedia")


def default_tools(task: str) -> list[str]:
    """`files` is on only for a task that names one: each tool costs a small model accuracy, and this one privacy."""
    return [*USUAL, "files"] if _names_a_file(_plain(task), Path()) else list(USUAL)


def _names_a_file(task: str, folder: Path, lead: str = "") -> bool:
    # Names are sought in the task, and not the other way, as nothing sets a name apart in 总结合同.docx并保存.
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return False
    for entry in entries:
        if (name := lead + _plain(entry.name)) not in task:
            continue
        if entry.is_dir(follow_symlinks=False):
            if f"{name}/" in task and _names_a_file(task, Path(entry), f"{name}/"):
                return True
        elif len(name) > 2 and re.search(rf"(?<![\w.]){re.escape(name)}(?!\.?\w)", task, re.ASCII):
            return True
    return False


def _plain(text: str) -> str:
    return os.path.normcase(unicodedata.normalize("NFC", text)).replace("\\", "/")
