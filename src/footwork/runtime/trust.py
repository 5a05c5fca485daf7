"""Store the tools and folder settings that a person has allowed permanently. One file each, so writers never clash."""

import contextlib
import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from footwork._support import paths
from footwork.core.approval import is_up_to_the_guard
from footwork.core.arguments import shape
from footwork.core.errors import SetupError
from footwork.core.events import Setup
from footwork.core.tools import ToolSpec


@dataclass(frozen=True)
class Grant:
    """A person's "always" for one tool."""

    tool: str
    folder: str
    """It holds for runs that work in this folder."""
    source: str


def grant(spec: ToolSpec, setup: Setup) -> None:
    """Allow a tool from now on, in runs that work in the same folder. It does so only under `approve="auto"`."""
    if not is_up_to_the_guard(setup.approve):
        return
    made = Grant(spec.name, setup.folder, spec.source or "")
    _write(_file(spec, setup), asdict(made), "This run goes on, but later ones will ask again.")


def granted(setup: Setup) -> tuple[str, ...]:
    """The names of this run's tools that are always allowed. Grants apply only under `approve="auto"`."""
    if not is_up_to_the_guard(setup.approve) or not _folder().is_dir():
        return ()
    return tuple(spec.name for spec in setup.tools if _file(spec, setup).exists())


def grants() -> dict[Path, Grant]:
    """All grants, by the files that hold them. Removing a file revokes its grant."""
    found = {}
    for file in sorted(_folder().glob("*.json")):
        found[file] = Grant(file.stem, "?", "")  # A damaged file still grants, so it must be listed.
        with contextlib.suppress(OSError, ValueError, TypeError):
            found[file] = Grant(**json.loads(file.read_bytes()))
    return found


def trust_folder(folder: Path, settings: object) -> None:
    """Let these settings load in `folder`, in place of any that were trusted there before."""
    _write(_file_of_folder(folder), {"folder": str(folder), "settings": _digest(settings)}, "Check FOOTWORK_HOME.")


def is_trusted(folder: Path, settings: object) -> bool:
    """Whether the user has trusted these very settings in this folder."""
    return _read(_file_of_folder(folder)).get("settings") == _digest(settings)


def folders() -> dict[Path, str]:
    """The trusted folders, by the files that hold them."""
    return {file: _read(file).get("folder", "?") for file in (paths.home() / "trusted").glob("*.json")}


def _file(spec: ToolSpec, setup: Setup) -> Path:
    """The grant's file. Another tool of the same name, or this one with other parameters, gets another."""
    return _folder() / f"{_digest([spec.name, setup.folder, spec.source, shape(spec.parameters)])[:16]}.json"


def _file_of_folder(folder: Path) -> Path:
    return paths.home() / "trusted" / f"{_digest(str(folder))}.json"


def _folder() -> Path:
    return paths.home() / "always"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _read(file: Path) -> dict[str, str]:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return dict(json.loads(file.read_bytes()))
    return {}


def _write(file: Path, facts: dict[str, str], advice: str) -> None:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(json.dumps(facts))
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}. {advice}") from error
