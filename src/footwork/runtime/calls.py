"""Run one tool, and turn its result or its exception into an event."""

import asyncio
import copy
import inspect
import itertools
import logging
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from footwork._support import pictures
from footwork._support.terminal import inert
from footwork._support.threads import Job, call_plain_or_async, in_thread
from footwork.core import events as e
from footwork.core.arguments import BadArguments
from footwork.core.errors import ToolError, Unreadable
from footwork.core.model import Image
from footwork.core.results import Result, as_text, with_notes
from footwork.core.signatures import Context
from footwork.core.text import well_formed
from footwork.core.tools import Tool
from footwork.core.turn import Call
from footwork.runtime import faults

READ_ONLY_TIMEOUT = 120.0
FIRST_PAUSE = 0.25
"""Seconds before the first of a tool's `retries`. Each later pause is twice the last."""
SIGNAL_SECONDS = 0.25
"""Ctrl-C may reach a tool's child process this much sooner than it reaches us."""
MOST_ITEMS, MOST_PICTURES = 1_000_000, 10
_LOG = logging.getLogger("footwork")


async def call_tool(tool: Tool[..., Any], call: Call, context: Context, job: Job | None = None) -> e.Finished | e.Held:
    """Run the tool. Returns `Finished`, or `Held` if it is unknown whether the call took effect.

    A synchronous function cannot be stopped, so it may outlive this. `job` then tells whether it is still running.
    """
    seconds = tool.options.get("timeout", READ_ONLY_TIMEOUT if tool.spec.read_only else None)
    attempt = 0
    while True:
        deadline = asyncio.timeout(seconds)
        try:
            # A copy, so that a tool which changes a list that it was given does not change the record.
            ready = tool.bind(copy.deepcopy(call.arguments), context)
            async with deadline:
                value = await _value_of(ready, job or Job())
            return await _with_pictures(call, value) if _pictures_in(value) else _finished(call, value)
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            if attempt >= tool.options.get("retries", 0) or isinstance(error, ToolError):
                return await _failure(tool, call, error, seconds if deadline.expired() else None)
        await asyncio.sleep(FIRST_PAUSE * 2**attempt)
        attempt += 1


def _finished(call: Call, value: object) -> e.Finished:
    if isinstance(value, Result):
        text, notes = with_notes(as_text(value), value.method), (*value.method, *value.notes)
        return e.Finished(call.id, text, empty=value.empty, files=value.files, sources=value.sources, notes=notes)
    return e.Finished(call.id, as_text(value))


def _pictures_in(value: object) -> Sequence[Any]:
    """The pictures that a tool returned, as file contents or Pillow images."""
    if isinstance(value, Result):
        return value.images
    is_picture = pictures.is_picture(value) if isinstance(value, bytes) else type(value).__module__.startswith("PIL.")
    return [value] if is_picture else []


async def _with_pictures(call: Call, value: object) -> e.Finished:
    finished = _finished(call, value if isinstance(value, Result) else "A picture.")

    def images() -> tuple[Image, ...]:
        found = _pictures_in(value)[:MOST_PICTURES]
        return tuple(pictures.image_of(one if isinstance(one, bytes) else one._repr_png_()) for one in found)

    try:
        return replace(finished, images=await in_thread(images))
    except Unreadable as reason:  # The tool has run, so the call must finish.
        return replace(finished, result=f"{finished.result}\n(Its picture {reason})")


async def _value_of(ready: Callable[[], Any], job: Job) -> Any:
    """Call the function, and drain any generator that it returns, as that is where its work happens."""
    value = await call_plain_or_async(ready, job)
    if inspect.isasyncgen(value):
        items = []
        async for item in value:
            items.append(item)
            if len(items) > MOST_ITEMS:
                break
    elif isinstance(value, Iterator):
        items = await job.run(lambda: list(itertools.islice(value, MOST_ITEMS + 1)))
    else:
        return value
    if len(items) > MOST_ITEMS:
        raise ToolError(f"it gave over {MOST_ITEMS:,} items. Ask for less.")
    return items


async def _failure(
    tool: Tool[..., Any], call: Call, error: BaseException, timeout: float | None
) -> e.Finished | e.Held:
    if tool.spec.read_only and timeout:
        return e.Finished(call.id, f"Error: timed out after {timeout:g} s. Ask for less, or try another way.", "failed")
    if timeout:
        return e.Held(call.id, "unknown", f"it was still running after {timeout:g} s")
    if not tool.spec.read_only:
        if faults.may_have_acted(error):
            return e.Held(call.id, "unknown", faults.in_words(error).rstrip("."))
        if faults.is_of_a_child_process(error):
            await asyncio.sleep(SIGNAL_SECONDS)  # If the run is stopped meanwhile, the call stays unknown.
    return e.Finished(call.id, f"Error: {faults.in_words(error)}", "failed", well_formed(_traceback(error)))


async def run_approval_rule(tool: Tool[..., Any], call: Call, context: Context) -> bool:
    """Run the tool's `approval=` function on this call. If that fails, the call needs approval."""
    try:
        return bool(await call_plain_or_async(tool.bind_approval_rule(copy.deepcopy(call.arguments), context)))
    except BadArguments:
        return True
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        advice = f"A rule takes any of these by name: {', '.join(tool.spec.properties)}."
        _LOG.warning(inert(f"The approval rule of {tool.name} failed ({cause}), so the call waits. {advice}"))
        return True


def _traceback(error: BaseException) -> str:
    """Format the traceback from the tool's own first frame, without Footwork's frames or any secret."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, call_plain_or_async.__module__):
        frames = frames.tb_next
    return faults.without_keys("".join(traceback.format_exception(type(error), error, frames)))
