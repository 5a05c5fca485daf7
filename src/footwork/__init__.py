"""Footwork turns Python functions into tools and lets a model use them until a task is done."""

from footwork.core.errors import ToolError
from footwork.core.tools import Tool, tool

__all__ = ["Tool", "ToolError", "tool"]
