"""What a waiting call's function would get: after conversion, and with every default, however deep it lies."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from pydantic import BaseModel, RootModel
from pydantic_core import to_jsonable_python

from footwork.core.arguments import BadArguments
from footwork.core.errors import SetupError
from footwork.core.state import State
from footwork.core.text import as_json, well_formed
from footwork.core.tools import Tool
from footwork.core.turn import Call
from footwork.journal import Journal
from footwork.runtime import approvals, lookup
from footwork.runtime.subagents import AgentTool
from footwork.server.api.shapes import Preview

Tools = Mapping[str, Tool[..., Any]]
NEW_EACH_TIME = "<new each time>"
"""In place of a value that a factory makes, such as an id or the time."""


@dataclass(frozen=True)
class Waiting:
    """A held call, in the run that made it. That is a child run if an agent was called."""

    state: State
    call: Call
    tool: Tool[..., Any] | None
    """None if this server lacks it, as for a run of a cluster."""

    def preview(self, arguments: dict[str, Any] | None = None, leave_out: Collection[str] = ()) -> Preview:
        """Raises `SetupError` for an edit that the function's own types would refuse."""
        tool, given = self.tool, self.call.arguments
        if is_edit := bool(arguments or leave_out):
            edited = approvals.checked_decision(self.state, self.call, "edit", arguments, leave_out=leave_out).arguments
            given = given if edited is None else edited
        gets, problem = _as_texts(lambda: given), ""
        try:
            gets = _as_texts(lambda: tool.values(given)) if tool else gets
        except BadArguments as error:
            if is_edit:
                raise SetupError(f"These arguments do not fit {self.call.name}: {error}.") from error
            problem = str(error)
        except Exception as error:  # A validator is the user's code, and the call would fail in the same way.
            problem = f"{type(error).__name__}: {error}"
        parameters = self.state.spec(self.call.name).parameters
        return Preview(
            parameters=parameters, defaults=defaults(tool) if tool else {}, gets=gets, problem=well_formed(problem)
        )


def waiting(journal: Journal, tools: Tools, state: State, call_id: str) -> Waiting:
    held = approvals.held_call(state, call_id)
    outer = next((call for call in state.turn.open_calls if call.inner and call.inner.call_id == call_id), None)
    if not (outer and outer.child):
        return Waiting(state, held, tools.get(held.name))
    agent = tools[outer.name].function if outer.name in tools else None
    its_tools = agent.driver.tools if isinstance(agent, AgentTool) else {}
    return waiting(journal, its_tools, lookup.load(journal, outer.child), call_id)


def defaults(tool: Tool[..., Any]) -> dict[str, str]:
    return _as_texts(tool.defaults)


def _as_texts(make: Callable[[], dict[str, Any]]) -> dict[str, str]:
    """Each value as JSON. They are made twice, to find those that will be different again when the call runs."""
    first, second = (to_jsonable_python(_whole(make()), fallback=repr, bytes_mode="base64") for _ in range(2))
    return {name: well_formed(as_json(value)) for name, value in _steady(first, second).items()}


def _whole(value: Any) -> Any:
    """`value` with every field of its models, named as in a call. A model's own dump may hide or rewrite a field."""
    if isinstance(value, RootModel):
        return _whole(value.root)
    if isinstance(value, BaseModel):
        aliases = {name: field.validation_alias for name, field in type(value).model_fields.items()}
        return {alias if isinstance(alias := aliases.get(name), str) else name: _whole(part) for name, part in value}
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: _whole(getattr(value, field.name, None)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: _whole(part) for key, part in value.items()}
    return list(map(_whole, value)) if isinstance(value, list | tuple | set | frozenset) else value


def _steady(first: Any, second: Any) -> Any:
    if isinstance(first, dict) and isinstance(second, dict):
        return {key: _steady(part, second.get(key)) for key, part in first.items()}
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return list(map(_steady, first, second))
    return first if repr(first) == repr(second) else NEW_EACH_TIME
