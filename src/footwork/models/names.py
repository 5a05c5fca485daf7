"""From a string such as "ollama:llama3.2" to a model."""

from pathlib import Path
from typing import Unpack

from footwork.core.errors import SetupError
from footwork.core.model import Model
from footwork.models.scripted import Scripted
from footwork.models.settings import Settings, checked


def load_model(name: str, **settings: Unpack[Settings]) -> Model:
    """The model that `name` stands for. Nothing is loaded or contacted until it is first used."""
    settings = checked(settings)
    kind, _, rest = name.partition(":")
    if kind == "local":
        from footwork.models.local.model import Local

        return Local(rest, settings)
    if kind == "script" and rest:
        return Scripted.from_file(Path(rest).expanduser(), context=settings.get("context"))
    raise SetupError(f"There is no model {name!r}. Use local, local:OWNER/REPO, local:PATH or script:FILE.")
