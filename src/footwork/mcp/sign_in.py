"""Sign in to a hosted MCP server by OAuth, in the user's browser, and keep the tokens for later runs."""

import contextlib
import secrets
import webbrowser
from collections.abc import Callable

from mcp.client.oauth import BrowserAuth, FileOAuthStore

from footwork._support import network, paths
from footwork._support.terminal import error_stream, inert
from footwork._support.threads import in_thread
from footwork.core.errors import SetupError
from footwork.mcp.config import Entry

SIGN_IN_SECONDS = 300
_NO_KEYRING = "PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring"


def sign_in_for(entry: Entry, on_open: Callable[[], None]) -> BrowserAuth:
    """The browser opens only if the server asks for a sign-in, and no token is kept for it."""
    key = _key()

    async def open_url(url: str) -> None:
        if not error_stream().isatty():
            how = "" if key else f", with {_NO_KEYRING} as this job has no keyring"
            raise SetupError(f"it needs a sign-in. Run the command once at a terminal{how}")
        on_open()
        print(inert(f"To sign in to the MCP server {entry.name!r}, open: {url}"), file=error_stream(), flush=True)
        await in_thread(lambda: webbrowser.open(url))

    # Cron seldom reaches the desktop's keyring, and neither may overwrite the other's tokens.
    store = FileOAuthStore(paths.home() / "sign-ins" / ("encrypted" if key else "plain"), encryption_key=key)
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
