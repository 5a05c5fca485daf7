"""Start llama.cpp's server in this process, once for each model, and keep it from harming its host."""

import _thread
import asyncio
import atexit
import contextlib
import ctypes
import gc
import importlib.util
import os
import platform
import secrets
import signal
import sys
import threading
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import httpx2

from footwork._support import threads
from footwork._support.network import client_for
from footwork.core.errors import ModelError, SetupError
from footwork.core.model import Progress, Request
from footwork.models.local.machine import runs_that_fit, thread_count
from footwork.models.local.progress import say
from footwork.models.local.slots import Lease, Pool

T = TypeVar("T")
OnProgress = Callable[[Progress], None]
VERSION = "2026.10.11549"
ASIDE_CONTEXT = 1536
"""Tokens of cache for the short questions that are asked apart from a run."""
BATCH = 32
"""Tokens read between two looks at whether the request was cancelled. On a CPU, more is hardly faster."""
_running: weakref.WeakValueDictionary[tuple[Any, ...], "Engine"] = weakref.WeakValueDictionary()
_latest: dict[int, "Engine"] = {}
"""Each process's last engine, which stays loaded even while no model uses it."""
_starting = threading.Lock()
atexit.register(_latest.clear)  # The engine's threads must stop before the C++ runtime is torn down.


class Engine:
    """One model in memory, with a slot for each run that it works on at once, and one more for side questions."""

    def __init__(self, weights: Path, adapter: Path | None, context: int, parallel: int, store: Path) -> None:
        # Idle threads that spin for long make the engine many times slower whenever another program wants a core.
        os.environ.setdefault("GOMP_SPINCOUNT", "5000")
        import xllamacpp

        # The server always listens on loopback. Only this process knows the key.
        self._key = secrets.token_urlsafe(24)
        self._reading = threading.Lock()
        self._progress: Progress | None = None
        file = weights.stat()
        self.identity = ascii((xllamacpp.__version__, str(weights), file.st_size, file.st_mtime_ns))
        """Tells this build and these weights from any other."""
        self.adapter = adapter.name if adapter else ""
        """Its name is a digest of its content."""
        self.parallel = parallel
        self.slots = slots = 1 if parallel == 1 else min(parallel, runs_that_fit(weights, context))
        if slots < parallel:
            say(f"The local model works on {slots} at once, not {parallel}: there is no room for more.")
        self._main, self._aside = Pool(range(slots)), Pool(range(slots, slots + 1))
        params = xllamacpp.CommonParams()
        params.model.path = str(weights)
        params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(adapter), 0.0)] if adapter else []
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = thread_count()
        options = {
            "api_keys": [self._key],
            "ui": False,
            "verbosity": -1,
            "warmup": False,
            "fit_params": False,
            "n_batch": BATCH,
            "n_ubatch": BATCH,
            "n_parallel": slots + 1,
            # In a unified cache the side questions need little memory, but each run would slow down all the others.
            "kv_unified": slots == 1,
            "kv_unified_per_slot": context,
            "n_ctx": context + ASIDE_CONTEXT if slots == 1 else context * (slots + 1),
            "slot_save_path": f"{store}{os.sep}",
            "cache_ram_mib": 0,
            "cache_idle_slots": False,
            # Weights are repacked for the CPU. Were they mapped too, they would be in memory twice.
            "load_mode": xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE,
            "flash_attn_type": xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED,
        }
        for key, value in options.items():
            setattr(params, key, value)
        try:
            with _signals_kept():
                self._server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise SetupError(
                f"llama.cpp cannot load {weights}. The file may be incomplete or of an unsupported kind, or there may "
                "be too little memory for this context size. Fetch it again, or choose another model."
            ) from error

    @contextlib.asynccontextmanager
    async def client(self) -> AsyncIterator[httpx2.AsyncClient]:
        # The server closes a connection after a stream without saying so, and a request may be on its way by then.
        url, headers = self._server.listening_address, {"Authorization": f"Bearer {self._key}", "Connection": "close"}
        try:
            async with client_for(url, base_url=url, headers=headers, timeout=None) as client:
                yield client
        except httpx2.HTTPError as error:
            raise ModelError(f"The local engine stopped answering ({type(error).__name__}).") from error

    @contextlib.asynccontextmanager
    async def lease(self, request: Request, on_progress: OnProgress) -> AsyncIterator[Lease]:
        """Have a slot to oneself."""
        pool, conversation = (self._aside, "") if request.aside else (self._main, request.conversation)
        slot = await self._wait_for(lambda: pool.take(conversation), on_progress)

        def report(progress: Progress) -> None:
            self._progress = progress
            on_progress(progress)

        try:
            async with self.client() as client:
                yield Lease(client, slot, report)
        finally:
            self._progress = None
            pool.give_back(slot)

    @contextlib.asynccontextmanager
    async def timeout(self, seconds: float) -> AsyncIterator[asyncio.Timeout]:
        """Like `asyncio.timeout`, but it starts again while any slot reads, as that holds up all the others."""
        async with asyncio.timeout(seconds) as deadline:

            def put_off(_: Progress) -> None:
                if not deadline.expired():
                    deadline.reschedule(asyncio.get_running_loop().time() + seconds)

            watching: asyncio.Task[None] = asyncio.create_task(self._wait_for(lambda: None, put_off))
            try:
                yield deadline
            finally:
                watching.cancel()

    @contextlib.asynccontextmanager
    async def turn_to_read(self, on_progress: OnProgress) -> AsyncIterator[None]:
        """The sole right to read a standing prompt, so that one slot reads it and the others restore it."""
        await self._wait_for(lambda: self._reading.acquire(blocking=False), on_progress)
        try:
            yield
        finally:
            self._reading.release()

    async def _wait_for(self, take: Callable[[], T | None], on_progress: OnProgress) -> T:
        """Try `take` until it succeeds, and meanwhile pass on the progress of the request that is in the way."""
        shown = None
        while not (taken := take()):
            if (progress := self._progress) and progress is not shown:
                on_progress(shown := progress)
            await asyncio.sleep(0.01)
        return taken


def require_engine() -> None:
    if not importlib.util.find_spec("xllamacpp"):
        raise SetupError(
            f"The local engine, xllamacpp, is not installed: it may have no build for {platform.system()} on "
            f"{platform.machine()}. Use a server, as in -m ollama:NAME, "
            f"or compile it with: pip install xllamacpp=={VERSION}"
        )


def shared_engine(weights: Path, adapter: Path | None, context: int, parallel: int, store: Path) -> Engine:
    """The process's engine for this model. Another is started only if more runs at once are wanted."""
    with _starting:
        key = (os.getpid(), weights, adapter, context, store)
        engine = _running.get(key)
        if not engine or engine.parallel < parallel:
            del engine
            unload_unused()
            engine = _running[key] = Engine(weights, adapter, context, parallel, store)
        _latest[os.getpid()] = engine
        return engine


def unload_unused() -> None:
    """Free the gigabytes of each engine that no model uses any more."""
    _latest.pop(os.getpid(), None)
    gc.collect()


def unless_error(body: Any) -> Any:
    """A reply of the engine's, unless it reports an error."""
    if error := body.get("error") if isinstance(body, dict) else None:
        raise ModelError(f"The local engine refused the request: {error.get('message')}")
    return body


@contextlib.contextmanager
def _signals_kept() -> Iterator[None]:
    """The server takes over Ctrl-C and SIGTERM as it starts. Python's C API can take them back from any thread."""
    get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
    put = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(("PyOS_setsig", ctypes.pythonapi))
    handlers = {number: get(number) for number in (signal.SIGINT, signal.SIGTERM)}
    if threads.interrupt_kills_native_code:
        put(signal.SIGINT, None)
    try:
        yield
    finally:
        for number, handler in handlers.items():
            put(number, handler)
        if sys.platform == "win32":  # The console's handlers cannot be listed, but the newest is asked first.
            ctypes.windll.kernel32.SetConsoleCtrlHandler(_on_console_event, True)


def _interrupt(event: int) -> bool:
    if ctrl_c := event == 0:
        _thread.interrupt_main()
    return ctrl_c


_on_console_event = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_interrupt)
