"""Keep the engine's reading of each standing prefix on disk, where restoring it takes a hundredth of the time."""

import contextlib
import hashlib
import os
import secrets
import tempfile
import zlib
from pathlib import Path

from footwork._support import paths
from footwork.models.local.engine import Engine
from footwork.models.local.scores import tokenize
from footwork.models.local.slots import Lease

DISK_BUDGET = 2 * 1024**3
SHORTEST = 200
"""Characters. A shorter prefix is read again rather than given a file."""
PART = 1500
"""Characters that are read between two saves."""


def folder() -> Path:
    """Where the files go. Instructions can be private, so only their owner may look in."""
    wanted = paths.cache() / "prompts"
    try:
        wanted.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return Path(tempfile.mkdtemp(prefix="footwork-prompts-"))
    return wanted


async def load(engine: Engine, lease: Lease, prefixes: list[str], store: Path) -> int:
    """Make sure that the slot has read `prefixes`, each of which extends the one before. Returns the tokens read."""
    prefix, read = prefixes[-1] if prefixes else "", 0
    if lease.slot.prefix != prefix and len(prefix) >= SHORTEST:
        lease.slot.prefix = None
        async with engine.turn_to_read(lease.on_progress):
            read = await _restore_or_read(engine, lease, prefixes, store)
    lease.slot.prefix = prefix
    return read


async def _restore_or_read(engine: Engine, lease: Lease, prefixes: list[str], store: Path) -> int:
    """The first prefix, which other agents share, is kept on disk, and so is the last.

    A long read is also saved as it goes, so that an interruption loses little.
    """
    prefix, read, done = prefixes[-1], 0, 0
    kept = {len(one) for one in (prefixes[0], prefix) if len(one) >= SHORTEST}
    ends = sorted(kept | {prefix.rfind("\n", 0, at) + 1 for at in range(PART, len(prefix), PART)} - {0})
    names = {end: _name(engine, lease, prefix[:end]) for end in ends}
    _keep(store, list(names.values()))
    for end in reversed(ends):
        if await _restore(lease, store, names[end]):
            done = end
            break
    if done < len(prefix):
        lease.expect(len(await tokenize(lease.client, prefix)))
    for end in (end for end in ends if end > done):
        read += (await lease.complete({"prompt": prefix[:end], "n_predict": 0}))["timings"]["prompt_n"]
        await _save(lease, store, names[end], replaces=None if done in kept else names.get(done))
        done = end
    lease.expect(0)
    return read


def _name(engine: Engine, lease: Lease, prefix: str) -> str:
    reader = engine.identity + (engine.adapter if lease.slot.adapted else "")
    if engine.slots > 1:  # The engine restores a state only into as many caches as it was saved from.
        reader += f" in {engine.slots}"
    return hashlib.sha256(ascii((reader, prefix)).encode()).hexdigest()[:32]


def _keep(store: Path, names: list[str]) -> None:
    """Mark these files as used. The shorter prefixes count too, or the one that all share would be the first to go."""
    for name in reversed(names):
        for file in store.glob(f"{name}-*.kv"):
            with contextlib.suppress(OSError):
                os.utime(file)


async def _restore(lease: Lease, store: Path, name: str) -> bool:
    for file in store.glob(f"{name}-*.kv"):
        with contextlib.suppress(OSError):
            # The engine trusts what it restores, so a damaged file would quietly change its replies.
            if file.stem == f"{name}-{_checksum(file)}" and await _slot(lease, "restore", file):
                return True
            file.unlink()
    return False


async def _save(lease: Lease, store: Path, name: str, replaces: str | None) -> None:
    draft = store / f"draft-{secrets.token_hex(6)}.kv"
    with contextlib.suppress(OSError):  # A full disk costs speed and nothing else.
        try:
            if await _slot(lease, "save", draft):
                draft.replace(store / f"{name}-{_checksum(draft)}.kv")
                for outdated in store.glob(f"{replaces}-*.kv") if replaces else ():
                    outdated.unlink()
        finally:
            draft.unlink(missing_ok=True)
        used = 0
        for file in sorted(store.glob("*.kv"), key=lambda file: -file.stat().st_mtime_ns):
            if (used := used + file.stat().st_size) > DISK_BUDGET:
                file.unlink()


async def _slot(lease: Lease, action: str, file: Path) -> bool:
    address = f"/slots/{lease.slot.number}?action={action}"
    return (await lease.client.post(address, json={"filename": file.name})).is_success


def _checksum(file: Path) -> str:
    total = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            total = zlib.crc32(block, total)
    return f"{total:08x}"
