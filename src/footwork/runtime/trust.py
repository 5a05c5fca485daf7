"""The tools that a person has allowed for good. Each is one small file, so that no two writers meet."""

import contextlib
import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from footwork._support import paths
from footwork.core.arguments import shape
from footwork.core.errors import SetupError
from footwork.core.events import Setup
from footwork.core.tools import ToolSpec


@dataclass(frozen=True)
class Grant:
    tool: str
    folder: str
    """It holds for runs that work in this folder."""
    source: str


def grant(spec: ToolSpec, setup: Setup) -> None:
    file = _file(spec, setup)
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(json.dumps(asdict(Grant(spec.name, setup.folder, spec.source or ""))))
    except OSError as error:
        raise SetupError(
            f"Cannot write {file}: {error.strerror}. This run goes on, but later ones will ask again."
        ) from error


def granted(setup: Setup) -> tuple[str, ...]:
    """The names of this run's tools that are always allowed. Someone who has chosen another `approve` means it."""
    if setup.approve != "auto" or not _folder().is_dir():
        return ()
    return tuple(spec.name for spec in setup.tools if _file(spec, setup).exists())


def grants() -> dict[Path, Grant]:
    """All of them, by the files that hold them. To remove the file is to be asked again."""
    found = {}
    for file in sorted(_folder().glob("*.json")):
        found[file] = Grant(file.stem, "?", "")  # A damaged file still grants, so it must be listed.
        with contextlib.suppress(OSError, ValueError, TypeError):
            found[file] = Grant(**json.loads(file.read_bytes()))
    return found


def _file(spec: ToolSpec, setup: Setup) -> Path:
    """Another tool of the same name, or this one with other parameters, has another file."""
    identity = json.dumps([spec.name, setup.folder, spec.source, shape(spec.parameters)], sort_keys=True)
    return _folder() / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.json"


def _folder() -> Path:
    return paths.home() / "always"
