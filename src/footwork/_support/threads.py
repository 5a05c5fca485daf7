"""Bridges between sync and async code. None can keep a process from exiting."""

import asyncio
import concurrent.futures
import contextlib
import contextvars
import functools
import inspect
import os
import queue
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from typing import Any, TypeVar

from footwork.core.errors import SetupError

T = TypeVar("T")
Inbox = queue.SimpleQueue[Callable[[], None]]

MAX_IDLE_THREADS = 8

interrupt_kills_native_code = False
"""Loading a model holds the GIL, so Python cannot hear Ctrl-C meanwhile. The command line sets this to die at once."""


async def in_thread(function: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but in a daemon thread, so that a call which never returns can be left behind."""
    return (await _start(function))[0]


async def in_thread_to_the_end(function: Callable[[], T]) -> T:
    """Like `in_thread`, but a cancellation waits for it. So does a loop that is closing, which cancels every task."""
    return (await uninterrupted(_start(function)))[0]


def _start(function: Callable[[], T]) -> asyncio.Future[tuple[T]]:
    future: concurrent.futures.Future[tuple[T]] = concurrent.futures.Future()

    def work() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result((function(),))
            except (StopIteration, SystemExit, KeyboardInterrupt) as error:
                # A future cannot carry the first, and the others would end the event loop.
                future.set_exception(_ordinary(error))
            except BaseException as error:
                future.set_exception(error)

    _free_thread().put(functools.partial(contextvars.copy_context().run, work))
    return asyncio.wrap_future(future)


class Job:
    """Work in a thread, which its caller may give up on."""

    def __init__(self) -> None:
        self._at_work, self._is_given_up = threading.Lock(), False

    async def run(self, function: Callable[[], T]) -> T:
        def work() -> T:
            with self._at_work:
                if self._is_given_up:
                    raise asyncio.CancelledError
                return function()

        return await in_thread(work)

    def give_up(self) -> bool:
        """Returns whether it is still at work. If it has not begun, it never will."""
        self._is_given_up = True
        return self._at_work.locked()

    def wait(self) -> None:
        with self._at_work:
            pass


async def call_plain_or_async(ready: Callable[[], Any], job: Job | None = None) -> Any:
    """The value of a user's function. A plain one may block, so it gets a thread."""
    value = ready() if inspect.iscoroutinefunction(ready) else await (job or Job()).run(ready)
    # In a task of its own, as a TaskGroup that fails leaves its task looking cancelled before Python 3.13.
    return await asyncio.create_task(_without_exit(value)) if inspect.isawaitable(value) else value


async def _without_exit(work: Awaitable[T]) -> T:
    try:
        return await work
    except SystemExit as error:  # It would end the event loop.
        raise _ordinary(error) from error


async def uninterrupted(work: Awaitable[T]) -> T:
    """Let `work` finish even if the caller is cancelled meanwhile. The cancellation is raised afterwards."""
    task, cancellation = asyncio.ensure_future(work), None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation:
        raise cancellation from task.exception()
    return task.result()


def _free_thread() -> Inbox:
    """The inbox of a thread with nothing to do. Threads are kept, as starting one stalls the event loop."""
    idle = _idle_threads(os.getpid())
    with contextlib.suppress(IndexError):
        return idle.pop()
    inbox = Inbox()

    def serve() -> None:
        inbox.get()()
        while len(idle) < MAX_IDLE_THREADS:
            idle.append(inbox)
            inbox.get()()

    threading.Thread(target=serve, daemon=True).start()
    return inbox


@functools.cache
def _idle_threads(pid: int) -> list[Inbox]:
    """One list for each process, as a forked child has none of its parent's threads."""
    return []


def _ordinary(error: BaseException) -> Exception:
    wrapped = RuntimeError(repr(error))
    wrapped.__cause__ = error
    return wrapped


def wait_for(work: Callable[[], Awaitable[T]]) -> T:
    """Do async `work` from sync code, even under a running event loop. Ctrl-C cancels it and is then raised."""
    loop, thread = _background(os.getpid())
    if threading.current_thread() is thread:
        raise SetupError("An async tool cannot wait for a run this way. Use `await agent.arun(...)` there.")
    settled = threading.Event()

    async def tracked() -> T:
        try:
            return await work()
        finally:
            settled.set()

    future = asyncio.run_coroutine_threadsafe(tracked(), loop)
    try:
        while not settled.wait(0.1):  # On Windows, a wait with no timeout does not hear Ctrl-C.
            pass
    except KeyboardInterrupt:
        future.cancel()
        with contextlib.suppress(KeyboardInterrupt):
            settled.wait(0.6)
        raise
    try:
        return future.result()
    except concurrent.futures.CancelledError:  # Ctrl-C at a prompt reaches the loop's thread and not this one.
        raise KeyboardInterrupt from None


@contextlib.contextmanager
def meanwhile(work: Coroutine[Any, Any, object]) -> Iterator[None]:
    """Do `work` in the background until the block ends. Whatever comes of it is dropped."""
    future = asyncio.run_coroutine_threadsafe(work, _background(os.getpid())[0])
    try:
        yield
    finally:
        future.cancel()


@functools.cache
def _background(pid: int) -> tuple[asyncio.AbstractEventLoop, threading.Thread]:
    """One loop for each process, so that connections and async tools' clients outlive a single run."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="footwork", daemon=True)
    thread.start()
    return loop, thread
