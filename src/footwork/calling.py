"""Run one tool, and put whatever comes of it into words."""

import asyncio
import inspect
import traceback
from typing import Any

from footwork.core import events as e
from footwork.core.errors import ToolError
from footwork.core.signatures import Context
from footwork.core.state import Call
from footwork.core.text import as_text, shorten, well_formed
from footwork.core.tools import Tool
from footwork.threads import in_thread

READ_ONLY_TIMEOUT = 120.0


async def call_tool(tool: Tool[..., Any], call: Call, run_id: str) -> e.Finished | e.Held:
    """The call's outcome, or `Held` if it has effects and was cut off."""
    seconds = tool.options.get("timeout", READ_ONLY_TIMEOUT if tool.spec.read_only else None)
    deadline = asyncio.timeout(seconds)
    try:
        ready = tool.bind(call.arguments, Context(run_id, call.id))
        async with deadline:
            value = ready() if inspect.iscoroutinefunction(tool.function) else await in_thread(ready)
            if inspect.isawaitable(value):
                value = await value
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        if not deadline.expired():
            told = str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"
            result = well_formed(f"Error: {shorten(told, 600)}")
            return e.Finished(call.id, result, "failed", well_formed(traceback.format_exc()))
        if not tool.spec.read_only:
            return e.Held(call.id, "unknown", f"it was still running after {seconds:g} s")
        return e.Finished(call.id, f"Error: timed out after {seconds:g} s. Ask for less, or try another way.", "failed")
    return e.Finished(call.id, as_text(value))
