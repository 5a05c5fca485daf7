"""Signing in to an MCP server by OAuth, against the SDK's own authorization server."""

import contextlib
import secrets
import socket
import threading
import time
from types import SimpleNamespace

import httpx2
import pytest
import uvicorn
from mcp.server import MCPServer
from mcp.server.auth import provider as auth
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.shared.auth import OAuthToken
from support import act, eventually, final

from footwork import Agent, SetupError
from footwork.mcp import sign_in
from footwork.mcp.tools import mcp_tools
from footwork.models import Scripted


class Accounts(auth.OAuthAuthorizationServerProvider):
    """Whoever comes to its page is signed in at once."""

    def __init__(self):
        self.clients, self.codes, self.tokens = {}, {}, {}

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        code, given = secrets.token_hex(), params.model_dump(exclude={"state", "scopes"})
        self.codes[code] = auth.AuthorizationCode(
            code=code, scopes=[], expires_at=time.time() + 300, client_id=client.client_id, **given
        )
        return auth.construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, authorization_code):
        return self.codes.get(authorization_code)

    async def exchange_authorization_code(self, client, authorization_code):
        token, resource = secrets.token_hex(), authorization_code.resource
        self.tokens[token] = auth.AccessToken(token=token, client_id=client.client_id, scopes=[], resource=resource)
        return OAuthToken(access_token=token)

    async def load_access_token(self, token):
        return self.tokens.get(token)


@contextlib.contextmanager
def serving():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url, accounts = f"http://127.0.0.1:{listening.getsockname()[1]}", Accounts()
        settings = AuthSettings(
            issuer_url=url,
            resource_server_url=f"{url}/mcp",
            client_registration_options=ClientRegistrationOptions(enabled=True),
        )
        server = MCPServer("sums", log_level="CRITICAL", auth=settings, auth_server_provider=accounts)
        server.tool(name="ping")(lambda: "pong")
        web = uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="critical"))
        thread = threading.Thread(target=web.run, args=([listening],), daemon=True)
        thread.start()
        eventually(lambda: web.started)
        yield {"mcpServers": {"sums": {"url": f"{url}/mcp"}}}, accounts
        web.should_exit = web.force_exit = True
        thread.join()


def test_the_user_signs_in_once_and_later_runs_need_nobody(monkeypatch):
    opened, at_a_terminal = [], False

    def browse(url):
        opened.append(url)
        options = {"follow_redirects": True, "trust_env": False}
        threading.Thread(target=httpx2.get, args=(url,), kwargs=options, daemon=True).start()

    terminal = SimpleNamespace(isatty=lambda: at_a_terminal, write=len, flush=lambda: None)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(sign_in, "error_stream", lambda: terminal)
    monkeypatch.setattr(sign_in.webbrowser, "open", browse)
    with serving() as (config, accounts):
        with pytest.raises(SetupError, match="once at a terminal"):
            mcp_tools(config)
        for at_a_terminal in (True, False):  # noqa: B007 (The terminal reads it.)
            with mcp_tools(config) as tools:
                run = Agent(Scripted([act("ping"), final()]), tools).run("Ping.")
            assert run.calls[0].result == "pong"
    assert len(opened) == 1 and not any(token in run.export() for token in accounts.tokens)
