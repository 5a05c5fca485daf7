"""`footwork serve`: serve the console and the endpoint."""

import contextlib
import os
import re
import secrets
import socket
import sys
from typing import Annotated

import typer

from footwork._support import extras, paths
from footwork._support.threads import wait_for
from footwork.agent import Agent
from footwork.cli import options as o
from footwork.cli.output import INTERRUPTED
from footwork.core.errors import SetupError


@o.with_flags
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that this server goes by. Repeatable.")
    ] = None,
    read_only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A client's tool that changes nothing. Repeatable.")
    ] = None,
    max_runs: Annotated[int, typer.Option(min=1, help="Runs at work at once. One more gets a 429.")] = 256,
    concurrency: Annotated[
        int, typer.Option("--concurrency", "-j", min=1, help="Of those, how many the local model works on at once.")
    ] = 1,
    *,
    flags: o.RunFlags,
) -> None:
    """Serve the console, its API and an OpenAI-compatible endpoint."""
    for module in ("fastapi", "sse_starlette", "uvicorn"):
        extras.require(module, "web", "footwork serve")
    from footwork.server import app
    from footwork.server.background import BackgroundRuns

    flags, token, listener = flags.filled(), _token(), _listen(host, port)
    model, strategy = flags.load_model(concurrency), flags.strategy or "auto"
    tools = flags.load_tools()
    agent = Agent(model, tools, strategy=strategy, journal=flags.journal_name(), **flags.options())
    runs = BackgroundRuns(agent, max_runs, tools)
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    url = f"http://{name}:{listener.getsockname()[1]}"

    def announce() -> None:
        print(f"Console:   {url}/?token={token}\nEndpoint:  {url}/v1  (the token is its API key)", flush=True)
        if not re.fullmatch(r"127\.[\d.]+|::1|localhost", host):
            print("Other machines can reach this port, and nothing on it is encrypted.", file=sys.stderr)

    try:
        wait_for(lambda: app.serve(runs, read_only or (), listener, token, [name, *(allow_host or ())], announce))
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None


def _token() -> str:
    """It is kept, so that an open console and a client's key outlive a restart."""
    source = "FOOTWORK_TOKEN"
    if not (token := os.environ.get(source)):
        path = paths.home() / "token"
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with contextlib.suppress(FileExistsError), open(path, "x", opener=_private) as file:
                file.write(secrets.token_urlsafe(24))
            source, token = str(path), path.read_text(errors="replace").strip()
        except OSError as error:
            raise SetupError(f"Cannot keep the token in {path}: {error.strerror}. Set FOOTWORK_TOKEN.") from error
    if not re.fullmatch(r"[\w.~-]+", token, re.ASCII):
        raise SetupError(f"A token has only letters, digits and _ . ~ -. Change {source}, or remove it.")
    return token


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "there is no such address"
        raise SetupError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply waits for a delayed ACK.
    return listener
