"""How a tool says that it does not know what came of its call."""

from footwork.core.errors import ToolError


class CutOff(ToolError):
    """The request went out and no answer came back, so it may or may not have taken effect."""
