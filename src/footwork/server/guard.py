"""What every request has to pass, before any of it is parsed: host, origin, token and size."""

import re
import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from footwork.server.errors import ApiError

MAX_BODY_BYTES = 32 * 2**20
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, hosts: Collection[str], public: Collection[str]) -> None:
        """The `public` paths need no token. They are the console's own files, which can say how to sign in."""
        self._public = public
        self._app, self._token, self._hosts = app, token, {*LOOPBACK, *map(_name, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        request = Request(scope, receive)
        try:
            self._check_place(request)
            if _is_program_at_link(request):
                return await self._sign_in(request)(scope, receive, send_guarded)
            if not (request.method in ("GET", "HEAD") and scope["path"] in self._public):
                self._check_token(request)
            unread: list[Message] = [{"type": "http.request", "body": await _body(request)}]
        except ApiError as error:
            return await error.response()(scope, receive, send_guarded)
        except ClientDisconnect:
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send_guarded)

    def _check_place(self, request: Request) -> None:
        """Another site's page can reach this port, even under that site's own name."""
        host = request.headers.get("host", "").lower()
        if _name(host) not in self._hosts:
            raise ApiError(403, "wrong_host", "This server does not go by that name. Add it with --allow-host.")
        if request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            raise ApiError(403, "wrong_origin", "Pages of other sites cannot use this server. Use its own console.")

    def _check_token(self, request: Request) -> None:
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        self._compare(key.strip() if scheme.lower() == "bearer" else request.cookies.get(_cookie(request), ""))

    def _compare(self, given: str) -> None:
        if not secrets.compare_digest(given.encode(errors="replace"), self._token.encode()):
            advice = "Open the link that `footwork serve` printed, or send its token as the API key."
            raise ApiError(401, "invalid_api_key", f"The token is {'wrong' if given else 'missing'}. {advice}")

    def _sign_in(self, request: Request) -> Response:
        self._compare(request.query_params["token"])
        response = RedirectResponse("/", 303)
        response.set_cookie(_cookie(request), self._token, httponly=True, samesite="strict")
        return response


def _is_program_at_link(request: Request) -> bool:
    """A program may trade the printed link for a cookie. A browser gets none, as it would send it to every port."""
    is_link = request.method == "GET" and request.scope["path"] == "/" and "token" in request.query_params
    return is_link and "text/html" not in request.headers.get("accept", "")


def _cookie(request: Request) -> str:
    """A host's ports share their cookies, so each server has a name of its own."""
    return f"footwork-{request.scope['server'][1]}"


def _name(host: str) -> str:
    return re.sub(r":\d+\Z", "", host.lower())


async def _body(request: Request) -> bytes:
    too_large = ApiError(413, "too_large", f"The body is over the limit of {MAX_BODY_BYTES:,} bytes. Send less.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)
