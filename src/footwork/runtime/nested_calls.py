"""`Context.look_ups`: an agent's read-only tools as functions for another tool to call. Hooks see those calls."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from footwork.core import events as e
from footwork.core.errors import SetupError, ToolError
from footwork.core.signatures import Context, LookUp
from footwork.core.tools import Tool
from footwork.core.turn import Call
from footwork.runtime.approvals import checked_arguments
from footwork.runtime.calls import call_tool
from footwork.runtime.hooks import HookChain


def look_ups_for(
    caller: Call, tools: Mapping[str, Tool[..., Any]], hooks: HookChain, context: Context
) -> dict[str, LookUp]:
    """The other read-only tools, except any that could wait: agents, external tools and those needing approval."""
    return {
        name: functools.partial(_look_up, tool, caller, hooks, context)
        for name, tool in tools.items()
        if name != caller.name
        and tool.spec.read_only
        and not (tool.spec.agent or tool.spec.external or tool.spec.approval)
    }


async def _look_up(
    tool: Tool[..., Any], caller: Call, hooks: HookChain, context: Context, /, *values: Any, **named: Any
) -> str:
    spec, outcomes = tool.spec, list[e.Event]()
    try:
        if len(values) > len(spec.properties):
            raise SetupError(f"{spec.name} takes only: {', '.join(spec.properties)}.")
        arguments = checked_arguments(spec, dict(zip(spec.properties, values, strict=False)) | named)
    except SetupError as error:
        raise ToolError(str(error)) from None
    call = replace(caller, name=spec.name, arguments=arguments, spec=spec)
    call, changes = await hooks.before_call(call, spec, tool.plain_defaults() if hooks else {}, context)
    if changes and changes[-1].refusal:
        raise ToolError(f"Not run: {changes[-1].refusal}")

    async def keep(*events: e.Event) -> None:
        outcomes.extend(events)

    finished: e.Event = await call_tool(tool, call, context)
    assert isinstance(finished, e.Finished)  # Only a call with effects is ever held.
    await hooks.after_call(call, spec, finished, context, keep)
    finished = outcomes[-1]
    assert isinstance(finished, e.Finished)
    if finished.outcome != "ok":
        raise ToolError(finished.result.removeprefix("Error: "))
    return finished.result
