import json
from pathlib import Path

from footwork.core.tools import ToolSpec

TOOLS = [ToolSpec(**tool["function"]) for tool in json.loads(Path(__file__).with_name("tools.json").read_text("utf-8"))]


def outcome(reading):
    """A reading in the form of `expect` in replies.jsonl."""
    assert [bool(reading.calls), reading.answer is not None, reading.problem is not None].count(True) == 1
    if reading.calls:
        return {"calls": [{"name": call.name, "arguments": call.arguments} for call in reading.calls]}
    return {"problem": reading.problem.kind} if reading.problem else {"answer": reading.answer}
