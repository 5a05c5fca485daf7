"""The cores and the memory that this process may use. A container may see much more than it is allowed."""

import contextlib
import os
from pathlib import Path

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

    free = int(psutil.virtual_memory().available)
    with contextlib.suppress(OSError, ValueError):
        free = min(free, int((_LIMITS / "memory.max").read_text()))
    return free
