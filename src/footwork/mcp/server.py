"""Tools as an MCP server on standard input and output."""

import contextlib
import secrets
import sys
from collections.abc import Awaitable, Callable, Mapping
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from footwork._support.terminal import inert
from footwork.core import events as e
from footwork.core.approval import needs_person
from footwork.core.arguments import BadArguments, coerce
from footwork.core.notation import call_text
from footwork.core.signatures import Context
from footwork.core.tools import Tool
from footwork.core.turn import Call

Request = ServerRequestContext[Any]
CallTool = Callable[[Tool[..., Any], Call, Context], Awaitable[e.Finished | e.Held]]
NeedsApproval = Callable[[Tool[..., Any], Call, Context], Awaitable[bool]]
MAX_OPEN_QUESTIONS = 1000

_NO_FIELDS: dict[str, Any] = {"type": "object", "properties": {}}


class ToolServer:
    def __init__(
        self, tools: Mapping[str, Tool[..., Any]], call_tool: CallTool, needs_approval: NeedsApproval, *, yes: bool
    ) -> None:
        self._tools, self._yes = tools, yes
        self._call_tool, self._needs_approval = call_tool, needs_approval
        self._asked: dict[str, str] = {}
        """Each open question by its ticket, so that a yes counts once, and only for the call that was shown."""

    async def serve(self) -> None:
        server = Server("footwork", version=version("footwork"), on_list_tools=self._list, on_call_tool=self._call)
        async with stdio_server() as (reading, writing):
            with contextlib.redirect_stdout(sys.stderr):
                await server.run(reading, writing, server.create_initialization_options())

    async def _list(self, request: Request, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        listed = [
            types.Tool(
                name=spec.name,
                description=spec.description,
                input_schema=spec.parameters,
                # Hosts run read-only tools without asking.
                annotations=types.ToolAnnotations(read_only_hint=spec.read_only and not spec.approval),
            )
            for spec in (one.spec for one in self._tools.values())
        ]
        return types.ListToolsResult(tools=listed)

    async def _call(
        self, request: Request, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if not (tool := self._tools.get(params.name)):
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r}. Use: {', '.join(self._tools)}.")
        try:
            arguments, ignored = coerce(tool.spec.parameters, params.arguments or {})
        except BadArguments as error:
            return _result(f"Error: {error}", failed=True)
        if ignored:
            return _result(f"Error: {tool.name} takes no {', '.join(ignored)}. Nothing was done.", failed=True)
        call = Call(secrets.token_hex(6), 1, tool.name, arguments)
        exempt = tool.spec.approval_rule and not await self._needs_approval(tool, call, Context(call.id, call.id))
        # The model is the host's, and so is the guarding of it.
        if not self._yes and needs_person(tool.spec, "marked", exempt=exempt):
            question = f"Allow {inert(call_text(tool.name, arguments))}?"
            if obstacle := await self._seek_approval(request, params, question):
                return obstacle
        outcome = await self._call_tool(tool, call, Context(call.id, call.id))
        if isinstance(outcome, e.Finished):
            return _result(outcome.result, failed=outcome.outcome == "failed")
        return _result(
            "Error: the call was cut off, and may have taken effect. Check before repeating it.", failed=True
        )

    async def _seek_approval(
        self, request: Request, params: types.CallToolRequestParams, question: str
    ) -> types.CallToolResult | types.InputRequiredResult | None:
        """None once the host's user has said yes. Otherwise, what to send in place of the tool's result."""
        abilities = request.session.client_capabilities
        asking = abilities.elicitation if abilities else None
        if asking is None or (asking.url is not None and asking.form is None):
            return _result(
                f"Not run: {params.name} needs a person's approval, and this host cannot be asked for it. "
                "If the host confirms each call itself, its user can start `footwork mcp` with --yes.",
                failed=True,
            )
        answer: object
        if request.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            answer = await request.session.elicit_form(question, _NO_FIELDS, request.request_id)
        elif self._asked.pop(params.request_state or "", None) == question:
            answer = (params.input_responses or {}).get("approval")
        else:
            return self._ask(question)
        if isinstance(answer, types.ElicitResult) and answer.action == "accept":
            return None
        return _result("Not run: the user did not allow this call.", failed=True)

    def _ask(self, question: str) -> types.InputRequiredResult:
        if len(self._asked) >= MAX_OPEN_QUESTIONS:
            del self._asked[next(iter(self._asked))]
        self._asked[ticket := secrets.token_urlsafe()] = question
        form = types.ElicitRequest(params=types.ElicitRequestFormParams(message=question, requested_schema=_NO_FIELDS))
        return types.InputRequiredResult(input_requests={"approval": form}, request_state=ticket)


def _result(text: str, *, failed: bool) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)
