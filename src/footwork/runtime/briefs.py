"""Collect the tools' briefs: what each says that the model should know for a task, such as a database's schema."""

import inspect
import logging
from collections.abc import Mapping
from typing import Any

from footwork._support.terminal import inert
from footwork.core.errors import ToolError
from footwork.core.text import clip, well_formed
from footwork.core.tools import Tool

MAX_BRIEF_TOKENS = 2400
_LOG = logging.getLogger("footwork")


def briefs_for(task: str, tools: Mapping[str, Tool[..., Any]], owner: str) -> dict[str, str]:
    """Each tool's brief, by name. One that fails is left out, as the task may not need that tool."""
    briefs = {}
    for name, tool in ((name, tool) for name, tool in tools.items() if "brief" in tool.options):
        try:
            brief = tool.options["brief"]
            text = brief(task, owner=owner) if "owner" in inspect.signature(brief).parameters else brief(task)
            briefs[name] = clip(well_formed(text or ""), MAX_BRIEF_TOKENS)
        except ToolError:
            continue
        except Exception as error:
            _LOG.warning(inert(f"The brief of {name} failed, and is left out: {type(error).__name__}: {error}"))
    first_with = {text: name for name, text in reversed(briefs.items())}  # An MCP server's tools all say the same.
    return {name: text for name, text in briefs.items() if text and first_with[text] == name}
