"""`footwork mcp`: offer tools to other programs."""

import contextlib
import sys
from typing import Annotated

import typer

from footwork._support import extras
from footwork._support.threads import wait_for
from footwork.cli import options as o
from footwork.cli.output import INTERRUPTED
from footwork.core.errors import SetupError
from footwork.core.tools import by_name
from footwork.runtime.calls import call_tool, run_approval_rule
from footwork.runtime.tool_sources import load_all


def mcp(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="TOOLS", help="The same as -t.", show_default=False)
    ] = None,
    tools: o.Tools = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Run tools that need approval unasked, as the host asks for itself.")
    ] = False,
) -> None:
    """Offer tools to an MCP host, over standard input and output."""
    extras.require("mcp", "mcp", "footwork mcp")
    if not (named := [*(sources or ()), *(tools or ())]):
        raise SetupError("Name the tools to offer, as in: footwork mcp -t tools.py")
    with contextlib.redirect_stdout(sys.stderr):  # Standard output belongs to the protocol.
        offered = by_name(load_all(named))
    from footwork.mcp.server import ToolServer

    if sys.stdin.isatty():
        print("Waiting for an MCP host on standard input. Put this command in the host's settings.", file=sys.stderr)
    try:
        wait_for(ToolServer(offered, call_tool, run_approval_rule, yes=yes).serve)
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
