"""The tools of a user who has named none."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from footwork.runtime.tool_sources import files_in, limited_to
from footwork.toolbox.files.place import default_folder

USUAL = ("calculator", "pdf", "database", "wikipedia")
ON_DEMAND = ("files", "tables", "sql")


def default_tools(task: str, earlier: Iterable[str] = ()) -> list[str]:
    """Their sources. Those that read files get only the ones that the task names, or that `earlier` sources had."""
    from footwork._support.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES

    named = {*_files_named(_plain(task)), *(name for source in earlier for name in files_in(source))}
    documents = [name for name in named if not name.lower().endswith(WORKBOOK_SUFFIXES)]
    tables = [name for name in named if name.lower().endswith((*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES))]
    extra = {
        limited_to("files", named): documents,
        limited_to("tables", tables): tables,
        "sql": os.environ.get("FOOTWORK_SQL_URL"),
    }
    return [*USUAL, *(source for source, is_on in extra.items() if is_on)]


def are_default(sources: Sequence[str]) -> bool:
    return tuple(source for source in sources if source not in ON_DEMAND and not files_in(source)) == USUAL


def _files_named(task: str) -> Iterator[str]:
    """The longest first, so that 新合同.docx does not name 合同.docx too."""
    here = re.escape(_plain(str(default_folder().absolute())))
    task = re.sub(rf"(?<![\w./])(\.|{here})/", " ", task, flags=re.ASCII)  # After any other slash, it is elsewhere.
    for name in sorted(_files_in_text(task, default_folder()), key=len, reverse=True):
        task, count = re.subn(rf"(?<![\w./])(?<!\w-){re.escape(_plain(name))}(?!\.?\w)", " ", task, flags=re.ASCII)
        if count and len(name) > 2:
            yield name


def _files_in_text(task: str, folder: Path, lead: str = "") -> Iterator[str]:
    # Names are sought in the task, and not the other way, as nothing sets a name apart in 总结合同.docx并保存.
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        name = lead + entry.name
        if not entry.is_dir(follow_symlinks=False):
            yield from [name] if _plain(name) in task else ()
        elif f"{_plain(name)}/" in task:
            yield from _files_in_text(task, Path(entry), f"{name}/")


def _plain(text: str) -> str:
    return os.path.normcase(unicodedata.normalize("NFC", text)).replace("\\", "/")
