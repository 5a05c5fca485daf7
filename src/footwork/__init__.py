"""Footwork turns Python functions into tools and lets a model use them until a task is done."""

from footwork.agent import Agent
from footwork.core.errors import Conflict, FootworkError, JournalError, SetupError, ToolError
from footwork.core.events import Status
from footwork.core.signatures import Context
from footwork.core.state import Call
from footwork.core.tools import Tool, tool
from footwork.run import Run

__all__ = [
    "Agent",
    "Call",
    "Conflict",
    "Context",
    "FootworkError",
    "JournalError",
    "Run",
    "SetupError",
    "Status",
    "Tool",
    "ToolError",
    "tool",
]
