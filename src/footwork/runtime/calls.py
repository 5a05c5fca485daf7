"""Run one tool, and put whatever comes of it into words."""

import asyncio
import copy
import inspect
import traceback
from typing import Any

from footwork._support.threads import in_thread
from footwork.core import events as e
from footwork.core.errors import ToolError
from footwork.core.outcomes import CutOff
from footwork.core.signatures import Context
from footwork.core.state import Call
from footwork.core.text import as_text, shorten, well_formed
from footwork.core.tools import Tool

READ_ONLY_TIMEOUT = 120.0


async def call_tool(tool: Tool[..., Any], call: Call, run_id: str, deps: object = None) -> e.Finished | e.Held:
    """The call's outcome, or `Held` if it has effects and was cut off."""
    seconds = tool.options.get("timeout", READ_ONLY_TIMEOUT if tool.spec.read_only else None)
    deadline = asyncio.timeout(seconds)
    try:
        # A copy, so that a tool which changes a list that it was given does not change the record.
        ready = tool.bind(copy.deepcopy(call.arguments), Context(run_id, call.id, deps))
        async with deadline:
            value = ready() if inspect.iscoroutinefunction(tool.function) else await in_thread(ready)
            if inspect.isawaitable(value):
                value = await value
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        if isinstance(error, CutOff) and not tool.spec.read_only:
            return e.Held(call.id, "unknown", well_formed(shorten(str(error), 600)).rstrip("."))
        if not deadline.expired():
            told = str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"
            result = well_formed(f"Error: {shorten(told, 600)}")
            return e.Finished(call.id, result, "failed", well_formed(_traceback(error)))
        if not tool.spec.read_only:
            return e.Held(call.id, "unknown", f"it was still running after {seconds:g} s")
        return e.Finished(call.id, f"Error: timed out after {seconds:g} s. Ask for less, or try another way.", "failed")
    return e.Finished(call.id, as_text(value))


def _traceback(error: BaseException) -> str:
    """From the tool's own first frame, as the ones that called it tell its author nothing."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, in_thread.__module__):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
