"""Adapt LangChain and LlamaIndex tools. They are recognized by their attributes, so neither library is imported."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from footwork.core.arguments import Schema
from footwork.core.errors import SetupError, ToolError


class Foreign(NamedTuple):
    """Another framework's tool, as a function with its description."""

    function: Callable[..., Awaitable[Any]]
    name: str
    description: str
    parameters: Schema


def foreign_tool(tool: Any) -> Foreign | None:
    """Convert a LangChain or LlamaIndex tool. None for anything else."""
    if isinstance(tool, type):
        return None
    if hasattr(type(tool), "tool_call_schema") and hasattr(tool, "ainvoke"):
        return _of_langchain(tool)
    if hasattr(type(tool), "acall") and hasattr(getattr(tool, "metadata", None), "get_parameters_dict"):
        return _of_llama_index(tool)
    return None


def _of_langchain(tool: Any) -> Foreign:
    async def call(**arguments: Any) -> Any:
        # LangChain reports a caught error only if it is given a whole tool call, and not just the arguments.
        whole = {"type": "tool_call", "id": "footwork", "name": tool.name, "args": arguments}
        message = await tool.ainvoke(whole)
        if getattr(message, "status", None) == "error":
            raise ToolError(str(message.content))
        return getattr(message, "content", message)

    given = tool.tool_call_schema
    schema = given if isinstance(given, dict) else given.model_json_schema()
    if not tool.args_schema and tool.args != schema.get("properties"):  # A legacy tool that takes one string.
        schema = {"type": "object", "properties": tool.args, "required": list(tool.args)}
    return Foreign(call, tool.name, tool.description, {key: schema[key] for key in schema if key != "description"})


def _of_llama_index(tool: Any) -> Foreign:
    async def call(**arguments: Any) -> Any:
        output = await tool.acall(**arguments)
        if output.is_error:
            raise output.exception or ToolError(output.content)
        return output.content

    about = tool.metadata
    if getattr(tool, "requires_context", False):
        raise SetupError(f"{about.name} needs a LlamaIndex workflow's Context. Wrap it in a function of your own.")
    return Foreign(call, about.get_name(), about.description, about.get_parameters_dict())
