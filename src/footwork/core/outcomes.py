"""How a tool or a model says that it has no outcome to give."""

from footwork.core.errors import FootworkError, ToolError


class CutOff(ToolError):
    """The request went out and no answer came back, so it may or may not have taken effect."""


class Later(FootworkError):
    """The reply will come through the journal, so the run waits."""
