"""Run one tool, and put whatever comes of it into words."""

import asyncio
import copy
import logging
import traceback
from typing import Any

from footwork._support.terminal import inert
from footwork._support.threads import call_plain_or_async
from footwork.core import events as e
from footwork.core.arguments import BadArguments
from footwork.core.errors import CutOff, ToolError
from footwork.core.signatures import Context
from footwork.core.state import Call
from footwork.core.text import as_text, shorten, well_formed
from footwork.core.tools import Tool

READ_ONLY_TIMEOUT = 120.0
_LOG = logging.getLogger("footwork")


async def call_tool(tool: Tool[..., Any], call: Call, run_id: str, deps: object = None) -> e.Finished | e.Held:
    """The call's outcome, or `Held` if it has effects and was cut off."""
    seconds = tool.options.get("timeout", READ_ONLY_TIMEOUT if tool.spec.read_only else None)
    deadline = asyncio.timeout(seconds)
    try:
        # A copy, so that a tool which changes a list that it was given does not change the record.
        ready = tool.bind(copy.deepcopy(call.arguments), Context(run_id, call.id, deps))
        async with deadline:
            value = await call_plain_or_async(ready)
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


async def needs_approval(tool: Tool[..., Any], call: Call, context: Context) -> bool:
    """What the tool's approval rule says of this call. If the rule fails, a person is asked."""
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
    """From the tool's own first frame, as the ones that called it tell its author nothing."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, call_plain_or_async.__module__):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
