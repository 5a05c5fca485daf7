"""Tools of LangChain and LlamaIndex, made by the real libraries."""

from support import with_frameworks

PROGRAM = '''
import json
from langchain_core.tools import StructuredTool, Tool, ToolException, tool as langchain_tool
from llama_index.core.tools import FunctionTool
from pydantic import BaseModel
from footwork import Agent, tool
from footwork.models import Scripted

class Point(BaseModel):
    x: int

def shift(point: Point, by: int = 1) -> int:
    """Shift a point."""
    return (point["x"] if isinstance(point, dict) else point.x) + by

async def refuse(reason: str) -> str:
    """Refuse."""
    raise ToolException(reason)

def use(one, arguments):
    name = tool(one).name
    model = Scripted([f"Action: {name}\\nAction Input: {json.dumps(arguments)}", "Final Answer: ok"])
    run = Agent(model, [one]).run("Go")
    return [list(run.state.spec(name).properties), run.calls[0].status, run.calls[0].result]

print(json.dumps([
    use(langchain_tool(shift), {"point": {"x": "2"}}),
    use(FunctionTool.from_defaults(shift), {"point": {"x": "2"}}),
    use(Tool("shout", str.upper, "Shout."), {"tool_input": "hi"}),
    use(StructuredTool.from_function(coroutine=refuse, handle_tool_error=True), {"reason": "No."}),
    use(FunctionTool.from_defaults(async_fn=refuse), {"reason": "No."}),
    use(tool(langchain_tool(shift), approval=True), {"point": {"x": 2}}),
]))
'''


def test_they_are_passed_as_they_are():
    assert with_frameworks(PROGRAM) == [
        [["point", "by"], "ok", "3"],
        [["point", "by"], "ok", "3"],
        [["tool_input"], "ok", "HI"],
        [["reason"], "failed", "Error: No."],
        [["reason"], "failed", "Error: ToolException: No."],
        [["point", "by"], "held", None],
    ]
