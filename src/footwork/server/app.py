"""The parts of the server, put together."""

import asyncio
import mimetypes
import socket
from collections.abc import Callable, Collection
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Scope

from footwork.core.errors import FootworkError
from footwork.core.text import shorten
from footwork.server.api.routes import api_routes
from footwork.server.background import BackgroundRuns
from footwork.server.errors import ApiError, api_error
from footwork.server.guard import Guard
from footwork.server.openai.routes import openai_routes

CONSOLE = Path(__file__).with_name("console")
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Windows takes these from its registry, where they are often wrong."""


async def serve(
    runs: BackgroundRuns,
    read_only: Collection[str],
    listener: socket.socket,
    token: str,
    hosts: Collection[str],
    ready: Callable[[], None],
) -> None:
    config = uvicorn.Config(
        Guard(_app(runs, read_only), token, hosts, {"/", *(f"/{file.name}" for file in CONSOLE.iterdir())}),
        lifespan="off",
        ws="none",
        log_level="warning",
        access_log=False,  # It would hold the token of the printed link.
        proxy_headers=False,
        server_header=False,
    )
    await runs.pick_up()
    ready()
    await asyncio.gather(uvicorn.Server(config).serve([listener]), runs.open_model())


def _app(runs: BackgroundRuns, read_only: Collection[str]) -> FastAPI:
    app = FastAPI(
        title="Footwork",
        version=version("footwork"),
        docs_url=None,  # These two pages load their scripts from the internet.
        redoc_url=None,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # Only for the description: the guard does the checking.
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(api_routes(runs))
    app.include_router(openai_routes(runs, read_only))
    for suffix, kind in MEDIA_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.router.default = _Console(directory=CONSOLE, html=True)
    for error in (FootworkError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(error, _refuse)
    return app


class _Console(StaticFiles):
    """It gets every request that has no route, such as that of a client which wants embeddings."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if scope["method"] not in ("GET", "HEAD"):
            advice = "A model's client has to use Chat Completions or Responses, with a base URL that ends in /v1"
            place = shorten(scope["path"], 80)
            raise ApiError(404, "not_found", f"There is no {place}. {advice}. /openapi.json describes what there is.")
        return await super().get_response(path, scope)


async def _refuse(request: Request, error: Exception) -> Response:
    return api_error(error).response()
