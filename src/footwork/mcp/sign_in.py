"""Sign in to a hosted MCP server by OAuth, in the user's browser, and keep the tokens for later runs."""

import contextlib
import secrets
import webbrowser

from mcp.client.oauth import BrowserAuth, FileOAuthStore

from footwork._support import network, paths
from footwork._support.terminal import error_stream, inert
from footwork._support.threads import in_thread
from footwork.core.errors import SetupError
from footwork.mcp.config import Entry


def sign_in_for(entry: Entry) -> BrowserAuth:
    """The browser opens only if the server asks for a sign-in, and no token is kept for it."""

    async def open_url(url: str) -> None:
        if not error_stream().isatty():
            raise SetupError("it needs a sign-in. Run the command once at a terminal, and later runs are signed in")
        print(inert(f"To sign in to the MCP server {entry.name!r}, open: {url}"), file=error_stream(), flush=True)
        await in_thread(lambda: webbrowser.open(url))

    store = FileOAuthStore(paths.home() / "sign-ins", encryption_key=_key())
    return BrowserAuth(
        "Footwork", store=store, open_url=open_url, http_client_factory=lambda: network.client_for(entry.url)
    )


def _key() -> str | None:
    """The key to the tokens, from the system's keyring. Without one, only their file's permissions guard them."""
    import keyring

    with contextlib.suppress(keyring.errors.KeyringError):
        if not keyring.get_password("footwork", "mcp"):
            keyring.set_password("footwork", "mcp", secrets.token_hex(32))
        return keyring.get_password("footwork", "mcp")
    return None
