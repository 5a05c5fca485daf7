"""The python tool."""

import asyncio
import contextlib
import json
from collections.abc import Callable
from typing import Any

from footwork._support import extras
from footwork._support.threads import in_thread
from footwork.core.errors import ToolError
from footwork.core.results import as_text
from footwork.core.rules import positive_number
from footwork.core.signatures import Context, LookUp
from footwork.core.tools import Tool

MOST_CALLS = 200
LONGEST_OUTPUT = 100_000
"""Bytes."""


def python_tool(seconds: float = 10, megabytes: int = 200) -> Tool[..., Any]:
    """A tool that runs a model's Python in a sandbox with no files or network, under these limits.

    The code may call the agent's read-only tools as functions.
    """
    positive_number("seconds", 86_400).check("seconds", seconds)
    positive_number("megabytes", 100_000).check("megabytes", megabytes)

    async def python(code: str, context: Context) -> str:
        """Run Python and give its last value. It can call the look-up tools as functions."""
        require_sandbox()
        loop = asyncio.get_running_loop()
        functions = {name: _as_function(look_up, loop) for name, look_up in context.look_ups.items()}
        return await in_thread(lambda: _run(code, functions, seconds, megabytes))

    return Tool(python, read_only=True)


def require_sandbox() -> None:
    extras.require("pydantic_monty", "python", "The python tool")


def _run(code: str, functions: dict[str, Callable[..., Any]], seconds: float, megabytes: int) -> str:
    import pydantic_monty as monty

    printed = monty.CollectString(LONGEST_OUTPUT)
    limits = monty.ResourceLimits(
        max_feed_duration_secs=seconds,
        max_total_sleep_secs=seconds,
        max_memory=megabytes * 10**6,
        max_suspensions=MOST_CALLS,
    )
    try:
        with monty.Monty() as pool, pool.checkout(limits=limits) as session:
            value = session.feed_run(code, external_lookup=functions, print_callback=printed)
    except monty.MontyError as error:
        raise ToolError(f"{printed.output[-2000:]}{error}") from None
    output = printed.output + ("" if value is None else as_text(value))
    if len(output) > LONGEST_OUTPUT:
        raise ToolError(f"the result has over {LONGEST_OUTPUT:,} characters. Give less of it.")
    return output.strip() or "It printed nothing, and its last line has no value."


def _as_function(look_up: LookUp, loop: asyncio.AbstractEventLoop) -> Callable[..., Any]:
    """For the sandbox's thread. A result in JSON becomes lists and dicts."""

    def function(*values: Any, **named: Any) -> Any:
        result = asyncio.run_coroutine_threadsafe(look_up(*values, **named), loop).result()
        with contextlib.suppress(ValueError):
            value = json.loads(result)
            if isinstance(value, list | dict) or json.dumps(value) == result:  # A code such as 12E3 stays text.
                return value
        return result

    return function
