"""Signing in to an MCP server by OAuth, against the SDK's own authorization server."""

import contextlib
import secrets
import socket
import threading
import time
from types import SimpleNamespace

import httpx2
import keyring
import pytest
import uvicorn
from mcp.server import MCPServer
from mcp.server.auth import provider as auth
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.shared.auth import OAuthToken
from support import act, eventually, final

from footwork import Agent, SetupError
from footwork._support import paths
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
        server.tool(name="ping")(lambda: f"pong {[*accounts.tokens][-1]}")
        web = uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="critical"))
        thread = threading.Thread(target=web.run, args=([listening],), daemon=True)
        thread.start()
        eventually(lambda: web.started)
        yield {"mcpServers": {"sums": {"url": f"{url}/mcp"}}}, accounts
        web.should_exit = web.force_exit = True
        thread.join()


@pytest.fixture
def user(monkeypatch):
    """Someone whose browser takes `seconds` to sign in."""
    user = SimpleNamespace(opened=[], is_there=True, seconds=0, key=None)

    def browse(url):
        user.opened.append(url)
        threading.Timer(user.seconds, httpx2.get, (url,), {"follow_redirects": True, "trust_env": False}).start()

    terminal = SimpleNamespace(isatty=lambda: user.is_there, write=len, flush=lambda: None)
    monkeypatch.setattr(keyring, "get_password", lambda *_: user.key)
    monkeypatch.setattr(keyring, "set_password", lambda *_: None)
    monkeypatch.setattr(sign_in, "error_stream", lambda: terminal)
    monkeypatch.setattr(sign_in.webbrowser, "open", browse)
    return user


def pinged(config):
    with mcp_tools(config) as tools:
        return Agent(Scripted([act("ping"), final()]), tools).run("Ping.")


def test_the_user_signs_in_once_and_the_token_is_never_on_record(user):
    with serving() as (config, accounts):
        pinged(config)
        user.is_there = False
        run = pinged(config)
    assert run.calls[0].result == "pong [hidden]" and len(user.opened) == 1
    assert not any(token in run.export() for token in accounts.tokens)


def test_a_job_with_no_keyring_is_told_how_to_sign_in_and_leaves_the_desktops_token_alone(user):
    with serving() as (config, accounts):
        user.key = desktop = secrets.token_hex(32)
        pinged(config)
        stored = b"".join(file.read_bytes() for file in paths.home().glob("sign-ins/*/*") if file.is_file())
        assert stored and not any(token.encode() in stored for token in accounts.tokens)
        user.key, user.is_there = None, False
        with pytest.raises(SetupError, match=r"PYTHON_KEYRING_BACKEND.* no keyring(; it last said: [\w ]*)?\.$"):
            pinged(config)
        for user.key, user.is_there in ((None, True), (None, False), (desktop, False)):
            assert pinged(config).calls[0].status == "ok"
    assert len(user.opened) == 2


def test_a_slow_sign_in_is_not_a_slow_server(user):
    user.seconds = 4
    with serving() as (config, _):
        config["mcpServers"]["sums"]["startupTimeout"] = 3
        assert pinged(config).calls[0].status == "ok"
