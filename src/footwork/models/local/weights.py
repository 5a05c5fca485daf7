"""From what follows `local:` to a GGUF file on disk."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from footwork._support import paths
from footwork.core.errors import SetupError
from footwork.models.local import checkpoint, ggufs
from footwork.models.local.progress import say
from footwork.models.local.repository import Repository

DEFAULT = Repository("unsloth/Qwen3-4B-Instruct-2507-GGUF", "Qwen3-4B-Instruct-2507-Q4_K_M.gguf")
FALLBACKS = (Repository("HuggingFaceTB/SmolLM3-3B"), Repository("HuggingFaceTB/SmolLM2-1.7B-Instruct"))

# A name that ends in .gguf with no :FILE after it is far more often a mistyped path than a repository.
_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:(?<!\.gguf)|:(.+))", re.ASCII | re.IGNORECASE)


async def locate(spec: str) -> Path:
    """The GGUF file for `spec`, downloaded or converted first if need be. A cached model needs no network.

    `spec` is empty for the default model, or `OWNER/REPO`, `OWNER/REPO:FILE`, a GGUF file or a model's folder.
    """
    with _explained(spec):
        return ggufs.require_gguf((await _find(spec)).absolute())


async def trainable(spec: str) -> tuple[str, Path]:
    """`spec` in a form that holds in any folder, and the folder of its safetensors. Its GGUF file is made too."""
    with _explained(spec):
        if checkpoint.is_complete(source := _as_path(spec).resolve()):
            spec = str(source)
        elif not source.exists() and (match := _REPOSITORY.fullmatch(spec)):
            source = await Repository(match[1], match[2] or "").safetensors()
        else:
            raise SetupError(f"{spec!r} cannot be trained. The base is a model in safetensors: OWNER/REPO or a folder.")
    await locate(spec)
    return spec, source


async def default_spec() -> str:
    with _explained("the default model"):
        return (await default()).spec


@contextmanager
def _explained(spec: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(
            f"Cannot read {error.filename or spec}: {error.strerror or error}. Check the path and its permissions."
        ) from error


async def _find(spec: str) -> Path:
    if not spec:
        return await (await default()).get()
    path = _as_path(spec)
    if path.is_dir():
        return await _from_folder(path)
    if path.is_file():
        return await _from_folder(path.parent) if path.suffix == ".safetensors" else path
    if match := _REPOSITORY.fullmatch(spec):
        return await Repository(match[1], match[2] or "").get()
    raise SetupError(
        f"There is no file or folder {path}. After local:, give a .gguf file, a folder of safetensors, "
        "or a Hugging Face model as OWNER/REPO or OWNER/REPO:FILE."
    )


def _as_path(spec: str) -> Path:
    try:
        return Path(spec).expanduser()  # No shell expands the ~ in local:~/model.gguf.
    except RuntimeError:
        return Path(spec)


def is_on_disk(spec: str) -> bool:
    if match := _REPOSITORY.fullmatch(spec):
        return bool(Repository(match[1], match[2] or "").cached())
    return _as_path(spec).exists() if spec else bool((default := default_on_disk()) and default.cached())


def default_on_disk() -> Repository | None:
    return next((one for one in (DEFAULT, *FALLBACKS) if one.cached() or one.cached_safetensors()), None)


async def default() -> Repository:
    """What plain `local` means: the best model on disk, or else the best that the hub gives, which is then fetched."""
    if found := default_on_disk():
        return found

    from footwork.models.local.hub import Refused

    for wanted, fallback in pairwise((DEFAULT, *FALLBACKS)):
        try:
            await wanted.get()
            return wanted
        except Refused:
            say(f"The hub refused {wanted.id}, so the model is {fallback.id} instead.")
    return FALLBACKS[-1]


async def _from_folder(source: Path) -> Path:
    if not any(source.glob("*.safetensors")):
        if name := ggufs.choose({path.name for path in source.iterdir()}):
            return source / name
        raise SetupError(f"{source} holds no .gguf or .safetensors file. Give local: the model's own file or folder.")

    source = source.resolve()
    folder = paths.cache() / "converted" / _digest(str(source))
    name = f"{source.name}-{_fingerprint(source)}"
    earlier = list(folder.glob("*.gguf"))
    if current := ggufs.choose([path.name for path in earlier if path.name.startswith(name)]):
        return folder / current

    from footwork.models.local.convert import convert

    converted = await convert(source, folder, name)
    for outdated in earlier:
        with suppress(OSError):  # Windows will not delete a model that another process is running.
            outdated.unlink()
    return converted


def _fingerprint(source: Path) -> str:
    """Changes when any file that the conversion reads does."""
    files = [source / name for name in (*checkpoint.SETTINGS, *checkpoint.shard_names(source))]
    return _digest([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()])


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
