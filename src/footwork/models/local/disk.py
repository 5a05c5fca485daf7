"""Writing large files into a cache that other processes share."""

import asyncio
import errno
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from footwork.core.errors import SetupError
from footwork.models.local.progress import say, size


@asynccontextmanager
async def claim(path: Path) -> AsyncIterator[None]:
    """The sole right to make `path`. Whoever held it before may have done so already, so look again inside."""
    import filelock

    lock = filelock.FileLock(path.with_name(f".{path.name}.lock"))
    waiting = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)  # Blocking would shut out Ctrl-C.
            except filelock.Timeout:
                if not waiting:
                    say(f"Waiting for another run that is preparing {path.name}")
                waiting = True
                await asyncio.sleep(0.1)
        yield
    except OSError as error:
        cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or error
        raise SetupError(
            f"Cannot prepare {path}: {cause}. Put that right, or set FOOTWORK_CACHE to another folder."
        ) from error
    finally:
        lock.release()


def unfinished(path: Path) -> Path:
    """Where `path` is written until it is whole, so that a file under its real name can always be trusted."""
    return path.with_name(f"{path.name}.part")


def require_space(path: Path, needed: int) -> None:
    if (free := shutil.disk_usage(path.parent).free) < needed:
        raise SetupError(
            f"{path.name} needs {size(needed)}, but the disk of {path.parent} has {size(free)} free. "
            "Free some space, or set FOOTWORK_CACHE to a folder on another disk."
        )
