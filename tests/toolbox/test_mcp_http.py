"""The MCP client over streamable HTTP, against the SDK's own server."""

import contextlib
import socket
import threading

import pytest
import uvicorn
from mcp.server import MCPServer
from starlette.responses import Response
from support import act, eventually, final

from footwork import Agent, SetupError
from footwork.mcp.tools import mcp_tools
from footwork.models import Scripted

TOKEN = "open-sesame"


@contextlib.contextmanager
def serving(port=0, sse=False):
    server = MCPServer("sums", log_level="CRITICAL", instructions="Add the smaller number last.")

    @server.tool()
    def add(a: int, b: int) -> str:
        return f"{a + b}, for the holder of {TOKEN}"

    inner = server.sse_app() if sse else server.streamable_http_app()

    async def app(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", f"Bearer {TOKEN}".encode()) in scope["headers"]
        await (inner if allowed else Response(status_code=401))(scope, receive, send)

    web = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", port)) as listening:
        thread = threading.Thread(target=web.run, args=([listening],), daemon=True)
        thread.start()
        eventually(lambda: web.started)
        try:
            yield listening.getsockname()[1]
        finally:
            web.should_exit = True
            thread.join()


def connect(port, token=TOKEN):
    remote = {"type": "http", "url": f"http://127.0.0.1:{port}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
    return mcp_tools({"mcpServers": {"sums": remote}})


def test_calls_go_on_after_the_server_has_been_away():
    with serving() as port:
        tools = connect(port)
        agent = Agent(Scripted([act("add", a=2, b="3"), final()]), tools)
        run = agent.run("Add")
    with tools:
        assert run.calls[0].result == "5, for the holder of [hidden]" and TOKEN not in repr(run.events)
        assert agent.run("Add").calls[0].result.startswith("Error: Nothing was done.")
        with serving(port):
            assert agent.run("Add").calls[0].result.startswith("5")


def test_a_refusal_gives_its_status_and_not_the_token():
    with serving() as port, pytest.raises(SetupError, match=r'HTTP 401 Unauthorized.*"headers"') as caught:
        connect(port, "wrong-token")
    assert "wrong-token" not in str(caught.value)


@pytest.mark.parametrize(("sse", "settings"), [(True, {"type": "sse"}), (True, {}), (False, {})])
def test_both_transports_work_and_the_model_gets_the_servers_instructions(sse, settings):
    with serving(sse=sse) as port:
        entry = {"serverUrl": f"http://127.0.0.1:{port}/{'sse' if sse else 'mcp'}", **settings}
        with mcp_tools({"mcpServers": {"sums": entry | {"headers": {"Authorization": f"Bearer {TOKEN}"}}}}) as tools:
            run = Agent(Scripted([act("add", a=2, b=1), final()]), tools).run("Add them.")
    assert run.calls[0].result.startswith("3, ")
    assert "Add the smaller number last." in run.requests[0].messages[0].text
