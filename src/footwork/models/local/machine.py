"""The cores and the memory that this process may use. A container may see much more than it is allowed."""

import contextlib
import os
from pathlib import Path

from footwork.core.errors import SetupError
from footwork.models.local import ggufs
from footwork.models.local.progress import size

DEFAULT_CONTEXT = 10240
MOST_RUNS = 8
_LIMITS = Path("/sys/fs/cgroup")


def thread_count() -> int:
    """One for each core. Threads that share a core slow each other down."""
    if (chosen := os.environ.get("FOOTWORK_THREADS", "")).isdecimal() and int(chosen):
        return int(chosen)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):
        quota, period = (_LIMITS / "cpu.max").read_text().split()
        usable = min(usable, max(int(quota) // int(period), 1))
    return usable if usable <= 4 else max(usable // 2, 4)


def free_memory() -> int:
    """Bytes."""
    import psutil

    return _within_limit(psutil.virtual_memory().available)


def require_memory(name: str, file_size: int) -> None:
    """Raise if the machine could not run a model of this size, however few other programs ran."""
    import psutil

    needed = file_size + _guess_per_token(file_size) * DEFAULT_CONTEXT
    if needed > (total := _within_limit(psutil.virtual_memory().total)):
        raise SetupError(
            f"{name} needs about {size(needed)} of memory, and this machine has {size(total)}, so it was not "
            "downloaded. Choose a smaller model with -m local:OWNER/REPO, or a server, as in -m deepseek."
        )


def runs_that_fit(weights: Path, context: int) -> int:
    """For how many runs at once this model has memory. One more cache is needed, for side questions."""
    file_size = weights.stat().st_size
    cache = context * (ggufs.cache_bytes_per_token(weights) or _guess_per_token(file_size))
    return min(max((free_memory() - file_size) // cache - 1, 1), MOST_RUNS)


def _guess_per_token(file_size: int) -> int:
    """A generous guess at the bytes of cache for one token."""
    return min(file_size * 3 // 4, 1_900_000_000) // DEFAULT_CONTEXT + 1


def _within_limit(memory: int) -> int:
    with contextlib.suppress(OSError, ValueError):
        return min(memory, int((_LIMITS / "memory.max").read_text()))
    return memory
