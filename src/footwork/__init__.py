"""Footwork turns Python functions into tools and lets a model use them until a task is done."""

from footwork.agent import Agent
from footwork.core.errors import (
    BadReply,
    Conflict,
    ContextOverflow,
    CutOff,
    FootworkError,
    JournalError,
    LessonSkipped,
    ModelError,
    ModelUnavailable,
    Refused,
    Retry,
    SetupError,
    ToolError,
    WorkersUnreachable,
)
from footwork.core.events import Status
from footwork.core.findings import Finding
from footwork.core.hooks import Hooks
from footwork.core.lesson import Lesson
from footwork.core.model import Model
from footwork.core.results import Result
from footwork.core.signatures import Context
from footwork.core.state import State
from footwork.core.strategy import Strategy
from footwork.core.tools import Tool, tool
from footwork.core.turn import Call
from footwork.journal import Journal
from footwork.run import Run

__all__ = [
    "Agent",
    "BadReply",
    "Call",
    "Conflict",
    "Context",
    "ContextOverflow",
    "CutOff",
    "Finding",
    "FootworkError",
    "Hooks",
    "Journal",
    "JournalError",
    "Lesson",
    "LessonSkipped",
    "Model",
    "ModelError",
    "ModelUnavailable",
    "Refused",
    "Result",
    "Retry",
    "Run",
    "SetupError",
    "State",
    "Status",
    "Strategy",
    "Tool",
    "ToolError",
    "WorkersUnreachable",
    "tool",
]
