"""What a peer talks to, in a child process: llama.cpp's server with Footwork's engine settings."""

import asyncio
import contextlib
import multiprocessing
import os
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import httpx2

from benchmarks.peers.template import mended_template
from footwork.models.local.engine import BATCH
from footwork.models.local.machine import DEFAULT_CONTEXT, thread_count
from footwork.models.local.weights import locate


@dataclass(frozen=True)
class Server:
    url: str
    key: str
    client: httpx2.Client

    def chat(self, **body: Any) -> httpx2.Response:
        return self.client.post("/v1/chat/completions", json=body)

    def tokens(self) -> dict[str, int]:
        """Tokens so far, by the engine's own count. Those found in the prompt cache are not read."""
        while True:
            text = self.client.get("/metrics").raise_for_status().text
            counts = dict(line.split() for line in text.splitlines() if line.startswith("llamacpp:"))
            if not float(counts["llamacpp:requests_processing"]):  # An abandoned request takes a moment to end.
                break
            time.sleep(2)  # The engine notices a closed connection only after a second with no other request.
        names = {"read": "prompt_tokens_total", "written": "tokens_predicted_total"}
        return {kind: int(float(counts[f"llamacpp:{name}"])) for kind, name in names.items()}


@contextlib.contextmanager
def serve(template: Path | None, model: str) -> Iterator[Server]:
    """Serve `model`, which is whatever may follow `local:`, with the Jinja chat template in the file `template`."""
    key = secrets.token_urlsafe(24)
    weights = asyncio.run(locate(model))
    settings = (template.read_text(encoding="utf-8") if template else mended_template(weights), weights, key)
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    child = processes.Process(target=_run, args=(*settings, theirs), daemon=True)
    child.start()
    theirs.close()
    try:
        try:
            url = ours.recv()
        except EOFError:
            raise SystemExit(f"llama.cpp could not start with {model}.") from None
        headers = {"Authorization": f"Bearer {key}"}
        with httpx2.Client(base_url=url, headers=headers, timeout=None, trust_env=False) as client:
            yield Server(url, key, client)
    finally:
        child.kill()
        child.join()


def _run(template: str, weights: Path, key: str, parent: Connection) -> None:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(weights)
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = thread_count()
    params.sampling.temp = 0
    settings = {
        "api_keys": [key],
        "chat_template": template,
        "use_jinja": True,
        "endpoint_metrics": True,
        "ui": False,
        "verbosity": -1,
        "warmup": False,
        "fit_params": False,
        "n_ctx": DEFAULT_CONTEXT,
        "n_batch": BATCH,
        "n_ubatch": BATCH,
        "n_parallel": 1,
        "cache_prompt": True,
        "cache_ram_mib": 0,
        "cache_idle_slots": False,
        "load_mode": xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE,
        "flash_attn_type": xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED,
    }
    for name, value in settings.items():
        setattr(params, name, value)
    server = xllamacpp.Server(params)
    parent.send(server.listening_address)
    with contextlib.suppress(EOFError):  # The pipe closes however the parent ends, so no server is left behind.
        parent.recv()
    os._exit(0)
