"""A small multilingual sentence encoder, which tells how near two texts are in meaning.

A 1.7B model cannot see that 发短信 means `send_sms`, and reads fifty tools' descriptions in a minute. This does both in
a few hundredths of a second.
"""

import contextlib
import math
import operator
import time
from collections.abc import Sequence
from pathlib import Path

from footwork import paths
from footwork.core.errors import SetupError
from footwork.models.local.engine import Engine, checked, shared_engine
from footwork.models.local.progress import say
from footwork.threads import in_thread

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RETRY_AFTER = 24 * 3600
"""Seconds. A machine that cannot reach the hub should not wait for it at every run."""
MOST_REMEMBERED = 4096
_CONTEXT = 512


class Encoder:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._vectors: dict[str, list[float]] = {}

    async def compare(self, text: str, others: Sequence[str]) -> tuple[float, ...]:
        known = self._vectors if len(self._vectors) < MOST_REMEMBERED else {}
        if new := [one for one in dict.fromkeys([text, *others]) if one not in known]:
            async with self._engine.turn() as client:
                # A token is at least a character, and each text takes three more.
                asked = {"input": [one[: _CONTEXT // 2] or "." for one in new]}
                rows = checked((await client.post("/v1/embeddings", json=asked)).json())["data"]
            known.update((new[row["index"]], row["embedding"]) for row in rows)
        self._vectors = known
        return tuple(round(math.fsum(map(operator.mul, known[text], known[other])), 3) for other in others)


async def open_encoder() -> Encoder | None:
    """The encoder, fetched on first use. Without it tools are matched by their words alone."""
    weights = paths.cache() / "encoders" / f"{REPOSITORY.split('/')[1]}.gguf"
    failed = weights.with_suffix(".failed")
    try:
        if not weights.exists():
            if failed.exists() and time.time() - failed.stat().st_mtime < RETRY_AFTER:
                return None
            await _fetch(weights)
        options = {"embedding": True, "n_ctx": _CONTEXT, "n_batch": _CONTEXT, "n_ubatch": _CONTEXT}
        return Encoder(await in_thread(lambda: shared_engine(weights, **options)))
    except SetupError as error:
        say(f"Going on without {REPOSITORY}, so tools are chosen less well: {str(error).partition('. ')[0]}.")
        with contextlib.suppress(OSError):
            failed.touch()
        return None


async def _fetch(weights: Path) -> None:
    import shutil

    from footwork.models.local import bert, disk, hub
    from footwork.models.local.repository import Repository

    async with disk.claim(weights):
        if weights.exists():
            return
        download, source = weights.with_suffix(""), Repository(REPOSITORY).shared_snapshot()
        if not source or not all((source / name).is_file() for name in bert.FILES):
            source, files = download, await hub.list_files(REPOSITORY)
            for name in bert.FILES:
                if name not in files:
                    raise SetupError(f"The hub's copy has no {name}")
                await hub.download(files[name], source)
        await in_thread(lambda: bert.convert(source, disk.unfinished(weights)))
        disk.unfinished(weights).replace(weights)
        shutil.rmtree(download, ignore_errors=True)
