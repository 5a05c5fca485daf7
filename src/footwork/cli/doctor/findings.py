"""What `footwork doctor` finds on this machine."""

import contextlib
import importlib.metadata as metadata
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from footwork._support import paths
from footwork.cli import settings
from footwork.cli.options import RunFlags
from footwork.core.errors import FootworkError, SetupError
from footwork.core.text import as_json, shorten
from footwork.core.tools import by_name
from footwork.lessons.book import Lessons
from footwork.models import load_model
from footwork.models.local import ggufs, store, weights
from footwork.models.local.engine import require_engine
from footwork.models.local.progress import size
from footwork.models.local.repository import Repository
from footwork.models.secrecy import public_url, storable

Level = Literal["ok", "gap", "problem"]
"""A problem stops `footwork run` as it is set up now. A gap stops only something else."""


@dataclass(frozen=True)
class Finding:
    subject: str
    level: Level
    text: str


def attempt(subject: str, check: Callable[[], str], otherwise: Level = "problem") -> Finding:
    """Footwork's errors already name the cause and the next step, so a failed check has nothing to add."""
    try:
        return Finding(subject, "ok", check())
    except FootworkError as error:
        return Finding(subject, otherwise, str(error))


def installation(local: bool, encoding: str) -> Iterator[Finding]:
    python = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield Finding("footwork", "ok", f"{metadata.version('footwork')}, {python}, in {sys.prefix}")
    if encoding.lower().startswith("utf"):
        yield Finding("console", "ok", encoding)
    else:
        yield Finding("console", "gap", f"{encoding}, so other characters are shown as escapes. Set PYTHONUTF8=1.")
    yield attempt("engine", _engine, "problem" if local else "gap")
    needs: dict[str, list[str]] = {}
    for requirement in metadata.requires("footwork") or ():
        if (found := re.match(r"""([\w.-]+).*extra == ["'](.+?)["']""", requirement)) and found[2] != "dev":
            needs.setdefault(found[2], []).append(found[1])
    for extra, names in needs.items():
        try:
            yield Finding(f"{extra} extra", "ok", ", ".join(f"{name} {metadata.version(name)}" for name in names))
        except metadata.PackageNotFoundError:
            yield Finding(f"{extra} extra", "gap", f"Not installed. Install it with: pip install 'footwork[{extra}]'")
    yield attempt("PDF font", _font, "gap")


def chosen(layer: settings.Layer) -> Iterator[Finding]:
    yield Finding("settings", "ok", ", ".join(map(str, settings.files())) or f"there is no {settings.FILE}")
    if Path(f"{settings.FILE}.txt").exists():
        yield Finding("settings", "gap", f"{settings.FILE}.txt is not read. Take the .txt off its name.")
    for name, one in layer.items():
        value = "…" if name in ("extra", "headers") else storable({name: one.value}).get(name)
        value = _shown(one.value) if name == "journal" else value
        yield Finding("setting", "ok", f"{name} = {shorten(as_json(value), 200)}, from {one.origin}")


def set_up(flags: RunFlags) -> Iterator[Finding]:
    name = flags.model or "local"
    yield attempt("model", lambda: load_model(name, **flags.settings()).name)
    yield attempt("tools", lambda: ", ".join(by_name(flags.load_tools())) or "none")
    if second := flags.escalate:
        yield attempt("escalate", lambda: load_model(second).name)
    if file := flags.lessons:
        yield attempt("lessons", lambda: f"{len(list(Lessons(file)))} in {file}")
    yield attempt("journal", lambda: _journal(flags))
    yield attempt("cache", _cache, "problem" if name.startswith("local") else "gap")
    with contextlib.suppress(OSError):
        for model in store.stored():
            yield Finding("cached", "ok", f"{model.name} ({', '.join(model.files)}), {size(model.bytes)}")


def weights_of(spec: str) -> tuple[Finding, str | None]:
    """Whether `local:spec` is on this machine, and if it is not, the repository that it would come from."""
    path = Path(os.path.expanduser(spec))  # noqa: PTH111 (Path's own raises for an unknown user)
    if spec and os.path.lexists(path):
        return attempt("weights", lambda: str(ggufs.require_gguf(path) if path.suffix == ".gguf" else path)), None
    if spec and not (named := weights._REPOSITORY.fullmatch(spec)):
        return Finding("weights", "problem", f"There is no file or folder {path}. Check the path after local:."), None
    choices = [Repository(named[1], named[2] or "")] if spec and named else [weights.DEFAULT, *weights.FALLBACKS]
    if found := next(filter(None, (one.cached() or one.cached_safetensors() for one in choices)), None):
        return Finding("weights", "ok", str(found)), None
    return Finding("weights", "gap", f"{choices[0].id} is not here yet. The first run downloads it."), choices[0].id


def _engine() -> str:
    require_engine()
    # In a process of its own, as a build for another CPU dies of an illegal instruction.
    code = "import xllamacpp; print(xllamacpp.__version__)"
    done = subprocess.run([sys.executable, "-P", "-c", code], stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise SetupError(f"xllamacpp does not load ({cause}). Install Footwork again, or use -m ollama:NAME.")
    return f"xllamacpp {done.stdout.decode(errors='replace').strip()}"


def _font() -> str:
    from footwork.toolbox.pdf.fonts import NO_CHINESE, Fonts

    preferred = os.environ.get("FOOTWORK_PDF_FONT")
    if not Fonts(Path(preferred).expanduser() if preferred else None).has_chinese():
        raise SetupError(NO_CHINESE)
    return "a Chinese font can be embedded"


def _journal(flags: RunFlags) -> str:
    flags.open_journal().list(limit=1)
    return _shown(flags.journal_name())


def _shown(journal: str) -> str:
    return public_url(journal) if "://" in journal.removeprefix("sqlite:///") else journal


def _cache() -> str:
    folder = paths.cache()
    nearest = next(one for one in (folder, *folder.parents) if os.path.lexists(one) or one == one.parent)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise SetupError(f"{folder} cannot be written to. Set FOOTWORK_CACHE to a folder that can.")
    return f"{folder}, with {size(shutil.disk_usage(nearest).free)} free"
