"""The models in Footwork's cache."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from footwork._support import paths
from footwork.core.errors import SetupError


@dataclass(frozen=True)
class Stored:
    name: str
    """`OWNER/REPO`, or the file's name for a model that was converted from a folder."""
    folder: Path
    files: list[str]
    """Its GGUF files. There are none while its download is unfinished."""
    bytes: int


def stored() -> list[Stored]:
    cache = paths.cache()
    found = [_describe(f"{one.parent.name}/{one.name}", one) for one in cache.glob("models/*/*") if one.is_dir()]
    found += [_describe(file.stem, file.parent) for file in cache.glob("converted/*/*.gguf")]
    return sorted((one for one in found if one.bytes), key=lambda one: one.name)


def remove(name: str) -> Stored:
    """Delete a model from the cache. `name` is only ever compared with the list, so it cannot lead elsewhere."""
    models = stored()
    model = next((one for one in models if one.name.lower() == name.lower()), None)
    if not model:
        known = f"It holds: {', '.join(one.name for one in models)}." if models else "It is empty."
        raise SetupError(f"Footwork's cache has no model {name!r}. {known}")
    try:
        shutil.rmtree(model.folder)
    except OSError as error:
        raise SetupError(
            f"Cannot remove {model.folder}: {error.strerror or error}. Stop any run that uses it."
        ) from error
    return model


def _describe(name: str, folder: Path) -> Stored:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    ggufs = [file.name for file in files if file.suffix == ".gguf"]
    return Stored(name, folder, ggufs, sum(file.stat().st_size for file in files))
