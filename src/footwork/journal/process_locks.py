"""Tell whether the process that claimed a run is still alive.

Each process holds a lock on a file of its own. The system frees that lock the moment the process dies, however it
dies, so a dead driver's runs can be taken over at once and no process id is ever mistaken for another's.
"""

import atexit
import contextlib
import functools
import os
import secrets
from pathlib import Path

import filelock


def own_token(folder: Path) -> str:
    return _register(folder, os.getpid())[0]


def is_alive(folder: Path, token: str) -> bool:
    if not (folder / token).exists():
        return False
    if token == own_token(folder):
        return True
    lock = filelock.FileLock(folder / token, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return True
    _remove(lock)
    return False


@functools.cache
def _register(folder: Path, pid: int) -> tuple[str, filelock.BaseFileLock]:
    folder.mkdir(mode=0o700, exist_ok=True)
    token = f"{pid}-{secrets.token_hex(4)}"
    lock = filelock.FileLock(folder / token, thread_local=False)
    lock.acquire()
    atexit.register(lambda: _remove(lock) if os.getpid() == pid else None)
    return token, lock


def _remove(lock: filelock.BaseFileLock) -> None:
    lock.release()
    with contextlib.suppress(OSError):
        Path(lock.lock_file).unlink()
