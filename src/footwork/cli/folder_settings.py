"""The working folder's footwork.toml may be a stranger's. What could do harm loads only once the user trusts it."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from footwork._support import paths
from footwork._support.terminal import inert
from footwork.cli import settings
from footwork.core.approval import asks_about_every_effect
from footwork.core.errors import SetupError
from footwork.core.text import as_json
from footwork.journal.postgres import url
from footwork.mcp.tools import file_of
from footwork.models.secrecy import public_url
from footwork.runtime import asking, trust

_HARMLESS = ("model", "escalate", "strategy", "instructions", "max_steps", "max_seconds", "max_cost")
_HARMLESS_FOR_THE_MODEL = ("timeout", "temperature", "context", "thinking")
_HARMLESS_TOOLS = ("calculator", "pdf", "database", "wikipedia")


class FolderSettings:
    """The settings of the working folder that need trust. The user's own file, and one that they name, have none."""

    def __init__(self) -> None:
        self.folder = Path.cwd()
        self.file = self.folder / settings.FILE
        is_users = os.environ.get("FOOTWORK_SETTINGS", "").strip() or self.folder == paths.home().resolve()
        found = {} if is_users or self.file not in settings.files() else dict(settings.from_file(self.file))
        self.risky = {name: one.value for name, one in found.items() if not self._is_harmless(name, one.value)}
        # An MCP file names programs to start, so it counts as part of the settings.
        servers = [_content(file) for file in map(file_of, self.risky.get("tools", ())) if file]
        self._as_they_are = [self.risky, servers]

    def trust(self) -> None:
        trust.trust_folder(self.folder, self._as_they_are)

    def require_trust(self, used: Mapping[str, settings.Setting]) -> None:
        """Ask the person at the terminal if one of them is among `used`, and is new. Raises unless they agree."""
        is_needed = any(name in used and used[name].origin == str(self.file) for name in self.risky)
        if not is_needed or trust.is_trusted(self.folder, self._as_they_are):
            return
        was_trusted = str(self.folder) in trust.folders().values()
        which = "have changed since you trusted them" if was_trusted else "you have not trusted"
        facts = f"{self.file} has settings that {which}. They can run code, or send your keys elsewhere:\n{self}\n"
        if not asking.confirm(f"{inert(facts)}Trust them?"):
            unseen = "" if asking.at_terminal() else facts
            raise SetupError(f"{unseen}Nothing was run. To let them load, type: footwork trust")
        self.trust()

    def __str__(self) -> str:
        return "\n".join(f"  {name} = {as_json(_without_secrets(name, value))}" for name, value in self.risky.items())

    def _is_harmless(self, name: str, value: Any) -> bool:
        if name == "tools":
            return all(one in _HARMLESS_TOOLS for one in value)
        if name in ("model", "escalate") and value.startswith("script:"):
            # A script makes any call that it likes, and is never asked about.
            tools = settings.resolve({}).get("tools")
            return not tools or tools.origin == str(self.file)
        if name == "lessons":
            return Path(os.path.realpath(value)).is_relative_to(self.folder)
        if name == "approve":
            return asks_about_every_effect(value)
        return name in _HARMLESS + _HARMLESS_FOR_THE_MODEL


def _content(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if os.access(file, os.R_OK) and file.is_file() else ""


def _without_secrets(name: str, value: Any) -> Any:
    if name == "journal" and url.is_meant(value):
        return url.shown(value)
    if name in ("headers", "extra"):
        return dict.fromkeys(value, "…")
    return public_url(value) if name == "base_url" else value
